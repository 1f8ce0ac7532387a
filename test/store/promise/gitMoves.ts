// The git commands that agents run, on real worktrees. None may fail because of a file that the product wrote.
import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import type { Project } from '../../support/project';

export const GIT_MOVES = [
  'add',
  'commit',
  'commit',
  'stash',
  'pop',
  'pop',
  'clean',
  'clean -x',
  'reset',
  'reset back',
  'branch',
  'switch',
  'switch',
  'merge',
  'merge',
];

export class GitMoves {
  /** The branches that no worktree is on. */
  readonly left: string[] = [];
  private readonly branches = new Map<Project, string>();
  private readonly stashes: Project[] = [];
  private readonly start: string;
  private count = 0;

  constructor(
    private readonly main: Project,
    private readonly log: string[],
  ) {
    this.branches.set(main, 'main');
    this.start = main.git('rev-parse', 'HEAD');
  }

  addWorktree() {
    const branch = `b${this.count++}`;
    const project = this.main.worktree(branch);
    this.branches.set(project, branch);
    return project;
  }

  removeWorktree(project: Project) {
    this.main.git('worktree', 'remove', '--force', project.root);
    this.left.push(this.branches.get(project)!);
    this.branches.delete(project);
  }

  /** Returns whether the move did anything. */
  run(move: string, project: Project, pick: number): boolean {
    const git = (...args: string[]) => this.git(project, args);
    const commit = () => git('add', '-A') && git('commit', '-q', '--allow-empty', '-m', `Work ${this.count++}`);
    const current = this.branches.get(project)!;
    if (move === 'add') return git('add', '-A');
    if (move === 'commit') return commit();
    if (move === 'clean' || move === 'clean -x') return git('clean', move === 'clean' ? '-fdq' : '-fdxq');
    if (move === 'reset') return git('reset', '-q', '--hard');
    if (move === 'reset back')
      return project.git('rev-parse', 'HEAD') !== this.start && git('reset', '-q', '--hard', 'HEAD~');
    if (move === 'stash') {
      if (project.git('status', '--porcelain') === '') return false;
      this.stashes.unshift(project);
      return git('stash', '-uq');
    }
    if (move === 'pop') {
      // The stash is the repository's, so an agent can pop another's.
      const index = pick % 4 === 0 ? 0 : this.stashes.indexOf(project);
      if (!this.stashes[index] || !this.fits(project, `stash@{${index}}`)) return false;
      const popped = git('stash', 'pop', '-q', `stash@{${index}}`);
      if (!popped) git('stash', 'drop', '-q', `stash@{${index}}`);
      this.stashes.splice(index, 1);
      return popped;
    }
    if (move === 'merge') {
      const others = [...this.branches.values(), ...this.left].filter((branch) => branch !== current);
      return commit() && git('merge', '-q', '--no-edit', others[pick % others.length]);
    }
    const target = move === 'branch' ? `b${this.count++}` : this.left[pick % this.left.length];
    if (!target) return false;
    if (pick % 2 === 0) commit();
    if (!(move === 'branch' ? git('switch', '-qc', target, this.start) : git('switch', '-q', target))) return false;
    this.left.splice(0, Infinity, ...this.left.filter((branch) => branch !== target), current);
    this.branches.set(project, target);
    return true;
  }

  /** Any edit of a tracked file can conflict on a branch that it was not made for. */
  private fits(project: Project, stash: string) {
    const edits = project.git('diff', '--name-only', '--diff-filter=a', `${stash}^`, stash);
    return edits === '' || project.git('rev-list', '-1', `HEAD..${stash}^`) === '';
  }

  private git(project: Project, args: string[]) {
    const env = { ...process.env, LC_ALL: 'C' };
    const { status, stdout, stderr } = spawnSync('git', args, { cwd: project.root, encoding: 'utf8', env });
    const said = stdout + stderr;
    this.log.push(`  git ${args.join(' ')} ${said}`.trimEnd());
    if (status === 0) return true;
    // Git refuses to go over any uncommitted edit, such as the answer to a committed question.
    expect(said, 'a git command failed').toMatch(/Your local changes to the following files would be overwritten/);
    expect(said, 'a git command failed').not.toMatch(/untracked|CONFLICT/);
    return false;
  }
}
