// The closed packets that other checkouts have and this one lacks. Checkouts share most of their record, so comparing
// the names leaves little to read.
import { CLOSED_FOLDERS } from '../../core/packet';
import { Files, type FileCache } from '../files';
import { closedFolders, isSettled } from '../freshness';

/** Every closed file's path that was seen in a repository, held once however many checkouts have it. */
class Paths {
  readonly all: string[] = [];
  private readonly slots: Map<string, Map<string, number>> = new Map();
  /** By a store's cache. */
  private readonly listings: WeakMap<FileCache, { stamp: string; has: Uint8Array }> = new WeakMap();

  /** For each of `all`, 1 if the checkout has it. */
  heldBy({ layout, cache }: Files): Uint8Array {
    const { stamp, changedAt } = closedFolders(layout);
    const known = cache && this.listings.get(cache);
    if (known?.stamp === stamp) return known.has;
    const listedAt = Date.now();
    const slots = CLOSED_FOLDERS.map((folder) => this.slotsOf(folder, new Files(layout).names(folder)));
    const has = new Uint8Array(this.all.length);
    for (const ofFolder of slots) for (const slot of ofFolder) has[slot] = 1;
    if (cache && isSettled(changedAt, listedAt)) this.listings.set(cache, { stamp, has });
    return has;
  }

  private slotsOf(folder: string, names: string[]): number[] {
    const slots = this.slots.get(folder) ?? new Map<string, number>();
    this.slots.set(folder, slots);
    return names.map((name) => {
      const known = slots.get(name);
      if (known !== undefined) return known;
      slots.set(name, this.all.length);
      return this.all.push(`${folder}/${name}`) - 1;
    });
  }
}

/** By the shared store's cache. */
const pathsByRepository = new WeakMap<FileCache, Paths>();

/** Compares other checkouts with one, as it is now. Each call lists at most one, so a caller can pause between them. */
export class Comparison {
  private readonly paths: Paths;
  private ours: Uint8Array | undefined;

  constructor(private readonly own: Files) {
    const key = own.place?.shared.cache;
    this.paths = (key && pathsByRepository.get(key)) ?? new Paths();
    if (key) pathsByRepository.set(key, this.paths);
  }

  listOwn(): Uint8Array {
    return (this.ours ??= this.paths.heldBy(this.own));
  }

  /** The closed files that only the other has, and those that both have and that `isInDoubt` picks. */
  filesOf(other: Files, isInDoubt?: (file: string) => boolean): string[] {
    const [ours, theirs] = [this.listOwn(), this.paths.heldBy(other)];
    return this.paths.all.filter((file, slot) => theirs[slot] && (!ours[slot] || isInDoubt?.(file)));
  }
}
