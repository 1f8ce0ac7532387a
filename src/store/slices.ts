import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Files } from './files';

const SLICE_MS = 5;
/** Gathering more items than this may have taken a slice's time already. */
const FEW = 1000;

/** Visits many items without holding up the process. Each slice is one `read`. */
export async function inSlices<T>(
  read: (slice: (files: Files) => void) => void | Promise<void>,
  items: readonly T[],
  visit: (item: T, files: Files) => void,
): Promise<void> {
  for (let next = 0; next < items.length;) {
    if (next > 0 || items.length > FEW) await nextTurn();
    await read((files) => {
      const end = performance.now() + SLICE_MS;
      do visit(items[next++] as T, files);
      while (next < items.length && performance.now() < end);
    });
  }
}
