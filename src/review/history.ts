// A project's closed decisions in memory. Nothing is read until somebody asks, and nothing is indexed until somebody searches.
import { CLOSED_FOLDERS, lastClosedFirst, type Folder, type Packet, type Problem } from '../core/packet';
import { FolderReader, type PacketFile } from '../store/closedFolder';
import { stampOf } from '../store/closedIndex';
import type { Files } from '../store/files';
import { folderOf } from '../store/layout';
import { listFolder } from '../store/packets';
import type { Store } from '../store/store';
import type { Change } from '../store/watcher';
import { SearchIndex } from './searchIndex';
import { inSlices } from './slices';

/** With no watcher, an edit in place leaves no sign, so the files are looked over again after this long. */
const TRUST_MS = 10_000;
/** A folder this fresh can change again without its timestamp changing. */
const TIMESTAMP_GRAIN_MS = 2000;

export class History {
  /** Goes up whenever the decisions or the problems change. */
  revision = 0;
  private readonly folders = new Map(
    CLOSED_FOLDERS.map((folder: Folder): [Folder, Map<string, PacketFile>] => [folder, new Map<string, PacketFile>()]),
  );
  private folderProblems: Problem[] = [];
  private readonly byId = new Map<string, Packet>();
  /** Files that lose to another with the same id. */
  private readonly shadowed = new Set<Packet>();
  private readonly replacements = new Map<string, Packet[]>();
  private sorted: Packet[] = [];
  private unsorted = new Set<Packet>();
  private index = new SearchIndex();
  private unindexed = new Set<Packet>();

  private watched = false;
  private readonly hinted = new Set<string>();
  private seen: { stamp: string; until: number } | undefined;
  private reading: Promise<unknown> = Promise.resolve();
  private indexing: Promise<unknown> = Promise.resolve();

  constructor(readonly store: Store) {}

  /** Newest first. */
  get decisions(): readonly Packet[] {
    return this.sorted;
  }

  /** The files and folders that could not be read. */
  get problems(): Problem[] {
    const problems = [...this.folderProblems];
    for (const [folder, known] of this.folders)
      known.forEach(({ cause }: PacketFile, name: string): void => {
        if (cause) problems.push({ file: `${folder}/${name}`, cause });
      });
    return problems;
  }

  get(id: string): Packet | undefined {
    return this.byId.get(id);
  }

  /** The answers that replace a decision directly, newest first. A merge of two branches can leave several. */
  replacementsOf(id: string): readonly Packet[] {
    return this.replacements.get(id) ?? [];
  }

  isReplaced({ id }: Packet): boolean {
    return this.replacements.has(id);
  }

  /** Takes a watcher's changes as hints, so that a new decision costs one read. Returns the function that ends this. */
  watch(onHint: () => void): () => void {
    this.watched = true;
    this.seen = undefined;
    const unsubscribe = this.store.watcher.subscribe(({ files, folders }: Change): void => {
      const closed = [...files].filter((file: string): boolean => this.folders.has(folderOf(file) as Folder));
      const wholly = CLOSED_FOLDERS.some((folder: Folder): boolean => folders.has(folder));
      for (const file of closed) this.hinted.add(file);
      if (wholly) this.seen = undefined;
      if (wholly || closed.length > 0) onHint();
    });
    return (): void => {
      unsubscribe();
      this.watched = false;
      this.seen = undefined;
    };
  }

  /** Catches up with the disk. */
  refresh(): Promise<this> {
    const done = this.reading.then(async (): Promise<this> => {
      try {
        await this.catchUp();
      } catch (error) {
        this.seen = undefined;
        throw error;
      } finally {
        this.sort();
      }
      return this;
    });
    this.reading = done.catch((): void => undefined);
    return done;
  }

  /** Catches up with the disk, and indexes what is new. */
  async searchable(): Promise<SearchIndex> {
    await this.refresh();
    const done = this.indexing.then(async (): Promise<SearchIndex> => {
      if (this.index.worn) [this.index, this.unindexed] = [new SearchIndex(), new Set(this.byId.values())];
      const add = (packet: Packet): void => {
        if (this.unindexed.delete(packet)) this.index.add(packet);
      };
      await inSlices(this.store, [...this.unindexed], (): typeof add => add);
      return this.index;
    });
    this.indexing = done.catch((): void => undefined);
    return done;
  }

