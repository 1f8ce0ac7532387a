// Outcomes whose file git has destroyed, as by `clean` or `reset --hard`. Only the repository's copy is left of them.
import { CLOSED_FOLDERS, FOLDERS, type Packet } from '../../core/packet';
import { git, splitAtNul } from '../../util/git';
import { DAY_MS } from '../../util/sizes';
import { checkoutOrHeir } from '../checkouts';
import type { Files } from '../files';
import { DECISIONS, folderOf } from '../layout';
import { findClosedElsewhere, findPacket } from '../packets';
import type { Store } from '../store';
import { keepTaskOf } from '../tasks/state';
import { locked } from '../write/locked';
import { findKept, keptIn } from './copies';

const TIMEOUT_MS = 5000;
const CLOCK_SKEW_MS = DAY_MS;
/** Keeps a command line short enough for Windows. */
const MOST_PATHS = 50;

/** Of these closed packets, the ids of those that are staged, committed on any branch, or stashed. In doubt, all. */
export async function heldByGit(store: Store, packets: Packet[]): Promise<Set<string>> {
  if (packets.length === 0 || !store.repository) return new Set();
  const run = (args: string[], input?: string): Promise<string> =>
    git(store.root, args, input, { timeout: TIMEOUT_MS });
  const files = packets.length > MOST_PATHS ? CLOSED_FOLDERS : packets.map(({ file }) => file);
  const paths = ['--', ...files.map((file) => `${DECISIONS}/${file}`)];
  const oldest = Math.min(Date.now(), ...packets.map(({ closedAt }) => Date.parse(closedAt ?? '') || 0));
  const since = `--since=${new Date(Math.max(0, oldest - CLOCK_SKEW_MS)).toISOString()}`;
  const log = ['log', '--all', '--stdin', '--root', '--full-history', '--no-renames', '--no-show-signature', since];
  try {
    const [staged, committed] = await Promise.all([
      run(['ls-files', '-z', ...paths]),
      run(['stash', 'list', '--format=%H']).then((stashes) =>
        run([...log, '--format=', '--name-only', '--relative', '-z', ...paths], stashes),
      ),
    ]);
    const held = new Set(splitAtNul(staged + committed).map((path) => path.trim()));
    return new Set(packets.flatMap(({ id, file }) => (held.has(`${DECISIONS}/${file}`) ? id : [])));
  } catch {
    return new Set(packets.map(({ id }) => id));
  }
}

function awayFrom(files: Files, ids: string[] | undefined): Packet[] {
  const copies = ids?.flatMap((id) => findKept(files, id) ?? []) ?? keptIn(files, CLOSED_FOLDERS);
  return copies
    .filter(({ packet, checkout }) => packet.state !== 'open' && checkoutOrHeir(files, checkout) === files)
    .filter(({ packet }) => !findClosedElsewhere(files, packet.id))
    .flatMap(({ packet }) => (findPacket(files, packet.id)?.value?.onlyKept ? packet : []));
}

/** The ids of this checkout's outcomes that have no file here. It runs no git. */
export function awayIds(files: Files, selected: (packet: Packet) => boolean = () => true): string[] {
  const ids = keptIn(files, CLOSED_FOLDERS).flatMap(({ packet }) => (selected(packet) ? packet.id : []));
  return awayFrom(files, ids).map(({ id }) => id);
}

/** The outcomes of this checkout, or those among `ids`, that have no file in any checkout and none in git. It runs git. */
export async function lostOutcomes(store: Store, ids?: string[]): Promise<Packet[]> {
  const away = await store.read((files) => awayFrom(files, ids));
  const held = await heldByGit(store, away);
  return away.filter(({ id }) => !held.has(id));
}

/** Writes them back, so that they can be committed. Git holds none of them, so no switch or pop will stumble over one. */
export async function restoreLost(store: Store, ids?: string[]): Promise<Packet[]> {
  const lost = (await lostOutcomes(store, ids)).map(({ id }) => id);
  if (lost.length === 0) return [];
  return store.write((transaction) =>
    awayFrom(transaction, lost).map((packet) => {
      keepTaskOf(transaction, packet);
      return transaction.putPacket(packet.raw, packet.folder, packet);
    }),
  );
}

/** For an asker that is about to be told to stage these. It must get its answer even if that fails. */
export async function restoreQuietly(store: Store, packets: (Packet | undefined)[]): Promise<void> {
  const ids = packets.flatMap((packet) => (packet?.onlyKept ? packet.id : []));
  if (ids.length > 0) await restoreLost(store, ids).catch(() => undefined);
}

/** Deletes the last copy of a lost outcome. Returns false if it has a file again, here or in git. */
export async function forgetLost(store: Store, id: string): Promise<boolean> {
  const shared = store.repository?.shared;
  if (!shared || (await lostOutcomes(store, [id])).length === 0) return false;
  const removed = await locked(shared.layout(), shared.disk, () => {
    if (awayFrom(store.peek(), [id]).length === 0) return [];
    const copies = FOLDERS.map((folder) => `${folder}/${id}.json`).reverse();
    for (const file of copies) if (shared.layout().hasFolder(folderOf(file))) shared.disk.remove(shared.path(file));
    return copies;
  });
  shared.watcher.announce(removed);
  return removed.length > 0;
}
