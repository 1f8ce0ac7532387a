// A project's closed decisions, kept in step with the disk. Nothing is read until somebody asks.
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { CLOSED_FOLDERS, type Folder, type Packet, type Problem } from '../../core/packet';
import { SearchIndex } from '../../review/searchIndex';
import { statOf } from '../../util/fs';
import { FolderReader, type PacketFile } from '../closedFolder';
import { TIMESTAMP_GRAIN_MS } from '../disk';
import type { Files } from '../files';
import { folderOf } from '../layout';
import { listFolder } from '../packets';
import { inSlices, type Read } from '../slices';
import type { Store } from '../store';
import type { FileChanges } from '../watcher';
import { DecisionSet } from './decisionSet';

/** With no watcher, an edit in place leaves no sign, so the files are looked over again after this long. */
const TRUST_MS = 10_000;

function folderTimes({ layout }: Files): number[] {
  return CLOSED_FOLDERS.map((folder) => statOf(layout.path(folder))?.ctimeMs ?? 0);
}

export class History extends DecisionSet {
  /** Goes up whenever the decisions or the problems change. */
  revision = 0;
  private readonly known = { resolved: new Map(), withdrawn: new Map() } as Record<string, Map<string, PacketFile>>;
  /** The files that have something wrong with them, by path. */
  private readonly flawed = new Map<string, PacketFile>();
  private unlistable: Problem[] = [];
  /** The index, from the first search on, and the decisions that it still lacks. */
  private search: { index: SearchIndex; lacks: Set<Packet> } | undefined;

  private watched = false;
  private readonly hinted = new Set<string>();
  private seen: { times: number[]; trustedUntil: number } | undefined;
  private readonly reading = pLimit(1);
  private readonly indexing = pLimit(1);

  /** A read of the store waits for any question or answer that is being written, so those go first. */
  private readonly read: Read = <T>(reader: (files: Files) => T): Promise<T> => this.store.read(reader);

  constructor(readonly store: Store) {
    super();
  }

  /** The files and folders that could not be read. */
  get problems(): Problem[] {
    return this.flaws.filter(({ file }) => !this.flawed.get(file)?.packet);
  }

  /** Those, and what is unclear in the files that could. */
  get flaws(): Problem[] {
    const inFiles = [...this.flawed].flatMap(([file, { causes = [] }]) => causes.map((cause) => ({ file, cause })));
    return [...this.unlistable, ...inFiles];
  }

  /** Takes a watcher's report, so that a new decision costs one read. Who passes on one must pass on all. */
  hint({ files, folders }: FileChanges): void {
    this.watched = true;
    for (const file of files) if (/^(resolved|withdrawn)\/[^.]/.test(file)) this.hinted.add(file);
    if (CLOSED_FOLDERS.some((folder) => folders.has(folder))) this.seen = undefined;
  }

  /** Catches up with the disk. */
  refresh(): Promise<this> {
    return this.reading(async () => {
      try {
        await this.catchUp();
        return this;
      } catch (error) {
        this.seen = undefined;
        throw error;
      } finally {
        this.sort();
      }
    });
  }

  /** Catches up with the disk, and indexes what is new. */
  async searchable(): Promise<SearchIndex> {
    await this.refresh();
    return this.indexing(async () => {
      if (!this.search || this.search.index.isMostlyGaps)
        this.search = { index: new SearchIndex(), lacks: new Set(this.all()) };
      const { index, lacks } = this.search;
      const add = (packet: Packet): void => {
        if (lacks.delete(packet)) index.add(packet);
      };
      await inSlices(this.read, [...lacks], () => add);
      return index;
    });
  }

  protected override added(packet: Packet): void {
    this.search?.lacks.add(packet);
  }

  protected override removed(packet: Packet): void {
    this.search?.lacks.delete(packet);
    this.search?.index.remove(packet);
  }

  private async catchUp(): Promise<void> {
    const times = await this.read(folderTimes);
    const hinted = [...this.hinted];
    this.hinted.clear();
    const trusted = this.trusts(times, hinted.length > 0);
    for (const folder of CLOSED_FOLDERS) {
      const names = hinted.flatMap((file) => (folderOf(file) === folder ? file.slice(folder.length + 1) : []));
      await this.visit(folder, names, 'changed');
    }
    if (!trusted) await this.lookOver();
  }

  /** Whether what is in memory, with the hints, can stand without a look at every file. */
  private trusts(times: number[], hasHints: boolean): boolean {
    const { seen } = this;
    const now = Date.now();
    // Hints may not be the whole change, but then the watcher's poll reports the folder.
    if (seen && now < seen.trustedUntil && (hasHints || isDeepStrictEqual(seen.times, times))) {
      seen.times = times;
      return true;
    }
    const settled = now - Math.max(...times) > TIMESTAMP_GRAIN_MS;
    this.seen = { times, trustedUntil: this.watched ? Infinity : settled ? now + TRUST_MS : 0 };
    return false;
  }

  private async lookOver(): Promise<void> {
    const problems: Problem[] = [];
    for (const folder of CLOSED_FOLDERS) {
      const listed = await this.read((files) => listFolder(files, folder, problems));
      await this.visit(folder, listed, 'unsure');
      const known = this.known[folder];
      if (!known || known.size === listed.length) continue;
      const present = new Set(listed);
      await this.visit(
        folder,
        [...known.keys()].filter((name) => !present.has(name)),
        'changed',
      );
    }
    if (isDeepStrictEqual(problems, this.unlistable)) return;
    this.unlistable = problems;
    this.revision++;
  }

  private visit(folder: Folder, names: string[], state: 'changed' | 'unsure'): Promise<void> {
    return inSlices(this.read, names, ({ layout }) => {
      const reader = FolderReader.open(layout, folder);
      return (name) => {
        const before = this.known[folder]?.get(name);
        if (state === 'changed' || !before || !reader || reader.mayHaveChanged(name, before))
          this.update(folder, name, before, reader?.read(name));
      };
    });
  }

  private update(folder: Folder, name: string, before: PacketFile | undefined, now: PacketFile | undefined): void {
    if (!before && !now) return;
    if (
      before &&
      now &&
      isDeepStrictEqual(before.causes, now.causes) &&
      isDeepStrictEqual(before.packet?.raw, now.packet?.raw)
    ) {
      before.readAt = now.readAt;
      return;
    }
    if (now) this.known[folder]?.set(name, now);
    else this.known[folder]?.delete(name);
    if (before?.packet) this.drop(before.packet);
    if (now?.packet) this.admit(now.packet);
    if (before?.causes) this.flawed.delete(`${folder}/${name}`);
    if (now?.causes) this.flawed.set(`${folder}/${name}`, now);
    this.revision++;
  }
}
