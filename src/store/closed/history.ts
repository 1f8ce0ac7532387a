// A project's closed decisions, kept in step with the disk. Nothing is read until somebody asks.
import { isDeepStrictEqual } from 'node:util';
import pLimit, { type LimitFunction } from 'p-limit';
import { CLOSED_FOLDERS, type Packet, type Problem } from '../../core/packet';
import { diskTime } from '../../util/diskClock';
import { statOf } from '../../util/fs';
import type { Files, Loaded } from '../files';
import { closedFolders, isFresh, isSettled, learnDiskTime, type Listing } from '../freshness';
import { listFolder } from '../packets';
import { inSlices } from '../slices';
import type { Store } from '../store';
import type { FileChanges } from '../watcher';
import { DecisionSet } from './decisionSet';
import { readClosed } from './reader';

interface KnownFile extends Loaded<Packet> {
  /** By the disk's clock, as far as it was known. */
  readAt: number;
  /** By `performance.now`. */
  steadyAt: number;
}

function sameContent(a: Loaded<Packet> | undefined, b: Loaded<Packet> | undefined): boolean {
  if (!a || !b) return a === b;
  return isDeepStrictEqual(a.problems, b.problems) && isDeepStrictEqual(a.value?.raw, b.value?.raw);
}

export class History extends DecisionSet {
  /** Goes up whenever the decisions or the problems change. */
  revision: number = 0;
  /** A process that searches once puts `searchCache.ts` in front of it. */
  readFile: typeof readClosed = readClosed;
  /** By path. */
  private readonly known: Map<string, KnownFile> = new Map();
  /** Those that have something wrong with them. */
  private readonly flawed: Set<KnownFile> = new Set();
  private unlistable: Problem[] = [];

  private watched: boolean = false;
  private readonly hinted: Set<string> = new Set();
  private listing: Listing | undefined;
  private device: number | undefined;
  private readonly inTurn: LimitFunction = pLimit(1);

  constructor(readonly store: Store) {
    super();
  }

  /** The files and folders that could not be read. */
  get problems(): Problem[] {
    return this.flaws.filter(({ file }) => !this.known.get(file)?.value);
  }

  /** Those, and what is unclear in the files that could. */
  get flaws(): Problem[] {
    return [...this.unlistable, ...[...this.flawed].flatMap(({ problems }) => problems)];
  }

  /** Takes a watcher's report, so that a new decision costs one read. Who passes on one must pass on all. */
  hint({ files, folders }: FileChanges): void {
    this.watched = true;
    for (const file of files) if (/^(resolved|withdrawn)\/[^.]/.test(file)) this.hinted.add(file);
    if (CLOSED_FOLDERS.some((folder) => folders.has(folder))) this.listing = undefined;
  }

  /** Catches up with the disk. */
  refresh(): Promise<this> {
    return this.inTurn(async () => {
      try {
        await this.catchUp();
        return this;
      } catch (error) {
        this.listing = undefined;
        throw error;
      } finally {
        this.sort();
      }
    });
  }

  /** A read of the store waits for any question or answer that is being written, so those go between the slices. */
  visit<T>(items: readonly T[], visitor: (item: T, files: Files) => void): Promise<void> {
    return inSlices((slice) => this.store.read(slice), items, visitor);
  }

  private async catchUp(): Promise<void> {
    const { stamp, settled } = await this.store.read(({ layout }) => {
      this.device ??= statOf(layout.path(''))?.dev;
      if (this.device !== undefined && this.known.size > 0) learnDiskTime(layout, this.device);
      return closedFolders(layout);
    });
    const hinted = [...this.hinted];
    this.hinted.clear();
    // Hints may not be the whole change, but then the watcher's poll reports the folder.
    if (this.listing && hinted.length > 0) this.listing.stamp = stamp;
    const fresh = this.listing && isFresh(this.listing, stamp, this.watched);
    if (!fresh) this.listing = this.watched || settled ? { stamp, checkedAt: Date.now() } : undefined;
    await this.visit(hinted, (file, files) => this.readAgain(file, files));
    if (!fresh) await this.lookOver();
  }

  private async lookOver(): Promise<void> {
    const problems: Problem[] = [];
    const gone = new Set(this.known.keys());
    for (const folder of CLOSED_FOLDERS) {
      const names = await this.store.read((files) => listFolder(files, folder, problems));
      await this.visit(names, (name, files) => {
        const file = `${folder}/${name}`;
        gone.delete(file);
        if (this.mayHaveChanged(file, files)) this.readAgain(file, files);
      });
    }
    await this.visit([...gone], (file, files) => this.readAgain(file, files));
    if (isDeepStrictEqual(problems, this.unlistable)) return;
    this.unlistable = problems;
    this.revision++;
  }

  private mayHaveChanged(file: string, { layout }: Files): boolean {
    const before = this.known.get(file);
    const stats = before && statOf(layout.path(file));
    if (!before || !stats) return true;
    // Since the read, the clock may have been set back or have turned out to be ahead of the disk's.
    const reckonedBack = diskTime(stats.dev) - (performance.now() - before.steadyAt);
    return !isSettled(stats, Math.min(before.readAt, reckonedBack));
  }

  private readAgain(file: string, { layout }: Files): void {
    const [readAt, steadyAt] = [diskTime(this.device), performance.now()];
    const before = this.known.get(file);
    const loaded = this.readFile(layout, file);
    if (sameContent(before, loaded)) {
      if (before) Object.assign(before, { readAt, steadyAt });
      return;
    }
    this.revision++;
    if (before) {
      this.known.delete(file);
      this.flawed.delete(before);
      if (before.value) this.drop(before.value);
    }
    if (!loaded) return;
    const now = { value: loaded.value, problems: loaded.problems, readAt, steadyAt };
    // The packet's own copy of the path saves keeping two.
    this.known.set(now.value?.file ?? file, now);
    if (now.problems.length > 0) this.flawed.add(now);
    if (now.value) this.admit(now.value);
  }
}
