// What git knows of files and folders that have been renamed. Paths are relative to the project.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFor, saveCache } from '../store/cache';
import type { Move } from '../util/formerNames';
import { statOf, unlessItFails } from '../util/fs';
import { git, gitLine, splitAtNul } from '../util/git';
import { worktreeAround, type Worktree } from '../util/gitLayout';
import { MIB } from '../util/sizes';
import { withSnapshot } from './blame/snapshot';

const MOST_COMMITS = 10_000;
const COMMITS_AT_ONCE = 500;
/** A first look at a long history stops here, and the next one goes on. */
const PATIENCE_MS = 2000;
const TIMEOUT_MS = 4000;
/** More than this is a build's output, which somebody forgot to ignore. */
const MOST_UNTRACKED = 2000;
const NAMES_ONLY = ['-z', '--name-status', '--no-ext-diff', '--no-textconv'];

interface Rename extends Move {
  to: string;
  commit?: string;
}

/** By commit, from the top of the repository. */
type ByCommit = Record<string, [from: string, to: string][]>;

function changesIn(output: string): { commit: string; status: string; from: string; to: string }[] {
  const fields = splitAtNul(output);
  const changes = [];
  for (let at = 0, commit = ''; at < fields.length;) {
    const status = fields[at++] ?? '';
    if (/^[0-9a-f]{40,64}$/.test(status)) commit = status;
    else
      changes.push({ commit, status, from: fields[at++] ?? '', to: /^[RC]/.test(status) ? (fields[at++] ?? '') : '' });
  }
  return changes;
}

/** A partial clone may lack the contents, and can then still tell a file that moved unchanged. */
function renamesBy(top: string, commits: string[]): Promise<string> {
  const ask = (likeness: string): Promise<string> =>
    git(top, ['diff-tree', '--stdin', '-r', likeness, '--diff-filter=R', ...NAMES_ONLY], `${commits.join('\n')}\n`, {
      timeout: TIMEOUT_MS,
    });
  return ask('-M').catch(() => ask('-M100%'));
}

/** A commit never changes, so what a long history has cost to compare is kept for all worktrees. */
async function committedRenames({ top, commonDir }: Worktree): Promise<Rename[]> {
  const listed = await git(top, [
    'rev-list',
    '--timestamp',
    '--no-merges',
    `--max-count=${MOST_COMMITS}`,
    'HEAD',
    '--',
  ]);
  const times = new Map(listed.match(/.+/g)?.map((line) => line.split(' ').reverse() as [string, string]));
  const file = join(cacheFor(commonDir), 'renames.json');
  const known = { ...unlessItFails(() => JSON.parse(readFileSync(file, 'utf8')) as ByCommit) };
  const unknown = [...times.keys()].filter((commit) => !Array.isArray(known[commit]));
  const started = performance.now();
  for (let at = 0; at < unknown.length && performance.now() - started < PATIENCE_MS; at += COMMITS_AT_ONCE) {
    const commits = unknown.slice(at, at + COMMITS_AT_ONCE);
    const changes = changesIn(await renamesBy(top, commits).catch(() => ''));
    for (const commit of commits) known[commit] = [];
    for (const { commit, from, to } of changes) known[commit]?.push([from, to]);
  }
  if (unknown.length > COMMITS_AT_ONCE / 10) unlessItFails(() => saveCache(file, JSON.stringify(known)));
  return [...times].flatMap(([commit, time]) =>
    // Git's times are whole seconds, and a decision made within that second came first.
    (known[commit] ?? []).map(([from, to]) => ({
      from,
      to,
      commit,
      at: new Date(Number(time) * 1000 + 999).toISOString(),
    })),
  );
}

/** Git compares only the files that it has been given. */
async function diffWithUntracked({ top }: Worktree): Promise<string> {
  const untracked = splitAtNul(await git(top, ['ls-files', '-z', '--others', '--exclude-standard']));
  if (untracked.length > MOST_UNTRACKED) return '';
  const files = untracked.filter((path) => !path.endsWith('/') && (statOf(join(top, path))?.size ?? Infinity) < MIB);
  if (files.length === 0) return '';
  return withSnapshot({ top, head: 'HEAD', files, unsaved: new Map() }, (run, commit) =>
    run(['diff-tree', '-r', '-M', ...NAMES_ONLY, 'HEAD', commit]),
  );
}

