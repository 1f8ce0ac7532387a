// One project in all the worktrees of its git repository. Each checkout has a store, and they share one more.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { digestOf } from '../util/digest';
import { realPathOf, unlessItFails } from '../util/fs';
import { worktreeAround, worktreesOf, type Worktree } from '../util/gitLayout';
import { DECISIONS } from './layout';
import { SHARED_FOLDER } from './projectRoot';

export interface Checkout extends Worktree {
  /** The project's folder in this worktree. */
  root: string;
}

/** `S` is the store, which itself needs this file. */
export class Repository<S extends { root: string }> {
  /** In git's common directory, where no git command undoes it. It is laid out like a checkout's. */
  readonly shared: S;
  /** The checkout from which the repository was opened. */
  readonly viewer: Checkout;
  /** The project's folder below a worktree's top, as git writes it. */
  private readonly below: string;
  private others: Map<string, S> = new Map();

  private constructor(
    worktree: Worktree,
    below: string,
    private readonly own: S,
    private readonly open: (root: string, checkout?: Checkout) => S,
  ) {
    this.viewer = { ...worktree, root: own.root };
    this.below = below.split(sep).join('/');
    this.shared = open(join(worktree.commonDir, SHARED_FOLDER + (this.below && `-${digestOf(this.below)}`)));
  }

  static around<S extends { root: string }>(
    own: S,
    open: (root: string, checkout?: Checkout) => S,
  ): Repository<S> | undefined {
    // Git goes by the real path. The top keeps the path that it was opened by, unless a link leads in below it.
    const real = realPathOf(own.root);
    const worktree = worktreeAround(real);
    if (!worktree) return undefined;
    const opened = resolve(own.root, relative(real, worktree.top));
    const top = realPathOf(opened) === worktree.top ? opened : worktree.top;
    return new Repository({ ...worktree, top }, relative(worktree.top, real), own, open);
  }

  /** The stores of the checkouts that exist now, the viewer's first. A checkout keeps its store while it is there. */
  stores(): S[] {
    const known = this.others;
    this.others = new Map();
    for (const worktree of worktreesOf(this.viewer.commonDir)) {
      const root = join(worktree.top, this.below);
      const key = `${worktree.name}/${root}`;
      if (worktree.name !== this.viewer.name && (!this.below || existsSync(root)))
        this.others.set(key, known.get(key) ?? this.open(root, { ...worktree, root }));
    }
    return [...(existsSync(this.own.root) ? [this.own] : []), ...this.others.values()];
  }

  /**
   * A pending question belongs to one running agent. Committed, it would hold up a teammate's, and left untracked it
   * would go with `git clean`. Git's own exclude file hides it in every worktree, and adds nothing to the project.
   */
  hidePendingFromGit(): void {
    const folder = `/${this.below}/`.replace('//', '/').replace(/[\\*?[]/g, '\\$&');
    const pattern = `${folder}${DECISIONS}/pending/*.json`;
    const file = join(this.viewer.commonDir, 'info', 'exclude');
    // A user who has put a # before the line wants them seen.
    if (unlessItFails(() => readFileSync(file, 'utf8'))?.includes(pattern)) return;
    unlessItFails(() => mkdirSync(dirname(file)));
    unlessItFails(() =>
      appendFileSync(file, `\n# Decision Panel: questions that an agent is waiting for\n${pattern}\n`),
    );
  }
}