  private async catchUp(): Promise<void> {
    const stamp = await this.store.read(({ layout }: Files): string => stampOf(layout));
    const hinted = [...this.hinted];
    this.hinted.clear();
    const now = Date.now();
    // Hints may not be the whole change, but then the watcher's poll reports the folder.
    const trusted = this.seen && now < this.seen.until && (this.seen.stamp === stamp || hinted.length > 0);
    const until = this.watched ? Infinity : now + (changedLately(stamp, now) ? 0 : TRUST_MS);
    this.seen = { stamp, until: trusted && this.seen ? this.seen.until : until };

    const problems: Problem[] = [];
    for (const [folder, known] of this.folders) {
      const names = hinted.flatMap((file: string): string | [] =>
        folderOf(file) === folder && !file.includes('/.') ? file.slice(folder.length + 1) : [],
      );
      await this.visit(folder, names, true);
      if (trusted) continue;
      const listed = await this.store.read((files: Files): string[] => listFolder(files, folder, problems));
      const present = new Set(known.size > 0 ? listed : []);
      for (const name of known.keys()) if (!present.has(name)) this.setFile(folder, name, undefined);
      await this.visit(folder, listed, false);
    }
    if (trusted || JSON.stringify(problems) === JSON.stringify(this.folderProblems)) return;
    this.folderProblems = problems;
    this.revision++;
  }

  private visit(folder: Folder, names: string[], changed: boolean): Promise<void> {
    const known = this.folders.get(folder);
    return inSlices(this.store, names, ({ layout }: Files): ((name: string) => void) => {
      const reader = FolderReader.open(layout, folder);
      return (name: string): void => {
        const before = changed ? undefined : known?.get(name);
        if (!before || before.version !== reader?.version(name)) this.setFile(folder, name, reader?.read(name));
      };
    });
  }

  private setFile(folder: Folder, name: string, file: PacketFile | undefined): void {
    const known = this.folders.get(folder);
    const before = known?.get(name);
    if (!before && !file) return;
    if (file) known?.set(name, file);
    else known?.delete(name);
    if (before?.packet) this.drop(before.packet);
    if (file?.packet) this.admit(file.packet);
    this.revision++;
  }

  private admit(packet: Packet): void {
    const rival = this.byId.get(packet.id);
    // "resolved/…" sorts before "withdrawn/…", as it ranks.
    if (rival && rival.file < packet.file) return void this.shadowed.add(packet);
    if (rival) {
      this.unlist(rival);
      this.shadowed.add(rival);
    }
    this.byId.set(packet.id, packet);
    this.unsorted.add(packet);
    this.unindexed.add(packet);
    if (packet.answer && packet.supersedes)
      this.replacements.set(
        packet.supersedes,
        [...this.replacementsOf(packet.supersedes), packet].sort(lastClosedFirst),
      );
  }

  private drop(packet: Packet): void {
    if (this.shadowed.delete(packet)) return;
    this.unlist(packet);
    for (const heir of [...this.shadowed]) if (heir.id === packet.id && this.shadowed.delete(heir)) this.admit(heir);
  }

  private unlist(packet: Packet): void {
    this.byId.delete(packet.id);
    this.unsorted.delete(packet);
    this.unindexed.delete(packet);
    this.index.remove(packet);
    if (!packet.supersedes) return;
    const others = this.replacementsOf(packet.supersedes).filter((other: Packet): boolean => other !== packet);
    if (others.length > 0) this.replacements.set(packet.supersedes, others);
    else this.replacements.delete(packet.supersedes);
  }

  private sort(): void {
    const intact = this.sorted.length + this.unsorted.size === this.byId.size;
    if (intact && this.unsorted.size === 0) return;
    const kept = intact ? this.sorted : this.sorted.filter((packet: Packet): boolean => this.get(packet.id) === packet);
    this.sorted = [...this.unsorted, ...kept].sort(lastClosedFirst);
    this.unsorted = new Set();
  }
}

function changedLately(stamp: string, now: number): boolean {
  return stamp.split('/').some((part: string): boolean => now - Number(part.split(':')[1]) < TIMESTAMP_GRAIN_MS);
}
