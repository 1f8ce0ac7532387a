// What is not committed, as a commit in a temporary store. It is then traced like any other, and the repository stays as it is.
import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { commitNamed, git } from '../../util/git';
import type { Run } from './gitOutput';

const SETTINGS = ['core.splitIndex=false', 'core.safecrlf=false', `core.hooksPath=${devNull}`].flatMap((setting) => [
  '-c',
  setting,
]);
const NOBODY = Object.fromEntries(
  ['AUTHOR_NAME', 'AUTHOR_EMAIL', 'COMMITTER_NAME', 'COMMITTER_EMAIL'].map((name) => [`GIT_${name}`, 'nobody']),
);

export interface Uncommitted {
  top: string;
  head: string;
  /** To hold even if they are untracked. */
  files: string[];
  /** Texts that are newer than their files. */
  unsaved: Map<string, string>;
}

async function commitWork(run: Run, { top, head, files, unsaved }: Uncommitted): Promise<string> {
  const write: Run = async (args, input) => (await run([...SETTINGS, ...args], input, NOBODY)).trim();
  await write(['add', '--update']);
  await write(['update-index', '--add', '--replace', '-z', '--stdin'], files.map((file) => `${file}\0`).join(''));
  for (const [file, text] of unsaved) {
    const blob = await write(['hash-object', '-w', '--stdin', `--path=${file}`], text);
    await write(['update-index', '--add', '--replace', '--cacheinfo', '100644', blob, file]);
  }
  const parents = [head, await commitNamed(top, 'MERGE_HEAD')].flatMap((parent) => (parent ? ['-p', parent] : []));
  return write(['commit-tree', '--no-gpg-sign', '-m', 'Work', ...parents, await write(['write-tree', '--missing-ok'])]);
}

/** The commit exists only for `run`, and only until `use` has ended. */
export async function withSnapshot<T>(work: Uncommitted, use: (run: Run, commit: string) => Promise<T>): Promise<T> {
  const { top } = work;
  const paths = await git(top, ['rev-parse', '--git-path', 'objects', '--git-path', 'index']);
  const [objects = '', index = ''] = paths.split('\n').map((path) => resolve(top, path));
  const folder = await mkdtemp(join(tmpdir(), 'decision-panel-'));
  const store = { GIT_OBJECT_DIRECTORY: join(folder, 'objects'), GIT_INDEX_FILE: join(folder, 'index') };
  const run: Run = (args, input, variables) => git(top, args, input, { variables: { ...store, ...variables } });
  try {
    await mkdir(join(folder, 'objects/info'), { recursive: true });
    await writeFile(join(folder, 'objects/info/alternates'), `${objects}\n`);
    // The index's own time tells git which files may have changed unnoticed.
    if (existsSync(index)) await cp(index, store.GIT_INDEX_FILE, { preserveTimestamps: true, dereference: true });
    return await use(run, await commitWork(run, work));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
