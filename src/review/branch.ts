// Where a branch left its base, which files it touches, and which decisions are not committed yet.
import { CLOSED_FOLDERS, type Packet } from '../core/packet';
import { DECISIONS, isAmongDecisions } from '../store/layout';
import { invalid } from '../util/errors';
import { commitNamed, git, gitLine, splitAtNul } from '../util/git';
import { quote } from '../util/text';

export const CLOSED_PATHS = CLOSED_FOLDERS.map((folder) => `${DECISIONS}/${folder}`);
/** The commit that git is in the middle of taking in. */
export const INCOMING_HEADS = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD'];
const USUAL_BASES = ['main', 'master', 'trunk', 'develop'];

export type Selection = (packet: Packet) => boolean;

export interface FileStatus {
  /** The path below `.paqad/decisions`. */
  file: string;
  /** The two letters of `git status --porcelain`: the index, then the working tree. */
  code: string;
}

export interface StoredFile {
  /** The path below `.paqad/decisions`. */
  file: string;
  blob: string;
}

export interface Branch {
  atBase: StoredFile[];
  /** Empty where the fork is not known. */
  atFork: StoredFile[];
  /** The answers that the base has gained since. */
  ahead: StoredFile[];
  /** The commit at which it left the base, or else the base. */
  start: string;
  isRough: boolean;
}

/** Git prints paths from the top of the repository, which may be above the project. */
export function belowDecisions(path: string): string {
  return path.slice(path.lastIndexOf(`${DECISIONS}/`) + DECISIONS.length + 1);
}

/** The files in these folders that differ from the last commit, ignored ones included. */
export async function fileStatuses(root: string, paths: string[]): Promise<FileStatus[]> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored'];
  return splitAtNul(await git(root, ['status', ...flags, '--', ...paths])).map((entry) => ({
    code: entry.slice(0, 2),
    file: belowDecisions(entry),
  }));
}

export async function uncommitted(root: string): Promise<Selection> {
  const files = new Set((await fileStatuses(root, CLOSED_PATHS)).map(({ file }) => file));
  return ({ file }) => files.has(file);
}

export function isNewFile({ code }: FileStatus): boolean {
  return /^(\?\?|A[ MT]| A)$/.test(code);
}

/** The decisions that the next commit can add: not an old one that was edited, one that git ignores, or one that a merge brings. */
export async function neverCommitted(root: string): Promise<Selection> {
  const files = new Set((await fileStatuses(root, CLOSED_PATHS)).filter(isNewFile).map(({ file }) => file));
  for (const name of files.size > 0 ? INCOMING_HEADS : []) {
    const commit = await commitNamed(root, name);
    for (const { file } of commit ? await closedIn(root, commit) : []) files.delete(file);
  }
  return ({ file }) => files.has(file);
}

/** The branch that a pull request would most likely go to. Undefined before the first commit. */
export async function defaultBase(root: string): Promise<string | undefined> {
  const remoteDefault = await gitLine(root, ['symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD']);
  const usual = USUAL_BASES.flatMap((name) => [`origin/${name}`, name]);
  for (const name of [remoteDefault ?? '', ...usual]) if (await commitNamed(root, name)) return name;
  if (!(await commitNamed(root, 'HEAD'))) return undefined;
  throw invalid(
    `There is no branch named ${USUAL_BASES.join(', ')} to compare with. Name one in the setting decisionPanel.git.baseBranch.`,
  );
}

/** The packets in a listing of git's. `pattern` finds an entry's blob and path. */
export function storedFiles(listing: string, pattern: RegExp): StoredFile[] {
  return splitAtNul(listing).flatMap((entry) => {
    const [, blob, path = ''] = pattern.exec(entry) ?? [];
    const file = belowDecisions(path);
    return blob && /^\w+\/[^./][^/]*\.json$/i.test(file) ? { file, blob } : [];
  });
}

async function closedIn(root: string, commit: string): Promise<StoredFile[]> {
  return storedFiles(await git(root, ['ls-tree', '-r', '-z', commit, '--', ...CLOSED_PATHS]), /^\d+ blob (\w+)\t(.*)/s);
}

export async function branchSince(root: string, ref: string): Promise<Branch> {
  // A checkout in CI often has origin/main and no main.
  const base =
    (await commitNamed(root, ref)) ?? (/^\w[\w./-]*$/.test(ref) ? await commitNamed(root, `origin/${ref}`) : undefined);
  if (!base) throw invalid(`${quote(ref)} is not a branch, tag or commit here. In a shallow clone, fetch it first.`);
  const head = await commitNamed(root, 'HEAD');
  // A shallow clone may not reach back to the fork.
  const fork = head && (await gitLine(root, ['merge-base', base, head]));
  const atBase = await closedIn(root, base);
  const atFork = fork === base ? atBase : fork ? await closedIn(root, fork) : [];
  const shared = new Set(atFork.map(({ file }) => file));
  return {
    atBase,
    atFork,
    ahead: atBase.filter(({ file }) => file.startsWith('resolved/') && !shared.has(file)),
    start: fork ?? base,
    isRough: !fork,
  };
}

/** The project's files that a branch adds, edits or deletes, committed or not. A renamed one is there under both names. */
export async function touchedBy(root: string, { start }: Branch): Promise<string[]> {
  const diff = ['diff', '--name-only', '-z', '--no-renames', '--relative', '--no-ext-diff'];
  const head = await commitNamed(root, 'HEAD');
  const listings = await Promise.all([
    git(root, [...diff, '--cached', start, '--']),
    git(root, [...diff, '--']),
    head ? git(root, [...diff, start, head, '--']) : '',
    git(root, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  // A folder is another repository, or a nested worktree.
  const isWork = (path: string): boolean => !path.endsWith('/') && !isAmongDecisions(path);
  return [...new Set(splitAtNul(listings.join('')))].filter(isWork).sort();
}
