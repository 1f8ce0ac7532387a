import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { worktreeAround } from '../util/gitLayout';
import { plural } from '../util/text';
import { sparseFiles } from './inGit';

/** What to say if a sparse checkout keeps decisions off the disk. Git is run only in one that is, or was, sparse. */
export async function sparseGap(root: string, useGit: boolean): Promise<string | undefined> {
  const worktree = useGit ? worktreeAround(root) : undefined;
  if (!worktree || !existsSync(join(worktree.gitDir, 'info', 'sparse-checkout'))) return undefined;
  const { length } = await sparseFiles(root).catch(() => []);
  if (length === 0) return undefined;
  return `This sparse checkout leaves out ${plural(length, 'decision')}. Add .paqad with git sparse-checkout add.`;
}
