// Reads a repository's shape from git's own files (see gitrepository-layout). Unlike running git, this is quick enough
// for every read, and safe in a workspace that is not trusted.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { diskTime } from './diskClock';
import { namesIn, statOf, unlessItFails } from './fs';
import { projectPath } from './paths';
import { MIB } from './sizes';

/** The name of the worktree that a repository starts with. */
export const MAIN_WORKTREE = '';

export interface Worktree {
  /** Git's name for it, which outlasts a move. */
  name: string;
  top: string;
  gitDir: string;
  commonDir: string;
}

export function textIn(path: string): string | undefined {
  return unlessItFails(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < MIB ? readFileSync(path, 'utf8').trim() : undefined;
  });
}

function worktreeAt(top: string): Worktree | undefined {
  const dotGit = join(top, '.git');
  const gitDir = resolve(top, textIn(dotGit)?.replace(/^gitdir: /, '') ?? dotGit);
  if (textIn(join(gitDir, 'HEAD')) === undefined) return undefined;
  const common = textIn(join(gitDir, 'commondir'));
  const commonDir = unlessItFails(() => realpathSync.native(resolve(gitDir, common ?? '')));
  const name = common === undefined ? MAIN_WORKTREE : basename(gitDir);
  return commonDir === undefined ? undefined : { name, top, gitDir, commonDir };
}

/** The worktree that a folder lies in. */
export function worktreeAround(folder: string): Worktree | undefined {
  return worktreeAt(folder) ?? (dirname(folder) === folder ? undefined : worktreeAround(dirname(folder)));
}

/** The worktree of this repository that a folder lies in, also by way of a submodule or another repository. */
export function worktreeHolding(commonDir: string, folder: string): Worktree | undefined {
  const found = worktreeAround(folder);
  if (!found || found.commonDir === commonDir) return found;
  return dirname(found.top) === found.top ? undefined : worktreeHolding(commonDir, dirname(found.top));
}

/** None for a bare repository, whose folder may be named `.git` all the same. */
function mainTopOf(commonDir: string): string[] {
  const settings = textIn(join(commonDir, 'config')) ?? '';
  if (/^\s*bare\s*=\s*true\s*$/m.test(settings)) return [];
  // A submodule's settings say where it is checked out.
  const set = basename(commonDir) === '.git' ? undefined : /^\s*worktree\s*=\s*(.+)$/m.exec(settings)?.[1];
  return [resolve(commonDir, set ?? '..')];
}

/** Git makes a worktree in several steps, and two changes this close can have one timestamp. */
const SETTLED_MS = 2000;
/** By common directory. Every checkout's read asks for the list, so reading it each time would cost their square. */
const listed = new Map<string, { worktrees: Worktree[]; stamp: string }>();

/** Changes when a worktree is added, removed, moved or deleted by hand. */
function stampOf(entries: string, worktrees: Worktree[]): string {
  const linked = worktrees.filter(({ name }) => name !== MAIN_WORKTREE).map(({ top }) => join(top, '.git'));
  return [entries, ...linked].map((path) => unlessItFails(() => statOf(path)?.ctimeMs)).join();
}

/** The worktrees that are on disk, the main one first. Git keeps the entry of one that was deleted by hand. */
export function worktreesOf(commonDir: string): Worktree[] {
  const entries = join(commonDir, 'worktrees');
  const known = listed.get(commonDir);
  if (known && known.stamp === stampOf(entries, known.worktrees)) return known.worktrees;
  listed.delete(commonDir);
  const names = (unlessItFails(() => namesIn(entries)) ?? []).sort();
  const linked = names.flatMap((name) => {
    const dotGit = textIn(join(entries, name, 'gitdir'));
    return dotGit === undefined ? [] : dirname(resolve(entries, name, dotGit));
  });
  const worktrees = [...new Set([...mainTopOf(commonDir), ...linked])]
    .flatMap((top) => worktreeAt(top) ?? [])
    .filter((worktree) => worktree.commonDir === commonDir);
  const stamp = stampOf(entries, worktrees);
  const isWhole = names.length > 0 && names.every((name) => worktrees.some((each) => each.name === name));
  const now = diskTime(unlessItFails(() => statOf(entries))?.dev);
  if (isWhole && stamp.split(',').every((time) => now - Number(time) > SETTLED_MS))
    listed.set(commonDir, { worktrees, stamp });
  return worktrees;
}

/** Git gives a removed worktree's name to the next one, so this adds when it was made: git writes that file once. */
export function worktreeId({ name, gitDir }: Worktree): string {
  return name === MAIN_WORKTREE
    ? name
    : `${name}@${statSync(join(gitDir, 'commondir'), { throwIfNoEntry: false })?.mtimeMs}`;
}

/** Undefined on a detached head, and with reftable, where HEAD names no real branch. */
export function branchIn(gitDir: string): string | undefined {
  return /^ref: refs\/heads\/([^.].*)$/.exec(textIn(join(gitDir, 'HEAD')) ?? '')?.[1];
}

/** The folders of the submodules that are checked out in a worktree, and of theirs. */
export function submodulesIn(top: string): string[] {
  const paths = [...(textIn(join(top, '.gitmodules')) ?? '').matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gim)];
  return paths.flatMap(([, path = '']) => {
    const below = projectPath(top, path);
    const folder = below && resolve(top, below);
    // A cloned project can name a link that leads to another repository.
    const isOwn = folder && unlessItFails(() => realpathSync(folder) === resolve(realpathSync(top), below));
    return isOwn && worktreeAt(folder) ? [folder, ...submodulesIn(folder)] : [];
  });
}
