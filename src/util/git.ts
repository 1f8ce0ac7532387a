// The one place that runs git.
// Callers in the editor must check workspace trust first: a repository's config can make git run programs.
import { execFile, type ExecFileException } from 'node:child_process';
import { dirname } from 'node:path';
import { MIB } from './sizes';
import { oneLine } from './text';

const TIMEOUT_MS = 60_000;
const SHORT_TIMEOUT_MS = 3000;
const ENVIRONMENT = {
  // A file named `*` or `:(top)` is a file.
  GIT_LITERAL_PATHSPECS: '1',
  GIT_GLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  // Looking must not lock the index against the user's own git, nor make a partial clone fetch.
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  LC_ALL: 'C',
  NoDefaultCurrentDirectoryInExePath: '1',
};

export const NO_REPOSITORY = 'This project is not in a git repository.';

export class GitError extends Error {
  constructor(
    message: string,
    /** Git's exit status, if it ran to its end. */
    readonly status?: number,
  ) {
    super(message);
  }
}

function failure({ code, killed, message }: ExecFileException, stderr: string): GitError {
  if (code === 'ENOENT') return new GitError('Git is not installed, or not on the PATH.');
  if (killed) return new GitError('Git took too long, and was stopped.');
  const status = typeof code === 'number' ? code : undefined;
  if (/not a git repository/i.test(stderr)) return new GitError(NO_REPOSITORY, status);
  return new GitError(`Git failed: ${oneLine(stderr.replace(/^(fatal|error): /, '') || message, 300)}`, status);
}

interface GitOptions {
  timeout?: number;
  variables?: Record<string, string>;
}

/** What git prints. `root` is absolute. Rejects with a `GitError` that says why. */
export function git(root: string, args: string[], input: string = '', options: GitOptions = {}): Promise<string> {
  const { timeout = TIMEOUT_MS, variables } = options;
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(
      'git',
      // A repository's own settings can name a program as its file monitor.
      ['-C', root, '-c', 'core.fsmonitor=', ...args],
      {
        // Windows looks for a program in the working folder first, where a cloned project could have a git.exe.
        cwd: dirname(process.execPath),
        env: { ...process.env, ...ENVIRONMENT, ...variables },
        timeout,
        maxBuffer: 256 * MIB,
        windowsHide: true,
      },
      (error, stdout, stderr) => (error ? reject(failure(error, stderr)) : resolve(stdout)),
    );
    // Git may exit without reading. Its status then says why.
    stdin?.on('error', () => undefined).end(input);
  });
}

/** For what must go on without git, as a write does. Undefined if git prints nothing, fails, is slow or is not installed. */
export async function tryGit(root: string, args: string[]): Promise<string | undefined> {
  const output = await git(root, args, '', { timeout: SHORT_TIMEOUT_MS }).catch(() => '');
  return output.trim() || undefined;
}

/** One line of output, from a command that answers "there is none" with exit status 1. */
export async function gitLine(root: string, args: string[]): Promise<string | undefined> {
  try {
    return (await git(root, args)).replace(/\n$/, '');
  } catch (error) {
    if (error instanceof GitError && error.status === 1) return undefined;
    throw error;
  }
}

/** The fields of output that was asked for with `-z`. */
export function splitAtNul(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

/** The hash of the commit that a name stands for. From here on only the hash goes to git. */
export async function commitNamed(root: string, ref: string): Promise<string | undefined> {
  if (/^[-^]|\0|^\s*$/.test(ref)) return undefined;
  const hash = await gitLine(root, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
  return hash !== undefined && /^[0-9a-f]+$/.test(hash) ? hash : undefined;
}
