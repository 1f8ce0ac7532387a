import * as fs from 'node:fs';
import { DecisionError } from '../core/errors';
import { CodedError, errnoOf, messageOf } from '../util/errors';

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
  if (error instanceof CodedError || !/^E[A-Z]+$/.test(errnoOf(error))) return error;
  const cause = CAUSES[errnoOf(error)];
  return new DecisionError(
    'storage',
    `Could not use .paqad/decisions: ${cause ? `${cause} (${messageOf(error)})` : messageOf(error)}.`,
  );
}
