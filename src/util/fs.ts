import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { errnoOf } from './errors';

export function isAbsent(error: unknown): boolean {
  return errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR';
}

/** What is at a path, without following a link. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

export function namesIn(path: string): string[] {
  try {
    return readdirSync(path);
  } catch (error) {
    if (isAbsent(error)) return [];
    throw error;
  }
}

/** Windows refuses to rename or delete a file while a scanner has it open, and to look at one that is being deleted. */
export async function retryIfBusy<T>(step: () => T): Promise<T> {
  for (let delay = 5; ; delay *= 2) {
    try {
      return step();
    } catch (error) {
      if (delay > 640 || !['EPERM', 'EBUSY', 'EACCES'].includes(errnoOf(error))) throw error;
      await sleep(delay);
    }
  }
}

export function unlessItFails<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/** The path without symbolic links, or as it is if nothing is there. */
export function realPathOf(path: string): string {
  return unlessItFails(() => realpathSync.native(path)) ?? path;
}
