import { execFile } from 'node:child_process';

const FRESH_MS = 60_000;
const known = new Map<string, { name: Promise<string | undefined>; at: number }>();

function askGit(root: string): Promise<string | undefined> {
  return new Promise((resolve: (name: string | undefined) => void): void => {
    // Windows would otherwise run a git.exe that a cloned project has in its own folder.
    const env = { ...process.env, NoDefaultCurrentDirectoryInExePath: '1' };
    execFile(
      'git',
      ['-C', root, 'config', 'user.name'],
      { env, timeout: 3000, windowsHide: true },
      (error: Error | null, output: string): void => resolve(error ? undefined : output.trim() || undefined),
    );
  });
}

/** Git's `user.name` for a project, if there is git and a name. */
export function userName(root: string): Promise<string | undefined> {
  let entry = known.get(root);
  if (!entry || Date.now() - entry.at > FRESH_MS) known.set(root, (entry = { name: askGit(root), at: Date.now() }));
  return entry.name;
}
