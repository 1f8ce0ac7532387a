import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Files } from './files';

const SLICE_MS = 5;
/** Gathering more items than this may have taken a slice's time already. */
const FEW = 1000;

export type Read = <T>(reader: (files: Files) => T) => Promise<T>;

/** Visits many items without holding up the process. Each slice is one read, for which `begin` gives the visitor. */
export async function inSlices<T>(
  read: Read,
  items: readonly T[],
  begin: (files: Files) => (item: T) => void,
): Promise<void> {
  for (let next = 0; next < items.length;) {
    if (next > 0 || items.length > FEW) await nextTurn();
    await read((files) => {
      const visit = begin(files);
      const end = performance.now() + SLICE_MS;
      do visit(items[next++] as T);
      while (next < items.length && performance.now() < end);
    });
  }
}
