import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { violationOf } from '../core/validate';
import type { Draft } from '../protocol/panelMessages';
import { digestOfJson } from '../util/digest';
import { isObject } from '../util/json';
import { DAY_MS } from '../util/sizes';
import { keyOf } from './list';

const SAVE_DELAY_MS = 100;
const KEEP_MS = 30 * DAY_MS;

interface SavedDraft {
  id: string;
  at: number;
  draft: Draft;
}

function isSavedDraft(value: unknown): value is SavedDraft {
  return (
    isObject(value) &&
    !violationOf('message_edit', { ...value, list: '', serial: 0 }) &&
    Date.now() - Number(value.at) < KEEP_MS
  );
}

/**
 * Keeps drafts out of the workspace, in a file for each project.
 * The editor's own state is flushed too late to survive a closed browser tab.
 */
export class DraftFiles {
  /** By root and decision id. Undefined removes a draft. */
  private readonly unsaved: Map<string, Map<string, Draft | undefined>> = new Map();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: string,
    private readonly logError: (message: string, error: unknown) => void,
  ) {}

  load(root: string): Record<string, Draft> {
    return Object.fromEntries(this.read(root).map(({ id, draft }) => [keyOf(root, id), draft]));
  }

  save(root: string, id: string, draft: Draft | undefined): void {
    this.unsaved.set(root, (this.unsaved.get(root) ?? new Map<string, Draft | undefined>()).set(id, draft));
    this.timer ??= setTimeout(() => this.flush(), SAVE_DELAY_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      for (const [root, changed] of this.unsaved) {
        // Another window on the same project keeps its drafts in this file too.
        const others = this.read(root).filter(({ id }) => !changed.has(id));
        const own = [...changed].flatMap(([id, draft]) => (draft ? { id, at: Date.now(), draft } : []));
        mkdirSync(this.folder, { recursive: true });
        const partial = `${this.fileOf(root)}.${process.pid}`;
        writeFileSync(partial, JSON.stringify([...others, ...own]));
        renameSync(partial, this.fileOf(root));
        this.unsaved.delete(root);
      }
    } catch (error) {
      this.logError('A draft could not be saved, so it will not survive a reload:', error);
    }
  }

  private fileOf(root: string): string {
    return join(this.folder, `${digestOfJson(root)}.json`);
  }

  private read(root: string): SavedDraft[] {
    try {
      const saved: unknown = JSON.parse(readFileSync(this.fileOf(root), 'utf8'));
      return Array.isArray(saved) ? saved.filter(isSavedDraft) : [];
    } catch {
      return [];
    }
  }
}
