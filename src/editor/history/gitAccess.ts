// The editor's ways to git. A repository's config can make git run programs, so none is open in an untrusted workspace.
import type { FSWatcher } from 'node:fs';
import * as vscode from 'vscode';
import { DecisionError } from '../../core/errors';
import { defaultBase, type Selection } from '../../review/branch';
import { addedSince } from '../../review/branchChanges';
import { gitLine } from '../../util/git';
import { watchFolder } from '../../util/watchFolder';
import type { Project } from '../projects';

const SETTLE_MS = 300;

export const UNTRUSTED = 'Git is not used until you trust this workspace.';

export function requireGit(): void {
  if (!vscode.workspace.isTrusted) throw new DecisionError('needs_human', UNTRUSTED);
}

/** What a pull request from this branch would add. Before the first commit, that is everything. */
export async function thisBranch({ root }: Project): Promise<{ base?: string; selection: Selection }> {
  requireGit();
  const named = vscode.workspace.getConfiguration('decisionPanel', vscode.Uri.file(root)).get('git.baseBranch', '');
  const base = named.trim() || (await defaultBase(root));
  return { base, selection: base === undefined ? () => true : await addedSince(root, base) };
}

/** Tells when a commit, a checkout or a fetch may have happened in a project that it was asked to follow. */
export class GitActivity implements vscode.Disposable {
  private readonly followed: Map<string, Promise<FSWatcher | undefined>> = new Map();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly listener: () => void) {}

  follow({ root }: Project): void {
    if (!vscode.workspace.isTrusted || this.followed.has(root)) return;
    const forget = (): undefined => void this.followed.delete(root);
    this.followed.set(root, this.watchRepository(root, forget).catch(forget));
  }

  private async watchRepository(root: string, forget: () => void): Promise<FSWatcher> {
    const folder = await gitLine(root, ['rev-parse', '--absolute-git-dir']);
    const onEvent = (name: string | null): void => {
      // Other tools take this lock whenever they look.
      if (name === 'index.lock') return;
      clearTimeout(this.timer);
      this.timer = setTimeout(this.listener, SETTLE_MS);
    };
    return watchFolder(folder ?? '', onEvent, forget);
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const watcher of this.followed.values()) void watcher.then((open) => open?.close());
    this.followed.clear();
  }
}
