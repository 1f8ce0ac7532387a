import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Files } from '../store/files';
import type { Store } from '../store/store';

const SLICE_MS = 5;

/**
 * Visits many items without holding up the process. Each slice is a read of the store, so it also
 * waits for any question or answer that is being written. `begin` gives the visitor for one slice.
 */
export async function inSlices<T>(
  store: Store,
  items: readonly T[],
  begin: (files: Files) => (item: T) => void,
): Promise<void> {
  for (let next = 0; next < items.length;) {
    if (next > 0) await nextTurn();
    await store.read((files: Files): void => {
      const visit = begin(files);
      const end = performance.now() + SLICE_MS;
      do visit(items[next++] as T);
      while (next < items.length && performance.now() < end);
    });
  }
}
