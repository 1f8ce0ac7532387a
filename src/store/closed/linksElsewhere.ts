// Which closed packets of other checkouts belong to which task, and which replace another. Every task operation and
// every wait asks, so a checkout's own index is used where it has one, and what must be read is read once.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { taskKey } from '../../core/ids';
import { unlessItFails } from '../../util/fs';
import { checkoutsOf, inOthers } from '../checkouts';
import type { FileCache, Files } from '../files';
import { closedFolders } from '../freshness';
import { isUniqueId } from '../kept/copies';
import { inSlices } from '../slices';
import { indexedFiles, readEntry, storedIndex, type IndexData } from './closedIndex';
import { Comparison } from './elsewhere';

/** The key of all packets that replace another, and before an id of those that replace that one. No task has it. */
export const CHANGES = '>';

/** A task's key or `CHANGES`, and a packet's id. */
type Link = [key: string, id: string];
export type IdsByKey = Map<string, string[]>;

/** By the shared store's cache, and then by path. A packet never moves to another task. */
const linksByRepository = new WeakMap<FileCache, Map<string, Link[]>>();
const groupedIndexes = new WeakMap<IndexData, IdsByKey>();

/** A number may mean another packet in another checkout. */
function changeLinks(old: string | undefined, id: string): Link[] {
  return old !== undefined && isUniqueId(old)
    ? [
        [CHANGES, id],
        [CHANGES + old, id],
      ]
    : [];
}

export function grouped(links: Link[]): IdsByKey {
  const ids: IdsByKey = new Map();
  for (const [key, id] of links) if (!ids.get(key)?.push(id)) ids.set(key, [id]);
  return ids;
}

function groupedIndex(index: IndexData): IdsByKey {
  const ids =
    groupedIndexes.get(index) ??
    grouped([...index.tasks, ...index.successors.flatMap(([old, id]) => changeLinks(old, id))]);
  groupedIndexes.set(index, ids);
  return ids;
}

function linksOf({ place }: Files): Map<string, Link[]> {
  const key = place?.shared.cache;
  const links = (key && linksByRepository.get(key)) ?? new Map<string, Link[]>();
  if (key) linksByRepository.set(key, links);
  return links;
}

function read(other: Files, file: string, links: Map<string, Link[]>): void {
  const entry = links.has(file) ? undefined : readEntry(other.layout, file);
  if (!entry) return;
  const { id, task, supersedes } = entry;
  links.set(file, [...(task === undefined ? [] : [[taskKey(task), id] as Link]), ...changeLinks(supersedes, id)]);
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

/** For one read or one change. */
const lookups = new WeakMap<Files, (key: string) => string[]>();

/** The ids under a key. Some may be this checkout's too, or gone, so each is to be looked up. */
export function closedElsewhere(files: Files, key: string): string[] {
  const lookup = lookups.get(files) ?? lookupFor(files);
  lookups.set(files, lookup);
  return lookup(key);
}

function lookupFor(files: Files): (key: string) => string[] {
  const [survey, links] = [surveyor(files), linksOf(files)];
  const unindexed: Link[] = [];
  const tables = inOthers(files, (other) => {
    const found = survey(other);
    for (const file of found.unindexed) {
      read(other, file, links);
      unindexed.push(...(links.get(file) ?? []));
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
