// From a decision to the commit that added it.
import { posix } from 'node:path';
import type { Packet } from '../core/packet';
import { DECISIONS } from '../store/layout';
import { git, gitLine, splitAtNul } from '../util/git';
import { plural } from '../util/text';
import { fileStatuses, isNewFile } from './branch';

/** With `-c`, a merge lists only the files that differ from all its parents, each with one letter a parent. */
export const DIFF_TREE = ['diff-tree', '-r', '-z', '-c', '--root', '--no-renames', '--name-status'];

export interface Commit {
  hash: string;
  subject: string;
}

interface CommittedFile {
  /** Relative to the project. It starts with `../` elsewhere in the repository. */
  path: string;
  deleted: boolean;
  added: boolean;
}

/** What else a commit did in `.paqad/decisions`. */
interface OtherRecords {
  addedDecisions: number;
  /** Those, and any other file but the decision's own open copy. */
  files: number;
}

export type Origin =
  | { state: 'committed'; commit: Commit; author: string; at: string; files: CommittedFile[]; records: OtherRecords }
  | { state: 'uncommitted' | 'ignored' | 'beyond-clone' };

/** Where a shallow clone's history is cut off. Such a commit seems to add every file. */
export async function cutOffCommits(root: string): Promise<string[]> {
  if ((await gitLine(root, ['rev-parse', '--is-shallow-repository'])) !== 'true') return [];
  return (await git(root, ['rev-list', '--max-parents=0', 'HEAD', '--'])).split('\n');
}

async function filesChangedBy(root: string, hash: string): Promise<CommittedFile[]> {
  const prefix = await gitLine(root, ['rev-parse', '--show-prefix']);
  const top = (await gitLine(root, ['rev-parse', '--show-cdup'])) || '.';
  // From a subfolder, diff-tree would list that folder alone.
  const fields = splitAtNul(await git(root, ['-C', top, ...DIFF_TREE, '--no-commit-id', hash, '--']));
  return fields.flatMap((path, at) => {
    if (at % 2 === 0) return [];
    const status = fields[at - 1] ?? '';
    return { path: posix.relative(`/${prefix}`, `/${path}`), deleted: /^D+$/.test(status), added: /^A+$/.test(status) };
  });
}

function isInStore({ path }: CommittedFile): boolean {
  return path.startsWith(`${DECISIONS}/`);
}

function otherRecords(changed: CommittedFile[], file: string): OtherRecords {
  const others = changed.filter((each) => isInStore(each) && posix.basename(each.path) !== posix.basename(file));
  const isDecision = ({ path }: CommittedFile): boolean =>
    path.startsWith(`${DECISIONS}/resolved/`) && path.endsWith('.json');
  return { addedDecisions: others.filter((each) => each.added && isDecision(each)).length, files: others.length };
}

/** The commit that added a decision, with that commit's other files. */
export async function originOf(root: string, { file }: Packet): Promise<Origin> {
  const path = `${DECISIONS}/${file}`;
  const [status] = await fileStatuses(root, [path]);
  if (status?.code === '!!') return { state: 'ignored' };
  if (status && isNewFile(status)) return { state: 'uncommitted' };
  // The user's settings for `git log` must not change what is printed.
  const log = ['-c', 'log.follow=false', 'log', '--no-show-signature', '--encoding=UTF-8', '--root', '--no-renames'];
  const format = '--format=%H%x00%an%x00%aI%x00%s%x00';
  const latest = (...filter: string[]): Promise<string> => git(root, [...log, '-1', ...filter, format, '--', path]);
  // A file that a merge itself added passes no diff filter.
  const [hash, author = '', at = '', subject = ''] = splitAtNul((await latest('--diff-filter=A')) || (await latest()));
  if (!hash) return { state: 'uncommitted' };
  if ((await cutOffCommits(root)).includes(hash)) return { state: 'beyond-clone' };
  const changed = await filesChangedBy(root, hash);
  const files = changed.filter((each) => !isInStore(each));
  return { state: 'committed', commit: { hash, subject }, author, at, files, records: otherRecords(changed, file) };
}

/** What a list of a commit's files leaves unsaid. */
export function remarkOn({ files, records }: Extract<Origin, { state: 'committed' }>): string | undefined {
  const added = records.addedDecisions > 0 && `It also added ${plural(records.addedDecisions, 'other decision')}`;
  if (files.length > 0) return added ? `${added}.` : undefined;
  if (records.files === 0) return 'It changed no other files.';
  return `${added ? `${added}, and` : 'It'} changed nothing outside ${DECISIONS}.`;
}
