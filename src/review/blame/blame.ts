// From a place in the project to the commits that wrote it, and the decisions that those added.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { DECISIONS, isAmongDecisions } from '../../store/layout';
import { realPathOf, statOf } from '../../util/fs';
import { commitNamed, git, gitLine, splitAtNul } from '../../util/git';
import { contains } from '../../util/paths';
import { belowDecisions } from '../branch';
import { cutOffCommits, DIFF_TREE, type Commit } from '../commits';
import { WITH_GLOBS, type Excerpt, type Run } from './gitOutput';
import { withSnapshot } from './snapshot';
import { ignoredCommits, trace, type Traced } from './trace';

const MOST_FILES = 200;

export interface Place {
  /** A file or a folder, relative to the project. */
  file: string;
  /** The first and last line, from 1. Without them, all. */
  lines?: [number, number];
  /** By absolute path, the texts that an editor has not saved. Lines may have been cut from any of them. */
  unsaved?: Map<string, string>;
}

export interface Blame {
  /** By the file of each decision, the commit that added it and wrote some of the place. */
  commits: Map<string, Commit>;
  /** Whether some of the place is new since the last commit. */
  uncommitted: boolean;
  /** Why there may be more. */
  gap?: string;
}

function below(top: string, path: string): string {
  return relative(top, realPathOf(path)).replaceAll(sep, '/') || '.';
}

/** A blank line stands for the nearest one above it that is not, or else below. */
function numbersIn(text: string, [first, last]: [number, number]): Set<number> {
  const filled = text.split('\n').flatMap((line, at) => (/\S/.test(line) ? at + 1 : []));
  const within = filled.filter((number) => number >= first && number <= last);
  const nearest = filled.findLast((number) => number < first) ?? filled[0];
  return new Set(within.length > 0 || nearest === undefined ? within : [nearest]);
}

async function filesAt(top: string, path: string): Promise<string[]> {
  const listed = await git(top, ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', path]);
  return [...new Set(splitAtNul(listed))].filter((file) => file === path || !isAmongDecisions(file));
}

async function tracePlace(
  top: string,
  path: string,
  files: string[],
  place: Place,
): Promise<Traced & { uncommitted: boolean }> {
  const head = await commitNamed(top, 'HEAD');
  if (!head) return { commits: new Set(), whole: true, uncommitted: true };
  const texts = [...(place.unsaved ?? [])].map(([file, text]): [string, string] => [below(top, file), text]);
  // An editor may also have a commit message open, or a file from elsewhere.
  const unsaved = new Map(texts.filter(([file]) => !isAbsolute(file) && !/(^|\/)\.(\.|git)\//.test(file)));
  const numbers = place.lines && numbersIn(unsaved.get(path) ?? (await readFile(join(top, path), 'utf8')), place.lines);
  const ignored = await ignoredCommits(top);
  const from = (run: Run, commit: string): Promise<Traced> => {
    const excerpts = files.map<Excerpt>((file) => ({ commit, file, numbers }));
    return trace(run, numbers?.size === 0 ? [] : excerpts, ignored);
  };
  const changes = await git(top, ['status', '--porcelain', '--no-renames', '--untracked-files=all', '--', path]);
  if (!changes && !files.some((file) => unsaved.has(file)))
    return {
      ...(await from((args, input, variables) => git(top, args, input, { variables }), head)),
      uncommitted: false,
    };
  return withSnapshot(
    { top, head, files: files.filter((file) => existsSync(join(top, file))), unsaved },
    async (run, commit) => {
      const traced = await from(run, commit);
      return { ...traced, uncommitted: traced.commits.delete(commit) };
    },
  );
}

/** The project may have been in another folder then. Moving it there added no decision. */
async function decisionsAddedBy(top: string, prefix: string, hashes: string[]): Promise<Map<string, string>> {
  const args = [...DIFF_TREE, '--stdin', '--', `:(glob)**/${DECISIONS}/resolved/*`];
  const output = await git(top, args, hashes.map((hash) => `${hash}\n`).join(''), { variables: WITH_GLOBS });
  const fields = splitAtNul(output);
  const [added, removed] = [[] as [string, string][], new Set<string>()];
  for (let at = 0, hash = ''; at < fields.length;) {
    const field = fields[at++] ?? '';
    if (/^[0-9a-f]{40,64}$/.test(field)) {
      hash = field;
      continue;
    }
    const path = fields[at++] ?? '';
    const isOurs =
      path.startsWith(`${prefix}${DECISIONS}/`) || !existsSync(join(top, path.split(DECISIONS)[0] ?? '', DECISIONS));
    if (isOurs && /^A+$/.test(field)) added.push([belowDecisions(path), hash]);
    if (/^D+$/.test(field)) removed.add(hash + belowDecisions(path));
  }
  return new Map(added.filter(([file, hash]) => !removed.has(hash + file)));
}

async function described(top: string, hashes: Iterable<string>): Promise<Map<string, Commit>> {
  const input = [...new Set(hashes)].map((hash) => `${hash}\n`).join('');
  const output =
    input && (await git(top, ['rev-list', '--no-walk', '--encoding=UTF-8', '--pretty=oneline', '--stdin'], input));
  return new Map(
    [...output.matchAll(/^(\w+) ?(.*)/gm)].map(([, hash = '', subject = '']) => [hash, { hash, subject }]),
  );
}

export async function blame(root: string, place: Place): Promise<Blame> {
  const top = realPathOf((await gitLine(root, ['rev-parse', '--show-toplevel'])) ?? root);
  const path = below(top, join(root, place.file));
  const listed = contains(top, join(top, path)) ? await filesAt(top, path) : [];
  const isThere = (file: string): boolean => statOf(join(top, file))?.isFile() ?? false;
  const files = listed.slice(0, MOST_FILES).filter(isThere);
  if (files.length === 0)
    return { commits: new Map(), uncommitted: false, gap: 'This repository has no history of it.' };

  const [traced, cutOff] = await Promise.all([tracePlace(top, path, files, place), cutOffCommits(top)]);
  const known = [...traced.commits].filter((hash) => !cutOff.includes(hash));
  const added = await decisionsAddedBy(top, (await gitLine(root, ['rev-parse', '--show-prefix'])) ?? '', known);
  const commits = await described(top, added.values());
  const gaps = [
    known.length < traced.commits.size && 'The history of this shallow clone does not reach back far enough.',
    listed.length > MOST_FILES && `Only the first ${MOST_FILES} of its ${listed.length} files were traced.`,
    !traced.whole && 'Tracing all its lines took too long. Ask about fewer.',
  ];
  return {
    commits: new Map([...added].map(([file, hash]) => [file, commits.get(hash) ?? { hash, subject: '' }])),
    uncommitted: traced.uncommitted,
    gap: gaps.filter(Boolean).join(' ') || undefined,
  };
}
