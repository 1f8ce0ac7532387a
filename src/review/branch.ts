// Which decisions a branch adds, and which are not committed yet.
import { CLOSED_FOLDERS, type Packet } from '../core/packet';
import { DECISIONS } from '../store/layout';
import { invalid } from '../util/errors';
import { commitNamed, git, gitLine, splitAtNul } from '../util/git';
import { quote } from '../util/text';

export const CLOSED_PATHS = CLOSED_FOLDERS.map((folder) => `${DECISIONS}/${folder}`);
const USUAL_BASES = ['main', 'master', 'trunk', 'develop'];

export type Selection = (packet: Packet) => boolean;

export interface FileStatus {
  /** The path below `.paqad/decisions`. */
  file: string;
  /** The two letters of `git status --porcelain`: the index, then the working tree. */
  code: string;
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

/** The decisions that are here and that `ref` neither has nor had when this branch left it. Uncommitted ones count. */
export async function addedSince(root: string, ref: string): Promise<Selection> {
  // A checkout in CI often has origin/main and no main.
  const base =
    (await commitNamed(root, ref)) ?? (/^\w[\w./-]*$/.test(ref) ? await commitNamed(root, `origin/${ref}`) : undefined);
  if (!base) throw invalid(`${quote(ref)} is not a branch, tag or commit here. In a shallow clone, fetch it first.`);
  const head = await commitNamed(root, 'HEAD');
  // A shallow clone may not reach back to the fork.
  const fork = head && (await gitLine(root, ['merge-base', base, head]));
  const before = new Set<string>();
  for (const commit of new Set([base, fork ?? base]))
    for (const path of splitAtNul(
      await git(root, ['ls-tree', '-r', '-z', '--name-only', commit, '--', ...CLOSED_PATHS]),
    ))
      before.add(belowDecisions(path));
  return ({ file }) => !before.has(file);
}
