// One writer at a time, across processes, with nothing but mkdir, readdir and rename.
//
// A writer makes a folder of its own in .local/writes, its ticket, and holds the lock once it sees no other.
// Of two writers, at least one sees the other. All files are staged inside the ticket, so renaming a
// silent writer's ticket away both frees the lock and keeps that writer from publishing, should it wake.
// So a wrong guess that a writer is silent costs it only another try. Tickets are aged and ordered by the disk's clock.
import { setTimeout as sleep } from 'node:timers/promises';
import { DecisionError } from '../../core/errors';
import { awakeTime, Deadline } from '../../util/clock';
import { diskTime, noteDiskTime } from '../../util/diskClock';
import { isAbsent, namesIn, retryIfBusy, statOf, unlessItFails } from '../../util/fs';
import { ownedName, ownerIsGone } from '../../util/processes';
import type { Disk } from '../disk';
import { makeLocalFolder, WRITES, type Layout } from '../layout';
import { isUnfinished } from './plan';

const ABANDONED = 'abandoned.';
const SILENCE_LIMIT_MS = 10_000;
const PATIENCE_MS = 30_000;

/** Without `now` from the disk, it is only a reason to take the lock and look again. */
export function isStale(layout: Layout, name: string, now?: number): boolean {
  if (name.startsWith(ABANDONED) || ownerIsGone(name)) return true;
  const stats = statOf(layout.path(`${WRITES}/${name}`));
  if (!stats) return false;
  return !stats.isDirectory() || Math.abs((now ?? diskTime(stats.dev)) - stats.mtimeMs) > SILENCE_LIMIT_MS;
}

function isAtWork(layout: Layout, name: string): boolean {
  return unlessItFails(() => statOf(layout.path(`${WRITES}/${name}`)) && !isStale(layout, name)) ?? false;
}

function pause(round: number): Promise<void> {
  return sleep(1 + Math.random() * Math.min(round, 10));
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
  let own = ownedName();
  const ticket = (): string => `${WRITES}/${own}`;
  const stepBack = (): Promise<void> => retryIfBusy(() => disk.remove(layout.path(ticket())));
  let arrivedAt = Infinity;
  let patience: Deadline | undefined;
  try {
    for (let round = 0; !patience?.hasPassed; round++) {
      const now = await showTicket(layout, disk, ticket());
      const names = namesIn(layout.path(WRITES));
      const rivals = names.filter((name) => name !== own && !name.startsWith(ABANDONED));
      if (rivals.length === 0 && names.includes(own))
        return { ticket: ticket(), abandoned: names.filter((name) => name !== own).map((name) => `${WRITES}/${name}`) };

      patience ??= new Deadline(PATIENCE_MS, awakeTime);
      if (now === undefined) continue;
      const stale = await retryIfBusy(() => rivals.filter((name) => isStale(layout, name, now)));
      for (const name of stale) await abandon(layout, disk, `${WRITES}/${name}`);
      if (stale.length === rivals.length) continue;
      // The oldest ticket stays and the others step back, so somebody always gets through.
      const older = rivals.find((name) => name < own);
      if (now < arrivedAt || older || round % 100 === 99) await stepBack();
      // Named by a clock that is ahead, or by the disk's before it was set back, a ticket would wait for all others.
      if (now < arrivedAt) own = ownedName((arrivedAt = now));
      await pause(round);
      // On a slow disk, one of several that keep coming back would always be in the oldest one's way.
      for (let look = 0; older && isAtWork(layout, older) && !patience.hasPassed; look++) await pause(look);
    }
    throw new DecisionError('storage', 'Another process kept .paqad/decisions busy for 30 seconds. Try again.');
  } catch (error) {
    await releaseLock(layout, disk, ticket());
    throw error;
  }
}

/** Makes the ticket unless it is there. Returns the disk's time when it was made, or nothing if it was taken at once. */
async function showTicket(layout: Layout, disk: Disk, ticket: string): Promise<number | undefined> {
  const path = layout.path(ticket);
  const standing = statOf(path);
  if (standing) return standing.mtimeMs;
  await retryIfBusy(() => disk.makeFolder(path));
  const made = statOf(path);
  noteDiskTime(made);
  return made?.mtimeMs;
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
