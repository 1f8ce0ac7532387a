// Reads what `git blame` and `git diff-tree` print. Paths are from the top of the repository.
import { DECISIONS } from '../../store/layout';
import { unlessItFails } from '../../util/fs';
import { paced } from '../../util/paced';

/** Runs git at the top of the repository. */
export type Run = (args: string[], input?: string, variables?: Record<string, string>) => Promise<string>;

export const WITH_GLOBS = { GIT_LITERAL_PATHSPECS: '0' };

export interface Line {
  file: string;
  /** From 1. */
  number: number;
  text: string;
}

/** A line as it was in the commit that last changed it. */
export interface BlamedLine extends Line {
  commit: string;
  /** The commit changed only its white space, which may matter. */
  isRespaced?: boolean;
}

export interface Hunk {
  removed: Line[];
  added: Line[];
}

/** Some lines of a file in a commit. Without `numbers`, all. */
export interface Excerpt {
  commit: string;
  file: string;
  numbers?: Set<number>;
  /** To pass over the commit's own changes, where git can guess what they replaced. */
  skip?: boolean;
}

function* linesOf(output: string): Generator<string> {
  for (const [line] of output.matchAll(/[^\n]+/g)) yield line;
}

/** Git quotes a name that has a quote, a backslash or a control, and may put a tab after one that has a space. */
function unquoted(printed: string): string {
  const name = printed.replace(/\t$/, '');
  return name.startsWith('"') ? (unlessItFails(() => JSON.parse(name) as string) ?? name) : name;
}

function spanOf(numbers: Set<number>): string {
  const sorted = [...numbers].sort((a, b) => a - b);
  return `${sorted[0]},${sorted.at(-1)}`;
}

/** Git itself sees through most renames, and unless `exact` through changes of white space. */
export async function blamedLines(run: Run, excerpt: Excerpt, exact: boolean = false): Promise<BlamedLine[]> {
  const { commit, file, numbers, skip } = excerpt;
  const flags = ['--porcelain', '--no-textconv', '--no-ignore-revs-file'];
  if (!exact) flags.push('-w');
  if (skip) flags.push('--ignore-rev', commit);
  if (numbers) flags.push('-L', spanOf(numbers));
  const output = await run(['-c', 'core.quotePath=false', 'blame', ...flags, commit, '--', file]);
  const found: BlamedLine[] = [];
  // A commit's file is named once, unless it has several.
  const files = new Map<string, string>();
  let [origin, then, now] = ['', '', ''];
  await paced(linesOf(output), (line) => {
    if (line.startsWith('filename ')) files.set(origin, unquoted(line.slice('filename '.length)));
    else if (/^[0-9a-f]{40,64} /.test(line)) [origin = '', then = '', now = ''] = line.split(' ');
    else if (line.startsWith('\t') && (numbers?.has(Number(now)) ?? true))
      found.push({ commit: origin, file: files.get(origin) ?? file, number: Number(then), text: line.slice(1) });
  });
  return found;
}

/** What a commit did to the files that were there before it. Nothing for a merge. */
export async function hunksOf(run: Run, commit: string): Promise<Hunk[]> {
  const flags = ['-r', '-p', '-U0', '-w', '-M', '--diff-filter=MDR', '--no-prefix', '--no-ext-diff', '--no-textconv'];
  const paths = ['.', `:(glob,exclude)**/${DECISIONS}/**`];
  const output = await run(
    ['-c', 'core.quotePath=false', 'diff-tree', ...flags, commit, '--', ...paths],
    '',
    WITH_GLOBS,
  );
  const hunks: Hunk[] = [];
  const [before, after] = [
    { file: '', number: 0 },
    { file: '', number: 0 },
  ];
  let hunk: Hunk | undefined;
  await paced(linesOf(output), (line) => {
    const start = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (start) {
      [before.number, after.number] = [Number(start[1]), Number(start[2])];
      hunks.push((hunk = { removed: [], added: [] }));
    } else if (line.startsWith('diff ')) hunk = undefined;
    else if (!hunk && line.startsWith('--- ')) before.file = unquoted(line.slice(4));
    else if (!hunk && line.startsWith('+++ ')) after.file = unquoted(line.slice(4));
    else if (line.startsWith('-'))
      hunk?.removed.push({ file: before.file, number: before.number++, text: line.slice(1) });
    else if (line.startsWith('+')) hunk?.added.push({ file: after.file, number: after.number++, text: line.slice(1) });
  });
  return hunks;
}

/** A file that a commit added. */
export async function wholeFile(run: Run, commit: string, file: string): Promise<Hunk> {
  const lines = (await run(['cat-file', 'blob', `${commit}:${file}`])).split('\n');
  return { removed: [], added: lines.map((text, at) => ({ file, number: at + 1, text })) };
}
