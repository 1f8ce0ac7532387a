// Each side's packet. The markers alone do not give it: around them git has merged in the other side's rewording or options.
import { basename } from 'node:path/posix';
import { CLOSED_FOLDERS, type Packet } from '../../core/packet';
import { readPacket } from '../../core/readPacket';
import { DECISIONS } from '../../store/layout';
import { unlessItFails } from '../../util/fs';
import { git, splitAtNul, tryGit } from '../../util/git';
import { isObject, parseJson } from '../../util/json';
import { belowDecisions, INCOMING_HEADS } from '../branch';

export type Versions = [Packet | undefined, Packet | undefined];

const INCOMING = [...INCOMING_HEADS, 'refs/stash'];

/** The file may lie in the other side's folder, so the packet's own fields say where it belongs. */
export function versionIn(text: string | undefined, file: string): Packet | undefined {
  const raw = unlessItFails(() => parseJson(text ?? ''));
  if (!isObject(raw)) return undefined;
  const status = String(raw.status).toLowerCase();
  const folders = status === 'withdrawn' ? (['withdrawn'] as const) : (['resolved', 'pending'] as const);
  return folders.map((folder) => unlessItFails(() => readPacket(raw, folder, basename(file), []))).find(Boolean);
}

async function filesInIndex(root: string, ...flags: string[]): Promise<Set<string>> {
  return new Set(splitAtNul(await git(root, ['ls-files', ...flags, '-z', '--', DECISIONS])).map(belowDecisions));
}

/** The files below `.paqad/decisions` that git's index has as unmerged. */
export function unmergedFiles(root: string): Promise<Set<string>> {
  return filesInIndex(root, '--unmerged');
}

/** Those too that `git add` has since marked as settled. Git forgets these at the next switch, reset or merge. */
export function conflictedFiles(root: string): Promise<Set<string>> {
  return filesInIndex(root, '--unmerged', '--resolve-undo');
}

async function versionAt(root: string, revision: string, file: string): Promise<Packet | undefined> {
  return versionIn(await tryGit(root, ['cat-file', 'blob', `${revision}:./${DECISIONS}/${file}`]), file);
}

export function versionsInIndex(root: string, file: string): Promise<Versions> {
  return Promise.all([versionAt(root, ':2', file), versionAt(root, ':3', file)]);
}

/** The packet with this outcome, in the first of these commits that has it. */
async function committedLike(root: string, like: Packet | undefined, commits: string[]): Promise<Packet | undefined> {
  if (!like || !CLOSED_FOLDERS.includes(like.folder)) return undefined;
  const outcome = ({ closedAt, answer }: Packet): string => JSON.stringify([closedAt, answer?.key, answer?.rationale]);
  for (const commit of commits) {
    const found = await versionAt(root, commit, like.file);
    if (found && outcome(found) === outcome(like)) return found;
  }
  return undefined;
}

/** For where the index has no clean sides: the two were moved to different folders, or the markers were committed. */
export async function versionsInCommits(root: string, file: string, [ours, theirs]: Versions): Promise<Versions> {
  const last = await tryGit(root, ['rev-list', '-1', '--parents', 'HEAD', '--', `${DECISIONS}/${file}`]);
  const parents = last?.split(' ').slice(1) ?? [];
  return [
    (await committedLike(root, ours, ['HEAD', ...parents])) ?? ours,
    (await committedLike(root, theirs, [...parents, ...INCOMING])) ?? theirs,
  ];
}

/** Whether the commit that added a change had this outcome. An uncommitted change was made over the last commit. */
export async function isMadeOver(root: string, change: Packet, outcome: Packet): Promise<boolean> {
  const log = ['log', '-1', '--format=%H', '--no-show-signature', '--no-follow', '--no-renames', '--diff-filter=A'];
  const added = await tryGit(root, [
    ...log,
    '--ignore-missing',
    '--all',
    ...INCOMING,
    '--',
    `${DECISIONS}/${change.file}`,
  ]);
  return (await committedLike(root, outcome, [added ?? 'HEAD'])) !== undefined;
}

export async function isInHead(root: string, { file }: Packet): Promise<boolean> {
  return (await versionAt(root, 'HEAD', file)) !== undefined;
}
