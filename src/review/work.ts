// The work that a sign-off is about.
import type { Packet } from '../core/packet';
import type { Files } from '../store/files';
import { homeOf } from '../store/homes';
import { findKept } from '../store/kept/copies';
import { defineTasks } from '../store/tasks/copies';
import { CodedError, invalid } from '../util/errors';
import { commitNamed, git, GitError, gitLine, NO_REPOSITORY } from '../util/git';
import { branchIn, MAIN_WORKTREE, worktreeId } from '../util/gitLayout';
import { quote } from '../util/text';
import { defaultBase } from './branch';
import { changedFiles, type ChangedFile } from './changedFiles';

export interface Work {
  top: string;
  files: ChangedFile[];
  /** What is compared, for a title. */
  scope: string;
  /** What to tell the user if there are no files. */
  whyEmpty: string;
}

interface Base {
  name: string;
  commit: string;
}

/** A branch here and at origin. Either can be ahead, and the work left from the later one. */
async function bothEnds(top: string, name: string): Promise<Base[]> {
  const local = name.replace(/^origin\//, '');
  const commits = [await commitNamed(top, local), await commitNamed(top, `origin/${local}`)];
  return commits.flatMap((commit) => (commit ? { name: local, commit } : []));
}

async function usualBases(top: string, setting: string | undefined): Promise<Base[]> {
  const name =
    setting ??
    (await defaultBase(top).catch((error: unknown) => {
      if (!(error instanceof CodedError)) throw error;
      return undefined;
    }));
  const bases = name === undefined ? [] : await bothEnds(top, name);
  if (setting && bases.length === 0)
    throw invalid(`${quote(setting)}, from the setting decisionPanel.git.baseBranch, is not a branch here.`);
  return bases;
}

async function emptyTree(top: string): Promise<string> {
  return (await git(top, ['hash-object', '-t', 'tree', '--stdin'])).trim();
}

/** On the base branch nothing marks where the work began, but for the time. */
async function workOnBase(
  top: string,
  tip: string | undefined,
  isCheckedOut: boolean,
  since: string = '',
): Promise<Work> {
  const uncommitted = isCheckedOut ? await changedFiles(top, tip ?? (await emptyTree(top))) : [];
  const seconds = Math.floor(Date.parse(since) / 1000);
  if (uncommitted.length > 0 || !tip || !(seconds > 0))
    return { top, files: uncommitted, scope: 'uncommitted', whyEmpty: 'There is no uncommitted work to show.' };
  const start = (await git(top, ['rev-list', '-1', '--first-parent', `--min-age=${seconds}`, tip, '--'])).trim();
  return {
    top,
    files: await changedFiles(top, start || (await emptyTree(top)), tip),
    scope: 'since the task was added',
    whyEmpty: 'There are no changes to show: no file has changed since the task was added.',
  };
}

/** `files` may be those of any checkout. `baseSetting` is the user's choice of a branch to compare with. */
export async function workOf(files: Files, packet: Packet, baseSetting?: string): Promise<Work> {
  const { place } = homeOf(files, packet);
  if (!place) throw new GitError(NO_REPOSITORY);
  const { top, gitDir, commonDir } = place.checkout;
  const home = worktreeId(place.checkout);
  const askedIn = findKept(files, packet.id)?.checkout ?? home;
  const current = branchIn(gitDir);
  const branch = packet.branch ?? (askedIn === home ? current : undefined);
  const isCheckedOut = askedIn === home && branch === current;
  const tip = await commitNamed(top, isCheckedOut ? 'HEAD' : `refs/heads/${branch ?? ''}`);
  if (!tip && !isCheckedOut) {
    const gone = branch
      ? `the branch ${quote(branch)} is not here any more`
      : 'its worktree was removed, and had no branch';
    return { top, files: [], scope: '', whyEmpty: `There are no changes to show: ${gone}.` };
  }

  const usual = await usualBases(top, baseSetting);
  // A worktree starts from what the main checkout has. Without a usual base, that is also the best guess.
  const mainBranch =
    (askedIn !== MAIN_WORKTREE && !baseSetting) || usual.length === 0 ? branchIn(commonDir) : undefined;
  const bases = [...(mainBranch && mainBranch !== branch ? await bothEnds(top, mainBranch) : []), ...usual];
  const [base] = bases;
  if (!tip || !base || usual.some((each) => each.name === branch)) {
    const task = packet.task === undefined ? undefined : defineTasks(files, packet.task).tasks[0];
    return workOnBase(top, tip, isCheckedOut, task?.createdAt);
  }
  const fork = await gitLine(top, ['merge-base', tip, ...bases.map(({ commit }) => commit)]);
  if (!fork)
    throw invalid(`This work has no commit in common with ${quote(base.name)}. In a shallow clone, fetch more.`);
  return {
    top,
    files: await changedFiles(top, fork, isCheckedOut ? undefined : tip),
    scope: [branch, !isCheckedOut && 'as committed'].filter(Boolean).join(', '),
    whyEmpty: `There are no changes to show: ${branch ? quote(branch) : 'this checkout'} has ${isCheckedOut ? 'none' : 'none committed'}, or they have been merged.`,
  };
}