/** Those that are staged, and those by a plain move. */
async function renamesSinceCommit(worktree: Worktree): Promise<Rename[]> {
  const diff = async (...flags: string[]): Promise<string> =>
    // Otherwise it would lock the index against the agent's own git.
    git(
      worktree.top,
      ['-c', 'diff.autoRefreshIndex=false', 'diff', '-M', '--diff-filter=DR', ...NAMES_ONLY, ...flags, 'HEAD', '--'],
      '',
      {
        timeout: TIMEOUT_MS,
      },
    );
  // A file that was rewritten after `git mv` is like its old self only in the index.
  const changes = changesIn((await Promise.all([diff('--cached'), diff()])).join(''));
  if (changes.some(({ status }) => status === 'D'))
    changes.push(...changesIn(await diffWithUntracked(worktree).catch(() => '')));
  return changes.flatMap(({ status, from, to }) => (status.startsWith('R') ? { from, to } : []));
}

async function inProject(root: string, find: (worktree: Worktree) => Promise<Rename[]>): Promise<Rename[]> {
  const worktree = worktreeAround(root);
  if (!worktree) return [];
  const prefix = worktree.top === root ? '' : ((await gitLine(root, ['rev-parse', '--show-prefix'])) ?? '');
  const below = (path: string): string => path.slice(prefix.length).normalize();
  return (await find(worktree))
    .filter(({ from, to }) => from.startsWith(prefix) && to.startsWith(prefix) && !to.includes('.paqad/'))
    .map((rename) => ({ ...rename, from: below(rename.from), to: below(rename.to) }));
}

/** The folders that still have a file which git would keep. A move leaves empty folders and ignored files behind. */
async function inUse(root: string, folders: string[]): Promise<string[]> {
  const present = folders.filter((folder) => existsSync(join(root, folder)));
  if (present.length === 0) return [];
  const listed = await git(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...present]);
  const files = splitAtNul(listed).map((file) => file.normalize());
  return present.filter((folder) => files.some((file) => file.startsWith(`${folder}/`) && statOf(join(root, file))));
}

/** Git knows files alone. A folder has moved if all that left it went to one new folder, and nothing stayed. */
async function folderRenames(root: string, renames: Rename[]): Promise<Rename[]> {
  const targets = new Map<string, Rename | undefined>();
  for (const rename of renames) {
    const [old, now] = [rename.from.split('/'), rename.to.split('/')];
    while (old.length > 1 && now.length > 1 && old.pop() === now.pop()) {
      const move = { ...rename, from: old.join('/'), to: now.join('/') };
      const key = `${move.commit}\0${move.from}`;
      targets.set(key, !targets.has(key) || targets.get(key)?.to === move.to ? move : undefined);
    }
  }
  const moves = [...targets.values()].flatMap((move) => (move && !/\n/.test(move.from + move.to) ? move : []));
  if (moves.length === 0) return [];
  const questions = moves.map(({ from, to, commit }) =>
    commit ? `${commit}^:./${to}\n${commit}:./${from}\n` : `HEAD:./${to}\n`.repeat(2),
  );
  const answers = (await git(root, ['cat-file', '--batch-check'], questions.join('')).catch(() => '')).split('\n');
  const toNewFolder = moves.filter((_move, at) =>
    [answers[2 * at], answers[2 * at + 1]].every((line) => line?.endsWith(' missing')),
  );
  const uncommitted = toNewFolder.flatMap(({ from, commit }) => (commit ? [] : from));
  const stayed = await inUse(root, uncommitted).catch(() => uncommitted);
  return toNewFolder.filter(({ from, commit }) => commit !== undefined || !stayed.includes(from));
}

/** By each file and folder, what it was moved from. Empty where git cannot say. */
export async function movesIn(root: string): Promise<Map<string, Move[]>> {
  const finders = [renamesSinceCommit, committedRenames];
  const renames = (await Promise.all(finders.map((find) => inProject(root, find).catch(() => [])))).flat();
  const moves = new Map<string, Move[]>();
  for (const { from, to, at } of [...renames, ...(await folderRenames(root, renames))])
    moves.set(to, [...(moves.get(to) ?? []), { from, at }]);
  return moves;
}
