import { execFile } from 'node:child_process';
import { dirname } from 'node:path';

/** What git prints for a project. Undefined if it prints nothing, fails or is not installed. */
export function askGit(root: string, args: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(
      'git',
      // A repository's own settings can name a program as its file monitor.
      ['-C', root, '-c', 'core.fsmonitor=', ...args],
      // Windows looks for a program in the working folder first, where a cloned project could have a git.exe.
      { cwd: dirname(process.execPath), timeout: 3000, windowsHide: true },
      (error, output) => resolve(error ? undefined : output.trim() || undefined),
    );
  });
}
