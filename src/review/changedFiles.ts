// The files that differ between a commit and another, or a working tree.
import { closeSync, openSync, readlinkSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { isAmongDecisions } from '../store/layout';
import { statOf, unlessItFails } from '../util/fs';
import { git, splitAtNul } from '../util/git';
import { MIB } from '../util/sizes';
import { compareText } from '../util/text';

const SUBMODULE_MODE = '160000';
const ABSENT = /^0+$/;
/** Git too calls a file binary if this much of it has a NUL. */
const SNIFFED_BYTES = 8000;
const LARGEST_SHOWN = 10 * MIB;

/** One side of a change: an object in git, text that stands for what cannot be shown, or else the file on disk. */
export interface Version {
  /** Below the worktree's top. */
  path: string;
  blob?: string;
  text?: string;
}

export interface ChangedFile {
  path: string;
  before?: Version;
  after?: Version;
}

function standIn(bytes: number): string {
  return `A binary or very large file, of ${bytes} bytes.\n`;
}

function inGit(path: string, mode: string, id: string): Version | undefined {
  if (ABSENT.test(mode)) return undefined;
  if (mode !== SUBMODULE_MODE) return { path, blob: id };
  return { path, text: ABSENT.test(id) ? 'A submodule, with changes.\n' : `A submodule, at commit ${id}.\n` };
}

function isBinary(file: string): boolean {
  const start = Buffer.alloc(SNIFFED_BYTES);
  const descriptor = openSync(file, 'r');
  try {
    return start.subarray(0, readSync(descriptor, start)).includes(0);
  } finally {
    closeSync(descriptor);
  }
}

/** The diff view would follow a link, and would leave out a binary file without a word. */
export function asShown(top: string, version: Version): Version {
  if (version.blob !== undefined || version.text !== undefined) return version;
  const file = join(top, version.path);
  const text = unlessItFails(() => {
    const stats = statOf(file);
    if (stats?.isSymbolicLink()) return readlinkSync(file);
    return stats?.isFile() && (stats.size > LARGEST_SHOWN || isBinary(file)) ? standIn(stats.size) : undefined;
  });
  return { ...version, text };
}

export async function blobText(top: string, blob: string): Promise<string> {
  if (!/^[0-9a-f]+$/.test(blob)) return '';
  const bytes = Number(await git(top, ['cat-file', '-s', blob]));
  const text = bytes > LARGEST_SHOWN ? undefined : await git(top, ['cat-file', 'blob', blob]);
  return text === undefined || text.slice(0, SNIFFED_BYTES).includes('\0')
    ? standIn(bytes)
    : text.replace(/^\ufeff/, '');
}

/** Without `to`, up to the working tree and its untracked files. Decisions are no part of the work. */
export async function changedFiles(top: string, from: string, to?: string): Promise<ChangedFile[]> {
  const flags = ['--raw', '-z', '--no-abbrev', '--find-renames', '--no-ext-diff'];
  const fields = splitAtNul(await git(top, ['diff', ...flags, from, ...(to ? [to] : []), '--']));
  const changes = new Map<string, ChangedFile>();
  for (let at = 0; at < fields.length;) {
    const [oldMode = '', mode = '', oldId = '', id = '', status = ''] = (fields[at++] ?? '').slice(1).split(' ');
    const oldPath = fields[at++] ?? '';
    const path = /^[RC]/.test(status) ? (fields[at++] ?? '') : oldPath;
    const after = inGit(path, mode, id);
    changes.set(path, { path, before: inGit(oldPath, oldMode, oldId), after: after?.blob && !to ? { path } : after });
  }
  const untracked = to ? [] : splitAtNul(await git(top, ['ls-files', '-z', '--others', '--exclude-standard']));
  // A folder is another repository or a nested worktree.
  for (const path of untracked)
    if (!path.endsWith('/')) changes.set(path, { ...changes.get(path), path, after: { path } });
  return [...changes.values()]
    .filter(({ path }) => !isAmongDecisions(path))
    .sort((a, b) => compareText(a.path, b.path));
}
