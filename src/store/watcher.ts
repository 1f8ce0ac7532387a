// Tells listeners that something below .paqad/decisions may have changed.
//
// File events are only hints: a watch needs its folder to exist, and dies with it. So every folder on the way down
// from the project root is watched, each event arms the watches anew, and a cheap poll catches what is left.
import type { FSWatcher, Stats } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FOLDERS, OPEN_FOLDERS } from '../core/packet';
import { namesIn, statOf, unlessItFails } from '../util/fs';
import { watchFolder } from '../util/watchFolder';
import { CLAIMS, DECISIONS, folderOf, LISTS, LOCAL, PAQAD_INDEX, TASKS, WAITERS } from './layout';

const POLL_MS = 1000;
/** Time for a listener's message to leave the process, before flushes take up Node's few I/O threads. */
const HEAD_START_MS = 8;

/** Below the project root, parents first. */
const WATCHED = [
  '',
  '.paqad',
  DECISIONS,
  ...[...FOLDERS, TASKS, LOCAL, LISTS, WAITERS, CLAIMS].map((folder) => `${DECISIONS}/${folder}`),
];
/** These hold other things too, which are none of our business. */
const ON_THE_WAY = new Set(['', '.paqad', DECISIONS, `${DECISIONS}/${LOCAL}`]);

export interface FileChanges {
  /** The files known to have changed, below `.paqad/decisions`. */
  files: Set<string>;
  /** The folders in which anything may have changed. */
  folders: Set<string>;
}

type Listener = (change: FileChanges) => void;

interface FolderWatch {
  identity: string;
  version: string;
  handle?: FSWatcher;
}

export class Watcher {
  /** With how often each wants the poll. */
  private readonly listeners: Map<Listener, number> = new Map();
  private readonly watches: Map<string, FolderWatch> = new Map();
  private poll: NodeJS.Timeout | undefined;
  private pollMs: number = Infinity;
  private gathered: FileChanges | undefined;

  constructor(private readonly root: string) {}

  /** Returns the function that ends the subscription. Nothing is watched while nobody listens. */
  subscribe(listener: Listener, pollMs: number = POLL_MS): () => void {
    if (this.listeners.size === 0) this.check();
    this.listeners.set(listener, pollMs);
    this.schedulePoll();
    return () => {
      if (!this.listeners.delete(listener)) return;
      this.schedulePoll();
      if (this.listeners.size === 0) this.disarm('');
    };
  }

  /** Reports this process's own writes without waiting for the system to. */
  announce(files: string[]): void {
    for (const file of files) this.gather()?.files.add(file);
  }

  /** Resolves once the listeners have had a head start. */
  async announceNow(files: string[]): Promise<void> {
    this.announce(files);
    if (this.listeners.size > 0) await sleep(HEAD_START_MS);
  }

  private schedulePoll(): void {
    const wanted = Math.min(...this.listeners.values());
    if (wanted === this.pollMs) return;
    this.pollMs = wanted;
    clearInterval(this.poll);
    if (this.listeners.size > 0) this.poll = setInterval(() => this.check(), wanted);
  }

  private gather(): FileChanges | undefined {
    if (this.listeners.size === 0 || this.gathered) return this.gathered;
    const change: FileChanges = { files: new Set(), folders: new Set() };
    setImmediate(() => {
      this.gathered = undefined;
      for (const listener of [...this.listeners.keys()]) listener(change);
    });
    return (this.gathered = change);
  }

  private noteFolder(folder: string): void {
    if (folder.startsWith(`${DECISIONS}/`)) this.gather()?.folders.add(folder.slice(DECISIONS.length + 1));
  }

  private disarm(top: string): void {
    for (const [folder, { handle }] of this.watches) {
      if (top !== '' && folder !== top && !folder.startsWith(`${top}/`)) continue;
      handle?.close();
      this.watches.delete(folder);
      this.noteFolder(folder);
    }
  }

  /** Arms what is missing, and reports folders that changed. */
  check(): void {
    for (const folder of WATCHED) {
      if (folder !== '' && !this.watches.has(folderOf(folder))) continue;
      // The root itself may be reached through a link.
      const stats = unlessItFails(() => statOf(folder === '' ? `${this.root}/.` : join(this.root, folder)));
      const identity = `${stats?.ino}:${stats?.birthtimeMs}`;
      if (this.watches.has(folder) && this.watches.get(folder)?.identity !== identity) this.disarm(folder);
      if (!stats?.isDirectory()) continue;
      const current = this.watches.get(folder) ?? { identity, version: '' };
      this.watches.set(folder, current);
      current.handle ??= this.arm(folder, current);
      const version = this.versionOf(folder, stats);
      if (version !== current.version) this.noteFolder(folder);
      current.version = version;
    }
  }

  /** Open packets count one by one, so that an edit in place is seen even where events never come. */
  private versionOf(folder: string, stats: Stats): string {
    if (ON_THE_WAY.has(folder)) return 'present';
    const holdsOpen = OPEN_FOLDERS.some((open) => folder === `${DECISIONS}/${open}`);
    const names = holdsOpen ? (unlessItFails(() => namesIn(join(this.root, folder))) ?? []) : [];
    const times = names.map((name) => unlessItFails(() => statOf(join(this.root, folder, name))?.ctimeMs));
    return [stats.ctimeMs, ...times].join();
  }

  /** Undefined where the system has no watch to give. The poll then does the work. */
  private arm(folder: string, entry: FolderWatch): FSWatcher | undefined {
    const forget = (): void => (entry.handle = undefined);
    return unlessItFails(() => watchFolder(join(this.root, folder), (name) => this.onEvent(folder, name), forget));
  }

  private onEvent(folder: string, name: string | null): void {
    if (this.listeners.size === 0) return;
    const path = folder === '' ? (name ?? '') : `${folder}/${name}`;
    if (name === null) {
      this.noteFolder(folder);
    } else if (WATCHED.includes(path)) {
      // A folder that was deleted and made again can have its old inode number, so never trust the old watch.
      this.disarm(path);
      this.check();
    } else if (ON_THE_WAY.has(folder) ? path === `${DECISIONS}/${PAQAD_INDEX}` : /\.json$/i.test(name)) {
      this.announce([path.slice(DECISIONS.length + 1)]);
    }
  }
}
