import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { worktreeAround, worktreeHolding } from '../util/gitLayout';

/** Below git's common directory. */
export const SHARED_FOLDER = 'decision-panel';

/** The nearest folder upwards that has `.paqad` or `.git`, else the folder itself. */
export function findProjectRoot(start: string): string {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.paqad')) || existsSync(join(folder, '.git'))) return folder;
    if (dirname(folder) === folder) return resolve(start);
  }
}

/** The same project in the worktree that an agent has moved to. It stays `root` wherever else the agent goes. */
export function followedRoot(root: string, folder: string): string {
  const began = worktreeAround(root);
  const entered = began && existsSync(folder) ? worktreeHolding(began.commonDir, folder) : undefined;
  return began && entered && entered.name !== began.name ? join(entered.top, relative(began.top, root)) : root;
}

/** Whether the project's repository has a shared store, without the cost of opening it. */
export function mayHaveSharedStore(root: string): boolean {
  const commonDir = worktreeAround(root)?.commonDir;
  return commonDir !== undefined && readdirSync(commonDir).some((name) => name.startsWith(SHARED_FOLDER));
}
