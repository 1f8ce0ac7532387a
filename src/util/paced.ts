import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 5;

/** Visits each item, and lets the process do its other work in between. */
export async function paced<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let end = performance.now() + SLICE_MS;
  for (const item of items) {
    visit(item);
    if (performance.now() < end) continue;
    await nextTurn();
    end = performance.now() + SLICE_MS;
  }
}
