import { Decided } from '../store/closed/decided';
import { History } from '../store/closed/history';
import type { Store } from '../store/store';

const histories = new WeakMap<Store, History>();
const decided = new WeakMap<Store, Decided>();

/** The store's one history, which may be behind the disk or not yet read. */
export function historyOf(store: Store): History {
  const history = histories.get(store) ?? new History(store);
  histories.set(store, history);
  return history;
}

/** That history with what the rest of the repository has decided, which may be behind the disk too. */
export function decidedOf(store: Store): Decided {
  const found = decided.get(store) ?? new Decided(historyOf(store));
  decided.set(store, found);
  return found;
}

/** The same from the checkout that the repository was opened in, so that one history serves for all its worktrees. */
export function decidedAround(store: Store): Decided {
  const isViewer = store.repository?.viewer.root === store.root;
  return decidedOf(isViewer ? store : (store.checkouts()[0] ?? store));
}
