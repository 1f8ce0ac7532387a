// Keeps a store's index of closed packets: reads ahead for it, works it out once a read or write, and saves it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Disk } from '../disk';
import type { FileCache, Files } from '../files';
import { closedFolders } from '../freshness';
import { INDEX, LOCAL, type Layout } from '../layout';
import { inSlices } from '../slices';
import { Transaction } from '../write/transaction';
import {
  compareWithDisk,
  currentIndex,
  INDEX_FILE,
  readEntry,
  SEEN_FILE,
  storedIndex,
  withPackets,
  type IndexData,
  type IndexEntry,
  type IndexUpdate,
} from './closedIndex';

/** This many files can be read in one go without a stall. */
const FILES_AT_ONCE = 200;

/** What `catchUp` has read and the stored index still lacks, for each store. A store is known by its cache. */
const entriesByStore = new WeakMap<FileCache, Map<string, IndexEntry>>();
/** The index as one read or one transaction has worked it out. */
const updates = new WeakMap<Files, IndexUpdate>();

/** The index, with what a transaction has closed. It is right without `catchUp`, but may then take long. */
export function indexOf(files: Files): IndexData {
  const entries = files.cache && entriesByStore.get(files.cache);
  const update = updates.get(files) ?? currentIndex(files, entries);
  updates.set(files, update);
  if (!update.checked) entries?.clear();
  const closed = files instanceof Transaction ? files.closed : [];
  return closed.length > 0 ? withPackets(update.index, closed) : update.index;
}

interface IndexedStore {
  disk: Disk;
  peek(): Files;
  write(change: (transaction: Transaction) => unknown): Promise<unknown>;
}

export class IndexKeeper {
  private readonly entries: Map<string, IndexEntry> = new Map();
  /** Listing the closed folders twice in one turn of the event loop is a stall. */
  private readonly inTurn: LimitFunction = pLimit(1);

  constructor(
    private readonly store: IndexedStore,
    cache: FileCache,
  ) {
    entriesByStore.set(cache, this.entries);
  }

  /**
   * Await this before a read or a write that uses the index. If many packets have arrived, as by a checkout, it reads
   * them in slices. It writes nothing, and leaves any failure for that read or write to report.
   */
  async catchUp(isNeeded: (files: Files) => boolean = () => true): Promise<void> {
    try {
      const files = this.store.peek();
      if (storedIndex(files)?.stamp !== closedFolders(files.layout).stamp && isNeeded(files))
        await this.inTurn(() => this.readUnindexed());
    } catch {
      return;
    }
  }

  private async readUnindexed(): Promise<void> {
    const files = this.store.peek();
    const unread = compareWithDisk(files, storedIndex(files)).unindexed.filter((file) => !this.entries.has(file));
    if (unread.length > FILES_AT_ONCE)
      await inSlices(
        (slice) => slice(this.store.peek()),
        unread,
        (file, { layout }) => {
          const entry = readEntry(layout, file);
          if (entry) this.entries.set(file, entry);
        },
      );
    await nextTurn();
  }

  /** If a read found the stored index behind, works it out again under the lock: the read may have missed a change. */
  async afterRead(files: Files): Promise<void> {
    try {
      if (!updates.get(files)?.checked || !this.store.peek().layout.hasFolder(LOCAL)) return;
      await this.inTurn(nextTurn);
      await this.store.write(indexOf);
    } catch {
      // The index is only a cache, so a folder that cannot be written to can still be read.
      return;
    }
  }

  /** Under the lock, carries the index over this process's own change, so that the next call need not list the folders. */
  async afterCommit(transaction: Transaction, ticket: string, stampBefore?: string): Promise<void> {
    const { closed, layout } = transaction;
    const update = updates.get(transaction);
    if (closed.length === 0 && !update?.checked) return;
    try {
      const index = update?.index ?? storedIndex(transaction);
      if (!index || index.stamp !== stampBefore) return;
      const { stamp } = closed.length > 0 ? closedFolders(layout) : index;
      layout.makeFolder(INDEX, this.store.disk);
      // The index goes first: it may cover more files than `seen` lists, but never fewer.
      await this.publish(layout, ticket, INDEX_FILE, withPackets({ ...index, stamp }, closed));
      if (update?.seen) await this.publish(layout, ticket, SEEN_FILE, update.seen);
    } catch {
      this.drop(layout);
    }
  }

  private async publish(layout: Layout, ticket: string, file: string, value: unknown): Promise<void> {
    const staged = layout.path(`${ticket}/index`);
    await this.store.disk.create(staged, JSON.stringify(value), false);
    this.store.disk.rename(staged, layout.path(file));
  }

  /** An index that missed a change could pass for current, where the folder's timestamp is coarse. */
  private drop(layout: Layout): void {
    try {
      if (layout.hasFolder(INDEX)) this.store.disk.remove(layout.path(INDEX_FILE));
    } catch {
      return;
    }
  }
}
