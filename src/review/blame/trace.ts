// From lines to the commits that wrote them, past those that only moved or reformatted them.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import pLimit from 'p-limit';
import { unlessItFails } from '../../util/fs';
import { gitLine } from '../../util/git';
import { groupBy } from '../../util/groupBy';
import { hunksOf, wholeFile, type BlamedLine, type Excerpt, type Line, type Run } from './gitOutput';
import { hasWords, MovedLines } from './movedLines';
import { blamedWithSpacing, respacings, type Respacing } from './spacing';

const PROCESSES = 4;
const PATIENCE_MS = 15_000;
/** Code hosts read this file with no setting. */
const USUAL_IGNORE_FILE = '.git-blame-ignore-revs';

export interface Traced {
  commits: Set<string>;
  /** False if it ran out of time. */
  whole: boolean;
}

/** Git refuses to blame at all if one of these files is missing or has a bad line. */
export async function ignoredCommits(top: string): Promise<Set<string>> {
  const named = (await gitLine(top, ['config', '--path', '--get-all', 'blame.ignoreRevsFile']))?.split('\n') ?? [];
  // An empty name takes back those before it.
  const files = [USUAL_IGNORE_FILE, ...named];
  const texts = files.slice(files.lastIndexOf('') + 1).map((file) => {
    const path = resolve(top, file);
    return unlessItFails(() => (statSync(path).isFile() ? readFileSync(path, 'utf8') : ''));
  });
  const hashes = texts.join('\n').matchAll(/^[ \t\ufeff]*([0-9a-f]{40,64})\b/gim);
  return new Set([...hashes].map(([, hash = '']) => hash.toLowerCase()));
}

function excerptsOf(lines: { file: string; number: number }[], commit: string, skip?: boolean): Excerpt[] {
  return [...groupBy(lines, ({ file }) => file)].map(([file, some]) => ({
    commit,
    file,
    numbers: new Set(some.map(({ number }) => number)),
    skip,
  }));
}

/** Of the lines that git blames on a commit, where the moved ones were before it, and the rest. */
async function sortOut(
  run: Run,
  commit: string,
  lines: BlamedLine[],
): Promise<{ moved: Excerpt[]; own: BlamedLine[] }> {
  if (lines.length === 0) return { moved: [], own: [] };
  const hunks = await hunksOf(run, commit);
  if (hunks.every(({ removed }) => removed.length === 0)) return { moved: [], own: lines };
  const movedLines = await MovedLines.among(hunks);
  const sources = new Map<string, Map<number, Line>>();
  for (const file of new Set(lines.map((line) => line.file))) {
    const edits = hunks.filter(({ added }) => added[0]?.file === file);
    sources.set(file, await movedLines.sourcesIn(edits.length > 0 ? edits : [await wholeFile(run, commit, file)]));
  }
  const sourceOf = ({ file, number }: BlamedLine): Line | undefined => sources.get(file)?.get(number);
  return {
    moved: excerptsOf(
      lines.flatMap((line) => sourceOf(line) ?? []),
      `${commit}^`,
    ),
    own: lines.filter((line) => !sourceOf(line)),
  };
}

async function respacingsIn(run: Run, commit: string, lines: BlamedLine[]): Promise<Respacing[]> {
  const respaced = lines.filter(({ isRespaced }) => isRespaced);
  const found: Respacing[][] = [];
  for (const [file, some] of groupBy(respaced, (line) => line.file)) {
    const inOrder = [...new Map(some.map((line) => [line.number, line])).values()].sort((a, b) => a.number - b.number);
    found.push(await respacings(run, commit, file, inOrder));
  }
  return found.flat();
}

async function blameAll(run: Run, excerpts: Excerpt[]): Promise<BlamedLine[]> {
  const blamed = await pLimit(PROCESSES).map(excerpts, async (excerpt) => {
    const lines = await blamedWithSpacing(run, excerpt);
    // What stays with an ignored commit has no other origin.
    return excerpt.skip ? lines.filter(({ commit }) => commit !== excerpt.commit) : lines;
  });
  return blamed.flat();
}

export async function trace(run: Run, start: Excerpt[], ignored: Set<string>): Promise<Traced> {
  const deadline = performance.now() + PATIENCE_MS;
  const traced: Traced = { commits: new Set(), whole: true };
  const follow = async ([commit, lines]: [string, BlamedLine[]]): Promise<Excerpt[]> => {
    if (performance.now() > deadline) {
      traced.whole = false;
      return [];
    }
    const isIgnored = ignored.has(commit);
    const spaced = await respacingsIn(run, commit, lines);
    const rest = [
      ...lines.filter(({ isRespaced }) => !isRespaced),
      ...spaced.flatMap(({ line, before }) => (before ? [] : line)),
    ];
    const { moved, own } = await sortOut(run, commit, rest);
    // A new string is the commit's own. A new indent may be layout or logic, so the line's earlier commit counts too.
    const earlier = spaced.flatMap(({ before, change }) =>
      before && (isIgnored || change !== 'string') ? before : [],
    );
    const next = [
      ...moved,
      ...[...groupBy(earlier, (line) => line.commit)].flatMap(([parent, some]) => excerptsOf(some, parent)),
    ];
    if (isIgnored) return [...next, ...excerptsOf(own, commit, true)];
    if (own.length > 0 || spaced.some(({ change }) => change)) traced.commits.add(commit);
    return next;
  };
  let lines = await blameAll(run, start);
  // Blank lines and brackets come and go with the layout.
  const worded = lines.filter(({ text }) => hasWords(text));
  if (worded.length > 0) lines = worded;
  while (lines.length > 0) {
    const byCommit = [...groupBy(lines, ({ commit }) => commit)];
    lines = await blameAll(run, (await pLimit(PROCESSES).map(byCommit, follow)).flat());
  }
  return traced;
}
