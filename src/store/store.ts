import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { namesIn } from '../util/fs';
import { IndexKeeper } from './closed/indexKeeper';
import { asStorageError, realDisk, type Disk } from './disk';
import { Files, type FileCache } from './files';
import { closedFolders } from './freshness';
import { Layout, LOCAL, WRITES } from './layout';
import { Watcher } from './watcher';
import { requireRoomToOpen } from './write/allowance';
import { commit, Overtaken, recover, type Write } from './write/commit';
import { keepParkedFolder } from './write/keepParked';
import { acquireLock, isStale, releaseLock } from './write/lock';
import { isInPlace, isUnfinished } from './write/plan';
import { Transaction } from './write/transaction';

export interface StoreOptions {
  disk?: Disk;
  clock?: () => number;
  /** While this gives false, as in an untrusted workspace, a read neither finishes a change nor saves the index. */
  mayRepair?: () => boolean;
}

interface Applied<T> {
  result: T;
  writes: Write[];
}

/** A read waits this long for another process's change to be whole, and then goes ahead. */
const READ_PATIENCE_MS = 250;

function withStorageErrors<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    throw asStorageError(error);
  });
}

/** One project's `.paqad/decisions`. It creates nothing until something is written. */
export class Store {
  readonly root: string;
  readonly disk: Disk;
  readonly clock: () => number;
  readonly watcher: Watcher;
  readonly index: IndexKeeper;
  /** Keeps calls that prepare before they write in the order in which they came. */
  readonly inOrderOfArrival: LimitFunction = pLimit(1);
  private readonly mayRepair: () => boolean;
  private readonly cache: FileCache = new Map();
  private readonly inTurn: LimitFunction = pLimit(1);
  /** This process's change while it is being flushed, if it only asks. */
  private asking: Transaction | undefined;

  constructor(root: string, { disk = realDisk, clock = Date.now, mayRepair = (): boolean => true }: StoreOptions = {}) {
    this.root = resolve(root);
    this.disk = disk;
    this.clock = clock;
    this.mayRepair = mayRepair;
    this.watcher = new Watcher(this.root);
    this.index = new IndexKeeper(this, this.cache);
  }

  now(): string {
    return new Date(this.clock()).toISOString();
  }

  /** The real path of a file below `.paqad/decisions`. */
  path(file: string): string {
    return new Layout(this.root).path(file);
  }

  /** The files as they are this instant. It never writes, not even to finish an interrupted change. */
  peek(): Files {
    return new Files(new Layout(this.root), this.cache);
  }

  /** Reads between changes, after finishing any that a crash interrupted. */
  read<T>(reader: (files: Files) => T): Promise<T> {
    return withStorageErrors(async () => {
      const files = await this.settledFiles();
      const result = reader(files);
      if (this.mayRepair()) await this.index.afterRead(files);
      return result;
    });
  }

  /**
   * Like `read`, but it already sees the questions that this process is flushing, so that showing one need not wait for
   * the disk. It never sees an answer early, and an answer to such a question is written after it, or not at all.
   */
  readAhead<T>(reader: (files: Files) => T): Promise<T> {
    // It runs on every change, also while the folder is being deleted, and must not put the index back then.
    return withStorageErrors(async () => reader(this.asking ?? (await this.settledFiles())));
  }

  /**
   * Runs `change` with no other writer at work, and commits what it staged: all of it, or nothing if it throws.
   * `change` may run more than once, so it must do nothing but read and stage.
   */
  write<T>(change: (transaction: Transaction) => T): Promise<T> {
    return withStorageErrors(() => this.inTurn(() => this.writeInTurn(change)));
  }

  private async writeInTurn<T>(change: (transaction: Transaction) => T): Promise<T> {
    const layout = new Layout(this.root);
    if (!layout.hasFolder(LOCAL)) {
      // The lock needs a folder, and a refusal must not leave one behind.
      const trial = new Transaction(layout, this.cache);
      const result = change(trial);
      requireRoomToOpen(layout, trial.writes);
      if (trial.writes.length === 0 && !new Layout(this.root).hasFolder(LOCAL)) return result;
    }
    const { result, writes } = await this.apply(layout, change);
    const changed = writes.flatMap(({ file, replaces }) => [file, ...replaces]);
    this.watcher.announce(changed);
    if (changed.some((file) => file.startsWith('parked/')))
      await keepParkedFolder(layout, this.disk).catch(() => undefined);
    return result;
  }

  private async apply<T>(layout: Layout, change: (transaction: Transaction) => T): Promise<Applied<T>> {
    let applied: Applied<T> | undefined;
    try {
      return await this.locked(layout, async (ticket) => {
        const transaction = new Transaction(layout, this.cache);
        const { stamp } = closedFolders(layout);
        applied = { result: change(transaction), writes: transaction.writes };
        if (applied.writes.length > 0) await this.commit(transaction, ticket);
        await this.index.afterCommit(transaction, ticket, stamp);
        return applied;
      });
    } catch (error) {
      if (applied && error instanceof Overtaken && (await this.wasCarriedOut(error))) return applied;
      throw error;
    }
  }

  private async commit(transaction: Transaction, ticket: string): Promise<void> {
    const { layout, writes, closed } = transaction;
    requireRoomToOpen(layout, writes);
    const files = writes.map(({ file }) => file);
    const questions = closed.length > 0 ? [] : files.filter((file) => /^(pending|parked)\//.test(file));
    this.asking = questions.length > 0 ? transaction : undefined;
    try {
      if (this.asking) await this.watcher.announceNow(questions);
      await commit(layout, this.disk, ticket, writes);
    } finally {
      this.asking = undefined;
      // Whoever has read ahead must look again, most of all after a failure.
      this.watcher.announce(questions);
    }
  }

  private wasCarriedOut({ steps }: Overtaken): Promise<boolean> {
    const layout = new Layout(this.root);
    return this.locked(layout, () => steps.every((step) => isInPlace(layout, step)));
  }

  private async locked<T>(layout: Layout, work: (ticket: string) => T | Promise<T>): Promise<T> {
    const { ticket, abandoned } = await acquireLock(layout, this.disk);
    try {
      for (const other of abandoned) await recover(layout, this.disk, other);
      return await work(ticket);
    } finally {
      await releaseLock(layout, this.disk, ticket);
    }
  }

  private async settledFiles(): Promise<Files> {
    if (this.mayRepair()) await this.settle();
    return this.peek();
  }

  private async settle(): Promise<void> {
    await this.inTurn(() => Promise.resolve());
    try {
      for (const deadline = Date.now() + READ_PATIENCE_MS; Date.now() < deadline; await sleep(1)) {
        const layout = new Layout(this.root);
        const tickets = layout.hasFolder(WRITES) ? namesIn(layout.path(WRITES)) : [];
        if (tickets.some((name) => isStale(layout, name))) return await this.write(() => undefined);
        if (!tickets.some((name) => isUnfinished(layout, `${WRITES}/${name}`))) return;
      }
    } catch {
      // Reading goes on where recovery cannot write: a closed packet wins over a leftover open copy.
    }
  }
}
