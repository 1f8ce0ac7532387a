import { join, sep } from 'node:path';
import { DecisionError } from '../core/errors';
import { CLOSED_FOLDERS } from '../core/packet';
import { errnoOf, invalid } from '../util/errors';
import { statOf } from '../util/fs';
import { quote } from '../util/text';
import type { Disk } from './disk';

export const DECISIONS = '.paqad/decisions';
export const LOCAL = '.local';
export const TASKS = 'tasks';
export const PAQAD_INDEX = 'index.json';
export const WRITES = `${LOCAL}/writes`;
export const LISTS = `${LOCAL}/lists`;
export const FINISHED = `${LOCAL}/finished`;
export const CLAIMS = `${LOCAL}/claims`;
export const ASKERS = `${LOCAL}/askers`;
export const WAITERS = `${LOCAL}/waiters`;
export const SESSIONS = `${LOCAL}/sessions`;
export const EDITORS = `${LOCAL}/editors`;
export const TOLD = `${LOCAL}/told`;
export const INDEX = `${LOCAL}/index`;
export const RECEIPTS = `${LOCAL}/receipts`;
/** Closed packets that are off the record. The shared store has a copy of each, in the same place. */
export const OFF_RECORD = CLOSED_FOLDERS.map((folder) => `${LOCAL}/${folder}`);
export const LOCAL_FOLDERS = [
  WRITES,
  RECEIPTS,
  LISTS,
  FINISHED,
  CLAIMS,
  ASKERS,
  WAITERS,
  SESSIONS,
  EDITORS,
  INDEX,
  ...OFF_RECORD,
];

const LEADS_UP = /(^|[/\\])\.\.([/\\]|$)/;

export function folderOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf('/')));
}

export function liesIn(folders: readonly string[], file: string): boolean {
  return folders.includes(folderOf(file));
}

/** For a path as git prints it, which may be of any project in the repository. */
export function isAmongDecisions(path: string): boolean {
  return `/${path}`.includes(`/${DECISIONS}/`);
}

/** Whether a file is neither a packet nor a task. */
export function isBookkeeping(file: string): boolean {
  return file === PAQAD_INDEX || (file.startsWith(LOCAL) && !OFF_RECORD.includes(folderOf(file)));
}

/**
 * Turns paths below `.paqad/decisions` into real ones. It follows no symbolic link, because a cloned
 * repository can hold one that points anywhere. It remembers what it has checked, so make one for each read or write.
 */
export class Layout {
  private readonly base: string;
  private readonly checked: Set<string> = new Set();

  constructor(
    readonly root: string,
    /** The repository's shared store, whose root is made on first use. A checkout that has gone is never made again. */
    readonly isShared: boolean = false,
    /** Whether a read may write, as it may not in an untrusted workspace. */
    readonly mayRepair: () => boolean = () => true,
  ) {
    this.base = join(root, DECISIONS);
  }

  path(file: string): string {
    if (LEADS_UP.test(file)) throw invalid(`${quote(file)} is not a file in ${DECISIONS}.`);
    // `join` is too slow for a whole history.
    return file ? this.base + sep + (sep === '/' ? file : file.replaceAll('/', sep)) : this.base;
  }

  /** Whether the folder exists. Throws if it, or one above it, is a link or a file. */
  hasFolder(folder: string): boolean {
    return this.checked.has(folder) || this.descend(folder, () => false);
  }

  /** Makes the folder and those above it. Returns the real paths of the folders that gained an entry. */
  makeFolder(folder: string, disk: Disk): string[] {
    const changed: string[] = [];
    if (this.checked.has(folder)) return changed;
    const make = (path: string): true => {
      try {
        disk.makeFolder(path);
      } catch (error) {
        if (errnoOf(error) !== 'EEXIST') throw error;
      }
      changed.push(join(path, '..'));
      return true;
    };
    if (this.isShared && !statOf(this.root)) make(this.root);
    this.descend(folder, make);
    return changed;
  }

  private descend(folder: string, whenAbsent: (path: string) => boolean): boolean {
    let below = '';
    for (const part of `${DECISIONS}/${folder}`.split('/').filter(Boolean)) {
      below = below ? `${below}/${part}` : part;
      if (this.checked.has(`/${below}`)) continue;
      const path = join(this.root, below);
      const stats = statOf(path);
      if (!stats && !whenAbsent(path)) return false;
      if (stats && !stats.isDirectory()) {
        const kind = stats.isSymbolicLink() ? 'a symbolic link, which is never followed' : 'a file';
        throw new DecisionError('storage', `${below} is ${kind}. Replace it with a real folder.`);
      }
      this.checked.add(`/${below}`);
    }
    this.checked.add(folder);
    return true;
  }
}

/** Makes a folder of this machine's own files, which git must never see. */
export async function makeLocalFolder(layout: Layout, folder: string, disk: Disk): Promise<void> {
  const changed = layout.makeFolder(LOCAL, disk);
  const ignore = layout.path(`${LOCAL}/.gitignore`);
  const stats = statOf(ignore);
  if (!stats?.size) {
    if (stats) disk.remove(ignore);
    await disk.create(ignore, '*\n', true).catch((error: unknown) => {
      if (errnoOf(error) !== 'EEXIST') throw error;
    });
  }
  layout.makeFolder(folder, disk);
  await Promise.all(changed.map((path) => disk.flushFolder(path)));
}
