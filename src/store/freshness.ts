// When what was read before may stand without reading it again: for one file, and for the closed folders.
import type { Stats } from 'node:fs';
import { CLOSED_FOLDERS } from '../core/packet';
import { statOf } from '../util/fs';
import type { Layout } from './layout';

/** Two changes this close together can have one timestamp. */
const TIMESTAMP_GRAIN_MS = 2000;
/** Not every change shows in a folder's timestamp, so with no watcher the folders are listed again after this long. */
const TRUST_MS = 10_000;

/** The state of the closed folders when they were listed. The stored index has these fields. */
export interface Listing {
  stamp: string;
  checkedAt: number;
}

/** Whether something that last changed at `changedAt` is sure to get another timestamp if it changes after `readAt`. */
export function isSettled(changedAt: number, readAt: number): boolean {
  return readAt - changedAt > TIMESTAMP_GRAIN_MS;
}

export function sameFile(a: Stats, b: Stats): boolean {
  return a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs && a.size === b.size && a.ino === b.ino;
}

/** `stamp` changes whenever a closed packet is added, replaced or removed. */
export function closedFolders(layout: Layout): { stamp: string; changedAt: number } {
  const folders = CLOSED_FOLDERS.map((folder) => statOf(layout.path(folder)));
  return {
    stamp: folders.map((stats) => `${stats?.ino}:${stats?.ctimeMs}`).join('/'),
    changedAt: Math.max(...folders.map((stats) => stats?.ctimeMs ?? 0)),
  };
}

/** Whether a listing still stands. Whoever knows all that a change did can give the listing the new stamp. */
export function isFresh(listing: Listing, stamp: string, watched: boolean = false): boolean {
  return listing.stamp === stamp && (watched || Math.abs(Date.now() - listing.checkedAt) < TRUST_MS);
}
