// When what was read before may stand without reading it again: for one file, and for the closed folders.
import type { Stats } from 'node:fs';
import { CLOSED_FOLDERS } from '../core/packet';
import { diskTime, hasCurrentReading, hasReading, probeDiskTime } from '../util/diskClock';
import { statOf, unlessItFails } from '../util/fs';
import { LOCAL, OFF_RECORD, type Layout } from './layout';

/** Two changes this close together can have one timestamp. */
const TIMESTAMP_GRAIN_MS = 2000;
/** Not every change shows in a folder's timestamp, so with no watcher the folders are listed again after this long. */
const TRUST_MS = 10_000;

/** The state of the closed folders when they were listed. The stored index has these fields. */
export interface Listing {
  stamp: string;
  checkedAt: number;
}

/** Whether a file or folder is sure to get another timestamp if it changes after `readAt`, a time on its disk. */
export function isSettled(stats: Stats, readAt: number = diskTime(stats.dev)): boolean {
  return readAt - stats.ctimeMs > TIMESTAMP_GRAIN_MS;
}

function probe(layout: Layout): void {
  if (layout.mayRepair() && unlessItFails(() => layout.hasFolder(LOCAL))) probeDiskTime(layout.path(LOCAL));
}

/** For a process that may never have written to this disk. Where the product has not been used, it does nothing. */
export function learnDiskTime(layout: Layout, device: number): void {
  if (!hasReading(device)) probe(layout);
}

/** How long ago a file in `.local` was written. This process's date is believed only if it says less than `recentMs`. */
export function ageOf(layout: Layout, { mtimeMs, dev }: Stats, recentMs: number): number {
  const apparent = Math.abs(Date.now() - mtimeMs);
  if (apparent < recentMs) return apparent;
  if (!hasCurrentReading(dev)) probe(layout);
  // A file from the future was written before the clock was set back, and nobody knows how long before.
  return Math.abs(diskTime(dev) - mtimeMs);
}

export function sameFile(a: Stats, b: Stats): boolean {
  return a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs && a.size === b.size && a.ino === b.ino;
}

/** `stamp` changes whenever a closed packet is added, replaced or removed. */
export function closedFolders(layout: Layout): { stamp: string; settled: boolean } {
  const offRecord = OFF_RECORD.flatMap((folder) => unlessItFails(() => statOf(layout.path(folder))) ?? []);
  const folders = [...CLOSED_FOLDERS.map((folder) => statOf(layout.path(folder))), ...offRecord];
  return {
    // After a colon the time would pass for a long number, and the stored index would be parsed the slow way.
    stamp: folders.map((stats) => `${stats?.ino}@${stats?.ctimeMs}`).join('/'),
    settled: folders.every((stats) => !stats || isSettled(stats)),
  };
}

/** Whether a listing still stands. Whoever knows all that a change did can give the listing the new stamp. */
export function isFresh(listing: Listing, stamp: string, watched: boolean = false): boolean {
  return listing.stamp === stamp && (watched || Math.abs(Date.now() - listing.checkedAt) < TRUST_MS);
}
