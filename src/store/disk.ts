import * as fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { DecisionError, messageOf } from '../core/errors';

/** Two changes this close together can have one timestamp. */
export const TIMESTAMP_GRAIN_MS = 2000;

/** Every call by which the store changes the disk. Tests inject faults here. */
export interface Disk {
  makeFolder(path: string): void;
  /** Creates a file that must not exist yet. With `durable`, resolves once its content would survive a power cut. */
  create(path: string, content: string | Buffer, durable: boolean): Promise<void>;
  rename(from: string, to: string): void;
  /** Removes a file, or a folder with all in it. A missing one is fine. */
  remove(path: string): void;
  /** Makes a folder's entries survive a power cut. */
  flushFolder(path: string): Promise<void>;
  requireWritable(path: string): void;
}

function flush(descriptor: number): Promise<void> {
  return new Promise((resolve, reject) => {
    fs.fsync(descriptor, (error) => (error ? reject(error) : resolve()));
  });
}

export const realDisk: Disk = {
  makeFolder(path: string): void {
    fs.mkdirSync(path);
  },
  async create(path: string, content: string | Buffer, durable: boolean): Promise<void> {
    const descriptor = fs.openSync(path, 'wx');
    try {
      fs.writeFileSync(descriptor, content);
      if (durable) await flush(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  },
  rename: fs.renameSync,
  remove(path: string): void {
    fs.rmSync(path, { recursive: true, force: true });
  },
  async flushFolder(path: string): Promise<void> {
    let descriptor: number | undefined;
    try {
      descriptor = fs.openSync(path, 'r');
      await flush(descriptor);
    } catch (error) {
      // Windows and some network file systems cannot flush a folder.
      if (!['EISDIR', 'EPERM', 'EINVAL', 'ENOTSUP', 'EBADF', 'EACCES'].includes(errnoOf(error))) throw error;
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  },
  requireWritable(path: string): void {
    fs.accessSync(path, fs.constants.W_OK);
  },
};

export function errnoOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

export function isAbsent(error: unknown): boolean {
  return errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR';
}

/** What is at a path, without following a link. */
export function statOf(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

export function namesIn(path: string): string[] {
  try {
    return fs.readdirSync(path);
  } catch (error) {
    if (isAbsent(error)) return [];
    throw error;
  }
}

/** Windows refuses to rename or delete a file while a scanner or an indexer has it open. */
export async function patiently(step: () => void): Promise<void> {
  for (let delay = 5; ; delay *= 2) {
    try {
      return step();
    } catch (error) {
      if (delay > 640 || !['EPERM', 'EBUSY', 'EACCES'].includes(errnoOf(error))) throw error;
      await sleep(delay);
    }
  }
}

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the file system is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EBUSY: 'another program holds the file',
};

/** A system error as a `storage` error that names its cause. Other errors pass unchanged. */
export function asStorageError(error: unknown): unknown {
  if (error instanceof DecisionError || !/^E[A-Z]+$/.test(errnoOf(error))) return error;
  const cause = CAUSES[errnoOf(error)];
  return new DecisionError(
    'storage',
    `Could not use .paqad/decisions: ${cause ? `${cause} (${messageOf(error)})` : messageOf(error)}.`,
  );
}
