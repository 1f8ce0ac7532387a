// Where a project keeps its records, and which files there may be one. Paths are relative to the project.
import { readdir, realpath, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { unreadable } from '../../util/errors';
import { isAbsent } from '../../util/fs';
import { contains } from '../../util/paths';

export const ADR_DIR = '.adr-dir';
export const LOG4BRAINS = '.log4brains.yml';

const ABOVE = '((docs?|documentation)/)?(architecture/)?';
const NAME = 'adrs?|(architecture[-_]|architectural[-_])?(decisions|decision[-_]records)';
const ON_THE_WAY = new RegExp(`^${ABOVE}$`, 'i');
const USUAL = new RegExp(`^${ABOVE}(${NAME})/`, 'i');
const DEEPEST = 4;
const MARKDOWN = /\.(md|markdown|mdx)$/i;
const PASSED_OVER = /^(\.|node_modules$|_?templates?$)/i;
const INDEX = /^(0+[-_]|_|adrs?[-_])?(readme|index|toc|summary|sidebar|contributing|changelog)([-_.][a-z]{2})?$/i;
/** A record may well be about a template, so every other word of the name has to be one of these. */
const TEMPLATE =
  /^(\d|[xny]|mmdd|m?adr|decision|record|example|sample|blank|[-_. ])*template(example|bare|minimal|short|long|full|m?adr|nygard|[-_. ])*$/i;

/** Whether a path is in a usual folder, or is a folder that one could appear in. */
export function isNearUsualFolder(path: string): boolean {
  return USUAL.test(`${path}/`) || ON_THE_WAY.test(`${path}/`);
}

export function stemOfFile(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(MARKDOWN, '');
}

function mayBeRecord(name: string): boolean {
  return MARKDOWN.test(name) && !INDEX.test(stemOfFile(name)) && !TEMPLATE.test(stemOfFile(name));
}

/** A folder may hold an export of every decision. */
export function isTimeToPause(done: number): boolean {
  return done % 1000 === 999;
}

interface Entry {
  name: string;
  /** Where it really is. */
  path: string;
  isFolder: boolean;
}

/** One look through a project, which never follows a link out of it. */
export class Survey {
  readonly files: Set<string> = new Set();
  readonly problems: string[] = [];
  private readonly visited: Set<string> = new Set();

  /** `root` has no symbolic links in it. */
  constructor(private readonly root: string) {}

  /** Undefined if nothing is there, or if it leads outside. */
  async resolve(path: string): Promise<Omit<Entry, 'name'> | undefined> {
    try {
      const real = await realpath(join(this.root, path));
      if (!contains(this.root, real)) return undefined;
      const stats = await stat(real);
      if (!stats.isFile() && !stats.isDirectory()) return undefined;
      return { path: relative(this.root, real).replaceAll('\\', '/'), isFolder: stats.isDirectory() };
    } catch {
      return undefined;
    }
  }

  async usualFolders(folder: string = '', spelt: string = ''): Promise<string[]> {
    const found: string[] = [];
    for (const { name, path, isFolder } of await this.list(folder, (name) => isNearUsualFolder(spelt + name))) {
      if (!isFolder) continue;
      found.push(...(USUAL.test(`${spelt}${name}/`) ? [path] : await this.usualFolders(path, `${spelt}${name}/`)));
    }
    return found;
  }

  async collect(folder: string, depth: number = 0): Promise<void> {
    if (this.visited.has(folder)) return;
    this.visited.add(folder);
    const entries = await this.list(folder, (name) => !PASSED_OVER.test(name));
    for (const [at, { name, path, isFolder }] of entries.entries()) {
      if (isTimeToPause(at)) await nextTurn();
      if (!isFolder && mayBeRecord(name)) this.files.add(path);
      // Records that are kept at the top do not make the whole project their folder.
      else if (isFolder && folder !== '' && depth < DEEPEST) await this.collect(path, depth + 1);
    }
  }

  private async list(folder: string, wanted: (name: string) => boolean): Promise<Entry[]> {
    const listed = await readdir(join(this.root, folder), { withFileTypes: true }).catch((error: unknown) => {
      if (!isAbsent(error)) this.problems.push(`${folder || '.'} ${unreadable(error)}.`);
      return [];
    });
    const entries: Entry[] = [];
    for (const entry of listed) {
      const { name } = entry;
      if (!wanted(name)) continue;
      const path = folder ? `${folder}/${name}` : name;
      const isPlain = entry.isFile() || entry.isDirectory();
      const found = isPlain ? { path, isFolder: entry.isDirectory() } : await this.resolve(path);
      if (found) entries.push({ name, ...found });
    }
    return entries;
  }
}
