// Spares a process that searches once from reading a long history. It keeps a sketch of each closed file, which stands
// while the file's size and times do, and the index of their words. The search itself is the same.
import { statSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { Packet } from '../core/packet';
import { scopesOf } from '../core/scope';
import { cacheFor } from '../store/cache';
import type { Decided } from '../store/closed/decided';
import { readClosed } from '../store/closed/reader';
import type { Loaded } from '../store/files';
import { isSettled, learnDiskTime } from '../store/freshness';
import type { Layout } from '../store/layout';
import { Store } from '../store/store';
import { diskTime } from '../util/diskClock';
import { statOf, unlessItFails } from '../util/fs';
import type { Entry } from './entry';
import { decidedOf } from './histories';
import { startIndexWith } from './search';
import { loadSealed, saveSealed } from './searchCacheFile';
import { SearchIndex, type SavedIndex } from './searchIndex';

/** Fewer files than this are read sooner than a cache is written. So a short history has none. */
const WORTH_SAVING = 200;

/** Which version of a file it is, and what a search asks of every decision. */
type Sketch = [
  file: string,
  stamp: string,
  id: string,
  folder: Packet['folder'],
  state: Packet['state'],
  supersedes: string | null,
  createdAt: string | null,
  closedAt: string | null,
  scopes: string[],
];

/** A file is sketched only once its time has settled, so whole milliseconds tell its versions apart. */
function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${Math.floor(mtimeMs)} ${Math.floor(ctimeMs)}`;
}

function sketchOf(packet: Packet, stats: Stats): Sketch {
  const { file, id, folder, state, supersedes = null, createdAt = null, closedAt = null } = packet;
  return [file, stampOf(stats), id, folder, state, supersedes, createdAt, closedAt, scopesOf(packet)];
}

class SearchCache {
  /** Whether a file has changed between its sketch being taken for it and its being read. */
  isSpoilt: boolean = false;
  private readonly startedAt: number = performance.now();
  private readonly folder: string;
  /** By path. */
  private loaded: Map<string, Sketch> | undefined;
  /** The packets that have no sketch and could have one. */
  private readonly unsketched: Map<Packet, Stats> = new Map();
  /** The prototype of a packet that is only sketched, which reads the file when any other field is asked for. */
  private readonly unread: object = new Proxy(
    {},
    { get: (_, field: keyof Packet, packet: Packet) => this.complete(packet)[field] },
  );

  constructor(private readonly decided: Decided) {
    this.folder = cacheFor(decided.history.store.root);
  }

  /** Loaded on first use, by when git is already looking for renames. */
  private get sketches(): Map<string, Sketch> {
    return (this.loaded ??= new Map(
      loadSealed<Sketch[]>(join(this.folder, 'sketches'))?.[0].map((sketch) => [sketch[0], sketch]),
    ));
  }

  read(layout: Layout, file: string): Loaded<Packet> | undefined {
    const stats = unlessItFails(() => statOf(layout.path(file)));
    const sketch = this.sketches.get(file);
    if (sketch && stats && sketch[1] === stampOf(stats)) return { value: this.packetOf(sketch), problems: [] };
    this.sketches.delete(file);
    const loaded = readClosed(layout, file);
    // One with a fault is read every time, and so is warned of every time.
    if (stats && loaded?.value && loaded.problems.length === 0) this.unsketched.set(loaded.value, stats);
    return loaded;
  }

  saveSketches(): void {
    if (this.unsketched.size < WORTH_SAVING) return;
    const { store, decisions } = this.decided.history;
    const { dev } = statSync(store.root);
    learnDiskTime(store.layout(), dev);
    const readAt = diskTime(dev) - (performance.now() - this.startedAt);
    for (const packet of decisions) {
      const stats = this.unsketched.get(packet);
      if (stats && isSettled(stats, readAt)) this.sketches.set(packet.file, sketchOf(packet, stats));
    }
    this.unsketched.clear();
    saveSealed(join(this.folder, 'sketches'), decisions.map(({ file }) => this.sketches.get(file)).filter(Boolean));
  }

  /** An index of sketched decisions alone. What a removed one left behind would shift the scores, so it then starts anew. */
  index(): SearchIndex {
    this.saveSketches();
    const { decisions, history } = this.decided;
    const byName = new Map<string, Entry>();
    for (const packet of decisions) {
      const sketch = history.get(packet.id) === packet && this.sketches.get(packet.file);
      if (sketch) byName.set(`${sketch[0]} ${sketch[1]}`, packet);
    }
    const file = join(this.folder, 'words');
    const loaded = loadSealed<Omit<SavedIndex<string>, 'postings'>>(file);
    const entries = loaded?.[0].entries.flatMap((name) => byName.get(name) ?? []);
    const isWhole = loaded && entries?.length === loaded[0].entries.length;
    const index = new SearchIndex(isWhole ? { ...loaded[0], entries, postings: loaded[1] } : undefined);
    const lacking = index.keepOnly([...byName.values()]);
    if (lacking.length < WORTH_SAVING) return index;
    for (const entry of lacking) index.add(entry);
    const names = new Map([...byName].map(([name, entry]) => [entry, name]));
    const { postings, ...rest } = index.saved((entry) => names.get(entry));
    saveSealed(file, rest, postings);
    return index;
  }

  private packetOf([file, , id, folder, state, supersedes, createdAt, closedAt, scopes]: Sketch): Packet {
    return {
      __proto__: this.unread,
      file,
      id,
      folder,
      state,
      supersedes: supersedes ?? undefined,
      createdAt: createdAt ?? undefined,
      closedAt: closedAt ?? undefined,
      scopes,
    } as unknown as Packet;
  }

  private complete(packet: Packet): Packet {
    const { file } = packet;
    const layout = this.decided.history.store.layout();
    const whole = readClosed(layout, file)?.value;
    const stats = unlessItFails(() => statOf(layout.path(file)));
    if (whole && stats && this.sketches.get(file)?.[1] === stampOf(stats))
      return Object.assign(Object.setPrototypeOf(packet, Object.prototype) as Packet, whole);
    this.isSpoilt = true;
    throw new Error(`${file} has changed.`);
  }
}

/** Runs a search on a store that nothing has read yet. If a file changes under it, it runs again on a new one, uncached. */
export async function withSearchCache<T>(store: Store, search: (store: Store) => Promise<T>): Promise<T> {
  const decided = decidedOf(store);
  const cache = new SearchCache(decided);
  decided.history.readFile = (layout, file) => cache.read(layout, file);
  startIndexWith(decided, () => cache.index());
  const searched = search(store);
  await searched.catch(() => undefined);
  if (cache.isSpoilt) return search(new Store(store.root, store.options));
  cache.saveSketches();
  return searched;
}
