// One writer at a time, across processes, with nothing but mkdir, readdir and rename.
//
// A writer makes a folder of its own in .local/writes, its ticket, and holds the lock once it sees no other.
// Of two writers, at least one sees the other. All files are staged inside the ticket, so renaming a
// silent writer's ticket away both frees the lock and keeps that writer from publishing, should it wake.
import { setTimeout as sleep } from 'node:timers/promises';
import { DecisionError } from '../../core/errors';
import { isAbsent, namesIn, retryIfBusy, statOf } from '../../util/fs';
import { ownedName, ownerIsGone } from '../../util/processes';
import type { Disk } from '../disk';
import { makeLocalFolder, WRITES, type Layout } from '../layout';
import { isUnfinished } from './plan';

const ABANDONED = 'abandoned.';
const SILENCE_LIMIT_MS = 10_000;
const PATIENCE_MS = 30_000;

export function isStale(layout: Layout, name: string): boolean {
  if (name.startsWith(ABANDONED) || ownerIsGone(name)) return true;
  const stats = statOf(layout.path(`${WRITES}/${name}`));
  return stats !== undefined && (!stats.isDirectory() || Math.abs(Date.now() - stats.mtimeMs) > SILENCE_LIMIT_MS);
}

export interface Lock {
  /** The folder to stage files in, below `.paqad/decisions`. */
  ticket: string;
  /** The tickets of writers that stopped midway. The holder finishes or discards their work. */
  abandoned: string[];
}

export async function acquireLock(layout: Layout, disk: Disk): Promise<Lock> {
  await makeLocalFolder(layout, WRITES, disk);
  disk.requireWritable(layout.path(WRITES));
  const own = ownedName();
  const ticket = `${WRITES}/${own}`;
  const deadline = Date.now() + PATIENCE_MS;
  try {
    for (let round = 0; Date.now() < deadline; round++) {
      if (!statOf(layout.path(ticket))) await retryIfBusy(() => disk.makeFolder(layout.path(ticket)));
      const names = namesIn(layout.path(WRITES));
      const rivals = names.filter((name) => name !== own && !name.startsWith(ABANDONED));
      if (rivals.length === 0 && names.includes(own))
        return { ticket, abandoned: names.filter((name) => name !== own).map((name) => `${WRITES}/${name}`) };

      const stale = rivals.filter((name) => isStale(layout, name));
      for (const name of stale) await abandon(layout, disk, `${WRITES}/${name}`);
      if (stale.length === rivals.length) continue;
      // The oldest ticket stays and the others step back, so somebody always gets through.
      if (rivals.some((name) => name < own) || round % 100 === 99)
        await retryIfBusy(() => disk.remove(layout.path(ticket)));
      await sleep(1 + Math.random() * Math.min(round, 10));
    }
    throw new DecisionError('storage', 'Another process kept .paqad/decisions busy for 30 seconds. Try again.');
  } catch (error) {
    await releaseLock(layout, disk, ticket);
    throw error;
  }
}

async function abandon(layout: Layout, disk: Disk, ticket: string): Promise<void> {
  try {
    await retryIfBusy(() => disk.rename(layout.path(ticket), layout.path(`${WRITES}/${ABANDONED}${ownedName()}`)));
  } catch (error) {
    if (!isAbsent(error)) throw error;
  }
}

/** A ticket with unfinished work, or one that cannot be removed, is left to the next writer. */
export async function releaseLock(layout: Layout, disk: Disk, ticket: string): Promise<void> {
  try {
    if (isUnfinished(layout, ticket)) await abandon(layout, disk, ticket);
    else await retryIfBusy(() => disk.remove(layout.path(ticket)));
  } catch {
    // Failing this too, it goes stale by itself.
    await abandon(layout, disk, ticket).catch(() => undefined);
  }
}
