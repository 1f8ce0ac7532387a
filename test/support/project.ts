// Real scratch projects, and the built CLI as a real process.
import { execFileSync, spawn, type SpawnOptions } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const ROOT = resolve(__dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');

export function scratchFolder(prefix = 'decision-panel-') {
  return realpathSync.native(mkdtempSync(join(tmpdir(), prefix)));
}

/** Windows holds a process's working folder until the process has quite gone, and `maxRetries` does not wait for that. */
function removeFolder(folder: string) {
  for (let tries = 1; ; tries++) {
    try {
      return rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EBUSY' || tries === 100) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    }
  }
}

export interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
  json: any;
}

export function start(command: string, args: string[], input?: string | Buffer, options: SpawnOptions = {}) {
  const child = spawn(command, args, { ...options, stdio: 'pipe' });
  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => (stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (stderr += chunk));
  child.stdin.on('error', () => undefined).end(input);
  const exit = new Promise<Exit>((done, fail) => {
    child.on('error', fail);
    child.on('close', (code) =>
      done({
        code,
        stdout,
        stderr,
        get json() {
          return JSON.parse(stdout);
        },
      }),
    );
  });
  return Object.assign(exit, { child });
}

export class Project {
  private readonly worktrees: Project[] = [];
  private readonly children: ReturnType<typeof spawn>[] = [];
  readonly root: string;

  constructor(root = scratchFolder()) {
    this.root = resolve(root);
    mkdirSync(root, { recursive: true });
  }

  /** A path below `.paqad/decisions`. */
  path(file = '') {
    return join(this.root, '.paqad/decisions', file);
  }

  names(folder: string) {
    return existsSync(this.path(folder)) ? readdirSync(this.path(folder)).sort() : [];
  }

  packets(folder: string): any[] {
    return this.names(folder).map((name) => JSON.parse(readFileSync(this.path(`${folder}/${name}`), 'utf8')));
  }

  /** Writes a file below the project's root, as another tool would. */
  write(file: string, content: string | Buffer | object) {
    const path = join(this.root, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    );
  }

  writePacket(folder: string, packet: any) {
    this.write(`.paqad/decisions/${folder}/${packet.id ?? packet.decision_id}.json`, packet);
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.root, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  initGit() {
    this.git('init', '-q', '-b', 'main');
    this.git('config', 'user.name', 'Test User');
    this.git('config', 'user.email', 'test@example.com');
    this.git('config', 'commit.gpgsign', 'false');
    // Git for Windows turns it on for the whole system.
    this.git('config', 'core.autocrlf', 'false');
    return this;
  }

  commit(message: string) {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
  }

  /** A new worktree on a new branch, which goes when this project does. */
  worktree(branch: string, root = scratchFolder()) {
    this.git('worktree', 'add', '-q', '-b', branch, root);
    const worktree = new Project(root);
    this.worktrees.push(worktree);
    return worktree;
  }

  cli(args: string[], input?: string | Buffer, options: SpawnOptions = {}) {
    const running = start(process.execPath, [CLI, '--project-root', this.root, ...args], input, {
      cwd: this.root,
      ...options,
    });
    this.children.push(running.child);
    return running;
  }

  /** Runs an operation in another process. It returns at once unless `flags` say otherwise. */
  async call(name: string, input: unknown = {}, flags = ['--wait', '0']) {
    const { stdout, stderr, code } = await this.cli(['call', name, ...flags], JSON.stringify(input));
    // No code means that the test has ended and killed it.
    if (code !== null && stdout === '') throw new Error(stderr);
    return code === null ? undefined : JSON.parse(stdout);
  }

  remove() {
    for (const child of this.children) child.kill('SIGKILL');
    for (const worktree of this.worktrees) worktree.remove();
    removeFolder(this.root);
  }
}
