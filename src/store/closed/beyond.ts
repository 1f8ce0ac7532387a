// Reads the closed packets that a checkout's history lacks: other checkouts' files, and the repository's kept copies.
import { basename } from 'node:path/posix';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CLOSED_FOLDERS, type Folder, type Packet } from '../../core/packet';
import { idOfFileName } from '../../core/readPacket';
import { unlessItFails } from '../../util/fs';
import { MAIN_WORKTREE, worktreeId } from '../../util/gitLayout';
import { MERGE_CONFLICT } from '../../util/json';
import type { Files } from '../files';
import { findKept, isUniqueId, standingCopy } from '../kept/copies';
import { folderOf } from '../layout';
import { findFile, loadPacket } from '../packets';
import { inSlices } from '../slices';
import type { Store } from '../store';
import { Comparison } from './elsewhere';
import type { History } from './history';
import { keyIn } from './keys';

/** Numbers are given in order, so below this many that two checkouts agree on, they agree on all. */
const AGREED_NUMBERS = 25;

export interface Placed {
  packet: Packet;
  /** The checkout that has its file. For a packet that is `onlyKept`, the one that it belongs in. */
  store: Store;
}

export interface Beyond {
  /** By key. */
  found: Map<string, Placed>;
  /** From a number in a checkout to the key of the packet that it means there, unless that is the history's own. */
  numbers: Map<string, string>;
  /** The checkout's own outcomes that it has no file of, or an outdated one. */
  away: string[];
  /** The kept copies whose checkout has been removed. */
  orphans: Set<string>;
}

function identityOf({ id, title, createdAt, closedAt, answer }: Packet): string {
  return JSON.stringify([id, title, createdAt, closedAt, answer?.label]);
}

/** One pass over the repository. It pauses often, and a checkout that cannot be read hides no other. */
export class BeyondReader {
  private readonly beyond: Beyond = { found: new Map(), numbers: new Map(), away: [], orphans: new Set() };
  private readonly keysByIdentity: Map<string, string> = new Map();

  constructor(
    private readonly history: History,
    private readonly checkouts: Store[],
  ) {}

  async read(): Promise<Beyond> {
    const { store: own } = this.history;
    const others = this.checkouts.filter((store) => store !== own);
    const comparison = new Comparison(own.peek());
    if (others.length > 0) await nextTurn().then(() => unlessItFails(() => comparison.listOwn()));
    for (const other of others) {
      await nextTurn();
      await this.readCheckout(other, unlessItFails(() => comparison.worthReadingIn(other.peek())) ?? []);
    }
    const kept = CLOSED_FOLDERS.flatMap((folder) => unlessItFails(() => own.peek().place?.shared.names(folder)) ?? []);
    await this.visit(own, [...new Set(kept)], (name, files) => this.readKept(idOfFileName(name) ?? '', files));
    this.leaveOutConflicts();
    return this.beyond;
  }

  /** A copy of one side must not stand in for a file that has two. */
  private leaveOutConflicts(): void {
    const conflicts = this.history.problems.filter(({ cause }) => cause === MERGE_CONFLICT);
    const ids = conflicts.flatMap(({ file }) => idOfFileName(basename(file)) ?? []);
    for (const id of ids) this.beyond.found.delete(id);
    this.beyond.away = this.beyond.away.filter((id) => !ids.includes(id));
  }

  private visit(store: Store, names: string[], visitor: (name: string, files: Files) => void): Promise<void> {
    return inSlices(
      (slice) => slice(store.peek()),
      names,
      (name, files) => unlessItFails(() => visitor(name, files)),
    );
  }

  private async readCheckout(store: Store, paths: string[]): Promise<void> {
    let agreed = 0;
    await this.visit(store, paths, (file, files) => {
      const own = this.history.get(idOfFileName(basename(file)) ?? '');
      if (own && agreed >= AGREED_NUMBERS) return;
      const packet = loadPacket(files, folderOf(file) as Folder, basename(file))?.value;
      if (!packet) return;
      if (isUniqueId(packet.id)) {
        if (!own && !this.beyond.found.has(packet.id)) this.beyond.found.set(packet.id, { packet, store });
      } else if (own && identityOf(own) === identityOf(packet)) {
        agreed++;
      } else {
        agreed = 0;
        this.addNumbered({ packet, store });
      }
    });
  }

  private addNumbered(placed: Placed): void {
    const [key, identity] = [keyIn(placed.store, placed.packet.id), identityOf(placed.packet)];
    const first = this.keysByIdentity.get(identity);
    this.beyond.numbers.set(key, first ?? key);
    if (first) return;
    this.keysByIdentity.set(identity, key);
    this.beyond.found.set(key, placed);
  }

  private readKept(id: string, files: Files): void {
    const kept = findKept(files, id);
    if (!kept || kept.packet.state === 'open') return;
    const stands = (packet: Packet | undefined): packet is Packet =>
      packet !== undefined && standingCopy({ value: packet, problems: [] }, kept)?.value === packet;
    if (stands(this.history.get(id))) return;
    const { found, away, orphans } = this.beyond;
    const named = (wanted: string): Store | undefined =>
      this.checkouts.find(
        ({ checkout }) => checkout && wanted.startsWith(checkout.name) && worktreeId(checkout) === wanted,
      );
    const home = named(kept.checkout);
    const heir = home ?? named(MAIN_WORKTREE) ?? this.history.store;
    if (heir === this.history.store) away.push(id);
    // Of several checkouts that have it, the one where it was decided says most.
    const atHome = home && home !== this.history.store ? findFile(home.peek(), id)?.value : undefined;
    if (home && stands(atHome)) return void found.set(id, { packet: atHome, store: home });
    if (stands(found.get(id)?.packet)) return;
    found.set(id, { packet: kept.packet, store: heir });
    if (!home) orphans.add(id);
  }
}
