// Tells a listener that worktrees, submodules or a shared store may have come or gone. As in watcher.ts, events are only hints.
import type { FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { unlessItFails } from '../util/fs';
import { watchFolder } from '../util/watchFolder';
import { SHARED_FOLDER } from './projectRoot';

/** A look costs more with each checkout, and so comes less often. */
const POLL_MS = 2000;
const POLL_MS_PER_CHECKOUT = 1400;
/** Git makes a worktree in several steps, and only the first is watched. These are the pauses between the looks. */
const AFTER_EVENT_MS = [10, 20, 40, 80, 160, 320, 640, 1280];
/** What git changes in its common directory for a worktree or a submodule. */
const TELLING = ['worktrees', 'modules', 'config'];

export class LayoutWatcher {
  private readonly watches: Map<string, FSWatcher> = new Map();
  private commonDirs: string[] = [];
  private pollMs: number = POLL_MS;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly listener: () => void) {
    this.lookAfter([]);
  }

  follow(commonDirs: string[], checkouts: number): void {
    this.pollMs = POLL_MS + checkouts * POLL_MS_PER_CHECKOUT;
    this.commonDirs = commonDirs;
    const wanted = commonDirs.flatMap((folder) => [folder, join(folder, 'worktrees')]);
    for (const folder of this.watches.keys()) if (!wanted.includes(folder)) this.disarm(folder);
    for (const folder of wanted) if (!this.watches.has(folder)) this.arm(folder);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.follow([], 0);
  }

  private arm(folder: string): void {
    const forget = (): void => this.disarm(folder);
    const handle = unlessItFails(() => watchFolder(folder, (name) => this.onEvent(folder, name), forget));
    if (handle) this.watches.set(folder, handle);
  }

  private disarm(folder: string): void {
    this.watches.get(folder)?.close();
    this.watches.delete(folder);
  }

  private onEvent(folder: string, name: string | null): void {
    if (name !== null && this.commonDirs.includes(folder)) {
      if (!TELLING.includes(name) && !name.startsWith(SHARED_FOLDER)) return;
      // Git deletes this folder with the last worktree, and its watch dies with it.
      this.disarm(join(folder, name));
    }
    this.lookAfter(AFTER_EVENT_MS);
  }

  private lookAfter([pause = this.pollMs, ...later]: number[]): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.lookAfter(later);
      this.listener();
    }, pause);
  }
}
