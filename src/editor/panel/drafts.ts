import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as vscode from 'vscode';
import { violationOf } from '../../core/validate';
import type { Draft } from '../../protocol/panel';
import { digestOfJson } from '../../util/digest';
import { isObject } from '../../util/json';

const SAVE_DELAY_MS = 100;
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

interface Saved {
  id: string;
  at: number;
  draft: Draft;
}

function isSaved(value: unknown): value is Saved {
  return (
    isObject(value) && !violationOf('message_draft', { ...value, list: '' }) && Date.now() - Number(value.at) < KEEP_MS
  );
}

/**
 * What the user has typed and not confirmed. It stays out of the workspace, in a file for each project:
 * the editor's own state is flushed too late to survive a closed browser tab.
 */
export class Drafts implements vscode.Disposable {
  private readonly byRoot = new Map<string, Map<string, Saved>>();
  /** The ids of the changed drafts, by root. */
  private readonly unsaved = new Map<string, Set<string>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get(root: string, id: string): Draft | undefined {
    return this.of(root).get(id)?.draft;
  }

  set(root: string, id: string, draft: Draft | undefined): void {
    if (draft) this.of(root).set(id, { id, at: Date.now(), draft });
    else if (!this.of(root).delete(id)) return;
    this.unsaved.set(root, (this.unsaved.get(root) ?? new Set<string>()).add(id));
    this.timer ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  private fileOf(root: string): string {
    return join(this.folder, `${digestOfJson(root)}.json`);
  }

  private of(root: string): Map<string, Saved> {
    let drafts = this.byRoot.get(root);
    if (!drafts) this.byRoot.set(root, (drafts = new Map(this.load(root).map((saved) => [saved.id, saved]))));
    return drafts;
  }

  private load(root: string): Saved[] {
    try {
      const saved: unknown = JSON.parse(readFileSync(this.fileOf(root), 'utf8'));
      return Array.isArray(saved) ? saved.filter(isSaved) : [];
    } catch {
      return [];
    }
  }

  private save(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      for (const [root, ids] of this.unsaved) {
        // Another window on the same project keeps its drafts in this file too.
        const others = this.load(root).filter(({ id }) => !ids.has(id));
        const own = [...ids].flatMap((id) => this.of(root).get(id) ?? []);
        const partial = `${this.fileOf(root)}.${process.pid}`;
        mkdirSync(this.folder, { recursive: true });
        writeFileSync(partial, JSON.stringify([...others, ...own]));
        renameSync(partial, this.fileOf(root));
        this.unsaved.delete(root);
      }
    } catch (error) {
      this.log.error('A draft could not be saved, so it will not survive a reload:', error);
    }
  }

  dispose(): void {
    this.save();
  }
}
