// Faults at the file-system seam, and a way to tell whether the files changed.
import { existsSync, lstatSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { realDisk, type Disk } from '../../src/store/disk';
import type { Project } from './project';

export interface DiskCall {
  /** Counts from 0. */
  step: number;
  kind: keyof Disk;
  /** For a rename, where it leads. */
  path: string;
}

export function systemError(code: string) {
  return Object.assign(new Error(`${code}: injected`), { code });
}

/** The real disk, but for flushing, with `before` run ahead of each call. A create that it fails leaves half a file. */
export function interceptedDisk(before: (call: DiskCall) => void): Disk {
  let step = 0;
  const announce = (kind: keyof Disk, path: string) => before({ step: step++, kind, path });
  let torn = false;
  return {
    makeFolder: (path) => (announce('makeFolder', path), realDisk.makeFolder(path)),
    rename: (from, to) => (announce('rename', to), realDisk.rename(from, to)),
    remove: (path) => (announce('remove', path), realDisk.remove(path)),
    requireWritable: (path) => (announce('requireWritable', path), realDisk.requireWritable(path)),
    flushFolder: async (path) => announce('flushFolder', path),
    async create(path, content) {
      try {
        announce('create', path);
      } catch (error) {
        if (!torn) void realDisk.create(path, content.slice(0, content.length / 2), false).catch(() => undefined);
        torn = true;
        throw error;
      }
      await realDisk.create(path, content, false);
    },
  };
}

/** From this step on, nothing reaches the disk. */
export const killAt = (first: number) => (call: DiskCall) => {
  if (call.step >= first) throw new Error('killed');
};

/** Makes every writer look as if it had been silent for a minute. */
export function ageTickets(project: Project) {
  const then = new Date(Date.now() - 60_000);
  for (const name of project.names('.local/writes')) utimesSync(project.path(`.local/writes/${name}`), then, then);
}

/** Each file below a folder with its bytes, by path. */
export function filesIn(folder: string): Record<string, string> {
  const names = existsSync(folder) ? (readdirSync(folder, { recursive: true }) as string[]) : [];
  const files = names.filter((name) => lstatSync(join(folder, name)).isFile()).sort();
  return Object.fromEntries(
    files.map((name) => [name.replaceAll('\\', '/'), readFileSync(join(folder, name), 'latin1')]),
  );
}
