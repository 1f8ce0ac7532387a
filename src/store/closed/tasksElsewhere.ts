// Which closed packets of other checkouts belong to which task. Every task operation asks, so a checkout's own index is
// used where it has one, and what must be read is read once.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { taskKey } from '../../core/ids';
import { unlessItFails } from '../../util/fs';
import { checkoutsOf, inOthers } from '../checkouts';
import type { FileCache, Files } from '../files';
import { closedFolders } from '../freshness';
import { inSlices } from '../slices';
import { indexedFiles, readEntry, storedIndex, type IndexData } from './closedIndex';
import { Comparison } from './elsewhere';

type Link = [taskKey: string, id: string];
type IdsByTask = Map<string, string[]>;

/** By the shared store's cache, and then by path. A packet never moves to another task. */
const linksByRepository = new WeakMap<FileCache, Map<string, Link | undefined>>();
const groupedIndexes = new WeakMap<IndexData, IdsByTask>();

function grouped(links: Link[]): IdsByTask {
  const ids: IdsByTask = new Map();
  for (const [key, id] of links) if (!ids.get(key)?.push(id)) ids.set(key, [id]);
  return ids;
}

function groupedIndex(index: IndexData): IdsByTask {
  const ids = groupedIndexes.get(index) ?? grouped(index.tasks);
  groupedIndexes.set(index, ids);
  return ids;
}

function linksOf({ place }: Files): Map<string, Link | undefined> {
  const key = place?.shared.cache;
  const links = (key && linksByRepository.get(key)) ?? new Map<string, Link | undefined>();
  if (key) linksByRepository.set(key, links);
  return links;
}

function read(other: Files, file: string, links: Map<string, Link | undefined>): void {
  const entry = links.has(file) ? undefined : readEntry(other.layout, file);
  if (entry) links.set(file, entry.task === undefined ? undefined : [taskKey(entry.task), entry.id]);
}

/** Says of each checkout in turn what its index holds, and which files neither that nor an earlier checkout covers. */
function surveyor(files: Files): (other: Files) => { index?: IndexData; unindexed: string[] } {
  const comparison = new Comparison(files);
  const covered: Files[] = [];
  const seen = new Map<Files, Set<unknown>>();
  const hasSeen = (other: Files, file: string): boolean => {
    if (!seen.has(other)) seen.set(other, indexedFiles(other));
    return seen.get(other)?.has(file) === true;
  };
  return (other) => {
    const index = storedIndex(other);
    if (index) covered.push(other);
    if (index?.stamp === closedFolders(other.layout).stamp) return { index, unindexed: [] };
    const isCovered = (file: string): boolean => covered.some((each) => hasSeen(each, file));
    return { index, unindexed: comparison.newIn(other).filter((file) => !isCovered(file)) };
  };
}

/** A function from a task's key to ids. Some may be this checkout's too, or gone, so each is to be looked up. */
export function closedElsewhere(files: Files): (key: string) => string[] {
  const [survey, links] = [surveyor(files), linksOf(files)];
  const unindexed: Link[] = [];
  const tables = inOthers(files, (other) => {
    const found = survey(other);
    for (const file of found.unindexed) {
      read(other, file, links);
      const link = links.get(file);
      if (link) unindexed.push(link);
    }
    return found.index && groupedIndex(found.index);
  });
  tables.push(grouped(unindexed));
  return (key) => tables.flatMap((ids) => ids.get(key) ?? []);
}

/** Await this before tasks are read in a process that must not stall. `closedElsewhere` is right without it. */
export async function readAheadElsewhere(files: Files, isNeeded: (files: Files) => boolean): Promise<void> {
  if (checkoutsOf(files).length < 2 || !unlessItFails(() => isNeeded(files))) return;
  const [survey, links] = [surveyor(files), linksOf(files)];
  for (const other of checkoutsOf(files).filter((each) => each !== files)) {
    const unread = unlessItFails(() => survey(other))?.unindexed.filter((file) => !links.has(file)) ?? [];
    await nextTurn();
    await inSlices(
      (slice) => slice(other),
      unread,
      (file) => unlessItFails(() => read(other, file, links)),
    );
  }
}
