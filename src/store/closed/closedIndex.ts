// Finds closed packets by task, by recency and by what they replace, without reading them all.
// It holds ids only, never answers, and is rebuilt from the packets whenever it is lost or in doubt.
import { basename } from 'node:path/posix';
import { taskKey } from '../../core/ids';
import { CLOSED_FOLDERS, type Folder, type Packet } from '../../core/packet';
import { idOfFileName } from '../../core/readPacket';
import { statOf } from '../../util/fs';
import { isObject } from '../../util/json';
import { MIB } from '../../util/sizes';
import { compareText } from '../../util/text';
import { FolderReader } from '../closedFolder';
import type { Files } from '../files';
import { INDEX, type Layout } from '../layout';

const RECENT_COUNT = 50;
/** The folders' timestamps are trusted this long. Then the folders are listed again. */
const TRUST_MS = 10_000;
const FILES_AT_ONCE = 200;
const MAX_BYTES = 64 * MIB;

export const INDEX_FILE = `${INDEX}/closed.json`;
export const SEEN_FILE = `${INDEX}/seen.json`;

type Pair = [string, string];

/** What the index needs of a packet. */
export type IndexEntry = Pick<Packet, 'id' | 'task' | 'supersedes' | 'closedAt'> & { answer?: unknown };

/** Too many files to read in one go. The store reads them in slices, and then tries again. */
class Backlog extends Error {
  constructor(readonly unindexed: string[]) {
    super('The index of closed decisions is behind.');
  }
}

/** Told by its field, because it can come from another bundle. */
export function isBacklog(error: unknown): error is Backlog {
  return error instanceof Error && 'unindexed' in error;
}

export function briefOf(files: Files, file: string): IndexEntry | undefined {
  const [folder, name] = file.split('/') as [Folder, string];
  const packet = FolderReader.open(files.layout, folder)?.read(name)?.packet;
  if (!packet) return undefined;
  const { id, task, supersedes, closedAt, answer } = packet;
  return { id, task, supersedes, closedAt, answer: answer !== undefined };
}

export interface IndexData {
  stamp: string;
  checkedAt: number;
  /** Task key and packet id. */
  tasks: Pair[];
  /** The id in a packet's `supersedes`, and the packet's own. */
  successors: Pair[];
  /** Packet id and time, for the latest answers. */
  recent: Pair[];
  /** The ids of the packets that could not be read, and so are in none of the above. */
  unreadable?: string[];
}

function isPairs(value: unknown): value is Pair[] {
  const isPair = (pair: unknown): boolean =>
    Array.isArray(pair) &&
    pair.length === 2 &&
    pair.every((part: unknown) => typeof part === 'string' && !/[/\\]/.test(part));
  return Array.isArray(value) && value.every(isPair);
}

function asIndexData(json: unknown): IndexData | undefined {
  const valid =
    isObject(json) &&
    typeof json.checkedAt === 'number' &&
    [json.tasks, json.successors, json.recent].every(isPairs) &&
    Array.isArray(json.unreadable ?? []);
  return valid ? (json as unknown as IndexData) : undefined;
}

export function stampOf(layout: Layout): string {
  return CLOSED_FOLDERS.map((folder) => {
    const stats = statOf(layout.path(folder));
    return `${stats?.ino}:${stats?.ctimeMs}`;
  }).join('/');
}

export function storedIndex(files: Files): IndexData | undefined {
  return files.load(INDEX_FILE, asIndexData, MAX_BYTES)?.value;
}

function unique(pairs: Pair[]): Pair[] {
  return [...new Map(pairs.map((pair) => [pair.join('/'), pair])).values()];
}

export function withPackets(index: IndexData, packets: IndexEntry[]): IndexData {
  const { tasks, successors } = { tasks: [...index.tasks], successors: [...index.successors] };
  const recent = new Map(index.recent);
  // Sorting bare times is far quicker than sorting a whole history's pairs.
  const times = packets.map(({ answer, closedAt = '' }) => (answer ? closedAt : ''));
  const oldestRecent = times.sort().at(-RECENT_COUNT) ?? '';
  for (const { id, task, supersedes, answer, closedAt } of packets) {
    if (task) tasks.push([taskKey(task), id]);
    if (supersedes) successors.push([supersedes, id]);
    if (answer && closedAt && closedAt >= oldestRecent) recent.set(id, closedAt);
  }
  const latest = [...recent].sort((a, b) => compareText(b[1], a[1]) || compareText(b[0], a[0]));
  return { ...index, tasks: unique(tasks), successors: unique(successors), recent: latest.slice(0, RECENT_COUNT) };
}

export interface IndexUpdate {
  index: IndexData;
  /** The files that the index covers. Absent where that has not changed. */
  seen?: string[];
  /** Whether it is newer than the stored one. */
  checked: boolean;
}

/** The stored index, brought up to date with what git or another tool has added or removed. */
export function currentIndex(files: Files): IndexUpdate {
  const stamp = stampOf(files.layout);
  const stored = storedIndex(files);
  if (stored?.stamp === stamp && Math.abs(Date.now() - stored.checkedAt) < TRUST_MS) {
    files.briefs?.clear();
    return { index: stored, checked: false };
  }

  const listed = stored && files.load(SEEN_FILE, (json) => json, MAX_BYTES)?.value;
  const before = new Set<unknown>(Array.isArray(listed) ? listed : []);
  const present = CLOSED_FOLDERS.flatMap((folder) => files.names(folder).map((name) => `${folder}/${name}`));
  const kept = present.filter((file) => before.has(file));
  // After a removal, answers that had dropped out of the latest ones may be back among them.
  const base = stored && kept.length === before.size ? stored : undefined;

  const seen = base ? kept : [];
  const fresh = base ? present.filter((name) => !before.has(name)) : present;
  const unindexed = fresh.filter((file) => files.briefs?.has(file) === false);
  if (unindexed.length > FILES_AT_ONCE) throw new Backlog(unindexed);
  const added: IndexEntry[] = [];
  const unreadable: string[] = [];
  for (const file of fresh) {
    const packet = files.briefs?.get(file) ?? briefOf(files, file);
    if (packet) {
      added.push(packet);
      seen.push(file);
    } else {
      // It stays unseen, and so is tried again.
      const id = idOfFileName(basename(file));
      if (id) unreadable.push(id);
    }
  }
  const index = withPackets(
    { tasks: [], successors: [], recent: [], ...base, unreadable, stamp, checkedAt: Date.now() },
    added,
  );
  return { index, seen: base && added.length === 0 ? undefined : seen, checked: true };
}
