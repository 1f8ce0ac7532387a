import { readList } from '../../src/inbox/queue';
import { presenceOf } from '../../src/inbox/sentences';
import type { Store } from '../../src/store/store';

export function listIn(store: Store, id: string) {
  return readList({ name: 'project', root: store.root, store }, store.peek(), id, true)!;
}

/** What the panel says of who waits for a list, or has its result. */
export function presenceIn(store: Store, id: string) {
  return presenceOf(listIn(store, id));
}
