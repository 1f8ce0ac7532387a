// From a decision to the commit that added it, and from a line of code back to decisions.
import { posix } from 'node:path';
import type { Packet } from '../core/packet';
import { DECISIONS } from '../store/layout';
import { git, gitLine, splitAtNul } from '../util/git';
import { belowDecisions, CLOSED_PATHS, fileStatuses } from './branch';

/** With `-c`, a merge lists only the files that differ from all its parents, each with one letter a parent. */
const DIFF_TREE = ['diff-tree', '-r', '-z', '-c', '--root', '--no-renames', '--name-status'];

export interface Commit {
  hash: string;
  subject: string;
}

export interface ChangedFile {
  /** Relative to the project. It starts with `../` elsewhere in the repository. */
  path: string;
  deleted: boolean;
}

export type Origin =
  | { state: 'committed'; commit: Commit; author: string; at: string; files: ChangedFile[] }
  | { state: 'uncommitted' | 'ignored' | 'beyond-clone' };

/** Where a shallow clone's history is cut off. Such a commit seems to add every file. */
async function cutOffCommits(root: string): Promise<string[]> {
  if ((await gitLine(root, ['rev-parse', '--is-shallow-repository'])) !== 'true') return [];
  return (await git(root, ['rev-list', '--max-parents=0', 'HEAD', '--'])).split('\n');
}

async function filesChangedBy(root: string, hash: string): Promise<ChangedFile[]> {
  const prefix = await gitLine(root, ['rev-parse', '--show-prefix']);
  const top = (await gitLine(root, ['rev-parse', '--show-cdup'])) || '.';
  // From a subfolder, diff-tree would list that folder alone.
  const fields = splitAtNul(await git(root, ['-C', top, ...DIFF_TREE, '--no-commit-id', hash, '--']));
  return fields.flatMap((path, at) =>
    at % 2 === 0 ? [] : { path: posix.relative(`/${prefix}`, `/${path}`), deleted: /^D+$/.test(fields[at - 1] ?? '') },
  );
}

/** The commit that added a decision, with that commit's other files. */
export async function originOf(root: string, { file }: Packet): Promise<Origin> {
  const path = `${DECISIONS}/${file}`;
  const [status] = await fileStatuses(root, [path]);
  if (status?.code === '!!') return { state: 'ignored' };
  if (status && /^(\?\?|A[ MT]| A)$/.test(status.code)) return { state: 'uncommitted' };
  // The user's settings for `git log` must not change what is printed.
  const log = ['-c', 'log.follow=false', 'log', '--no-show-signature', '--encoding=UTF-8', '--root', '--no-renames'];
  const format = '--format=%H%x00%an%x00%aI%x00%s%x00';
  const latest = (...filter: string[]): Promise<string> => git(root, [...log, '-1', ...filter, format, '--', path]);
  // A file that a merge itself added passes no diff filter.
  const [hash, author = '', at = '', subject = ''] = splitAtNul((await latest('--diff-filter=A')) || (await latest()));
  if (!hash) return { state: 'uncommitted' };
  if ((await cutOffCommits(root)).includes(hash)) return { state: 'beyond-clone' };
  const files = (await filesChangedBy(root, hash)).filter((changed) => !changed.path.startsWith(`${DECISIONS}/`));
  return { state: 'committed', commit: { hash, subject }, author, at, files };
}

export interface Place {
  /** Relative to the project. */
  file: string;
  /** The first and last line, from 1. Without them, the whole file. */
  lines?: [number, number];
  /** The file's text, where it has unsaved changes. */
  text?: string;
}

export interface Blame {
  /** The commits that last changed the place, each with the packet files that it added. */
  commits: (Commit & { added: string[] })[];
  /** Whether some of the place is not committed. */
  uncommitted: boolean;
  /** Whether some of it is older than a shallow clone's history. */
  beyondClone: boolean;
}

async function lastCommitsOf(root: string, { file, lines, text }: Place): Promise<Commit[]> {
  const flags = [...(lines ? ['-L', lines.join(',')] : []), ...(text === undefined ? [] : ['--contents', '-'])];
  const output = await git(root, ['blame', '--incremental', '--no-textconv', ...flags, '--', file], text);
  const commits: Commit[] = [];
  let hash = '';
  // Git gives each commit's summary once, after the first range that it blames on it.
  for (const line of output.split('\n')) {
    hash = /^([0-9a-f]{40,64}) \d+ \d+ \d+$/.exec(line)?.[1] ?? hash;
    if (line.startsWith('summary ')) commits.push({ hash, subject: line.slice('summary '.length) });
  }
  return commits;
}

async function packetsAddedBy(root: string, commits: Commit[]): Promise<Map<string, string[]>> {
  const input = commits.map(({ hash }) => `${hash}\n`).join('');
  const fields = splitAtNul(await git(root, [...DIFF_TREE, '--stdin', '--', ...CLOSED_PATHS], input));
  const added = new Map<string, string[]>();
  let files: string[] = [];
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    if (/^[0-9a-f]{40,64}$/.test(field)) added.set(field, (files = []));
    else if (/^A+$/.test(field)) files.push(belowDecisions(fields[++at] ?? ''));
    else at++;
  }
  return added;
}

export async function blame(root: string, place: Place): Promise<Blame> {
  if ((await fileStatuses(root, [place.file])).some(({ code }) => /^(\?\?|!!|A.)$/.test(code)))
    return { commits: [], uncommitted: true, beyondClone: false };
  const [last, cutOff] = await Promise.all([lastCommitsOf(root, place), cutOffCommits(root)]);
  const committed = last.filter(({ hash }) => !/^0+$/.test(hash));
  const known = committed.filter(({ hash }) => !cutOff.includes(hash));
  const added = await packetsAddedBy(root, known);
  return {
    commits: known.map((commit) => ({ ...commit, added: added.get(commit.hash) ?? [] })),
    uncommitted: committed.length < last.length,
    beyondClone: known.length < committed.length,
  };
}
