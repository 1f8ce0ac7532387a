// Makes the file hook's tables.
import { dirname, join } from 'node:path';
import { CLOSED_FOLDERS, type Packet } from '../../core/packet';
import { isProjectRule, isRule, weightiestFirst } from '../../core/rule';
import { scopesOf } from '../../core/scope';
import { olderIds } from '../../core/supersession';
import { namedOn, standingDecisions } from '../../review/applying';
import { decidedOf } from '../../review/histories';
import { movesIn } from '../../review/renames';
import { pruneCache, saveCache } from '../../store/cache';
import type { Decided } from '../../store/closed/decided';
import { idOfKey } from '../../store/closed/keys';
import { isSettled, learnDiskTime } from '../../store/freshness';
import { Layout } from '../../store/layout';
import { Store } from '../../store/store';
import { digestOf } from '../../util/digest';
import { diskTime } from '../../util/diskClock';
import { baseOf } from '../../util/formerNames';
import { unlessItFails } from '../../util/fs';
import { globPattern } from '../../util/glob';
import { oneLine } from '../../util/text';
import { entryText } from './entryText';
import { Table, writeTable } from './table';
import { FORMAT, GLOBS_IN, PROJECT, RULE_NOW, stampOf, statsOf } from './tables';
import type { Cached, Entry, Globs, Header, Listed, Places } from './tables';

/** An edit in place leaves its folder's timestamp, so this many files are watched too. A session's start looks at all. */
const WATCHED_FILES = 20;
/** A file's timestamp can lag behind the clock by a tick. */
const TICK_MS = 20;

function diskNow(root: string): number {
  const device = statsOf(root)?.dev ?? 0;
  learnDiskTime(new Layout(root), device);
  return diskTime(device);
}

function entryOf(decided: Decided, packet: Packet): Entry {
  const { id, title, answer, closedAt, standing } = packet;
  return {
    origin: olderIds(decided.links.find, packet).at(-1) ?? id,
    version: digestOf(JSON.stringify([id, closedAt, answer, standing])).slice(0, 8),
    namedOn: namedOn(decided.links, packet),
    rule: standing ? `${JSON.stringify(oneLine(title, 140))} (${idOfKey(id)})` : undefined,
    text: entryText(packet, decided.branchOf(packet)),
  };
}

function signatureOf(entries: Entry[]): string {
  return digestOf(entries.map(({ version }) => version).join()).slice(0, 8);
}

function contentOf(
  decided: Decided,
): Pick<Header, 'namesFiles' | 'rules'> & { values: Map<string, unknown>; records: string[] } {
  const values = new Map<string, unknown>();
  const byScope = new Map<string, Entry[]>();
  const offsets = new Map<Entry, number>();
  const records: string[] = [];
  let offset = 0;
  for (const packet of standingDecisions(decided).sort(weightiestFirst)) {
    const scopes = [...scopesOf(packet), ...(isProjectRule(packet) ? [PROJECT] : [])];
    if (scopes.length === 0) continue;
    const entry = entryOf(decided, packet);
    for (const scope of scopes) if (!byScope.get(scope)?.push(entry)) byScope.set(scope, [entry]);
    if (packet.standing) values.set(RULE_NOW + entry.origin, offset);
    offsets.set(entry, offset);
    records.push(`${JSON.stringify(entry)}\n`);
    offset += Buffer.byteLength(records.at(-1) ?? '');
  }
  const globs = new Map<string, Globs>();
  for (const [scope, entries] of byScope) {
    values.set(scope, [signatureOf(entries), entries.map((entry) => offsets.get(entry) ?? 0)] satisfies Listed);
    const [pattern, key] = [globPattern(scope), GLOBS_IN + baseOf(scope)];
    if (pattern) globs.set(key, [...(globs.get(key) ?? []), [scope, pattern.source]]);
  }
  return {
    values: new Map([...values, ...globs]),
    records,
    namesFiles: byScope.size > Number(byScope.has(PROJECT)),
    rules: signatureOf([...offsets.keys()].filter(({ rule }) => rule)),
  };
}

function closedFoldersOf(store: Store): string[] {
  const stores = [...store.checkouts(), ...(store.repository ? [store.repository.shared] : [])];
  return stores.flatMap((each) => CLOSED_FOLDERS.map((folder) => each.path(folder)));
}

function watchedFor(store: Store, { history }: Decided): string[] {
  const { checkout } = store;
  const likeliest = [
    ...history.problems,
    ...history.decisions.filter(isRule),
    ...history.decisions.slice(0, WATCHED_FILES),
  ];
  return [
    ...closedFoldersOf(store),
    ...(checkout ? [join(checkout.commonDir, 'worktrees'), join(checkout.gitDir, 'HEAD')] : []),
    ...[...new Set(likeliest.map(({ file }) => store.path(file)))].slice(0, WATCHED_FILES),
  ];
}

export async function buildDecisions(places: Places, store: Store = new Store(places.root)): Promise<Cached> {
  const { root } = places;
  const readAt = diskNow(root);
  const decided = await decidedOf(store).refresh();
  const { values, records, ...facts } = contentOf(decided);
  const watched = watchedFor(store, decided);
  const header: Header = { format: FORMAT, root, readAt, watched, stamp: stampOf(watched), ...facts };
  const bytes = writeTable(header, values, records);
  // What has only just changed could change again under the same timestamp.
  const isLasting = watched.map(statsOf).every((stats) => !stats || isSettled(stats, readAt));
  if (isLasting) unlessItFails(() => saveCache(places.decisions, bytes));
  for (const folder of [places.sessions, dirname(places.sessions)]) unlessItFails(() => pruneCache(folder));
  return Table.of(bytes);
}

export async function buildMoves({ root, moves, headLog }: Places): Promise<Cached> {
  const watched = headLog ? [headLog] : [];
  const header: Header = { format: FORMAT, root, readAt: diskNow(root) - TICK_MS, watched, stamp: stampOf(watched) };
  const bytes = writeTable(header, await movesIn(root));
  unlessItFails(() => saveCache(moves, bytes));
  return Table.of(bytes);
}
