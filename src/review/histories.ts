import { History } from '../store/closed/history';
import type { Store } from '../store/store';

const histories = new WeakMap<Store, History>();

/** The store's one history, which may be behind the disk or not yet read. */
export function historyOf(store: Store): History {
  const history = histories.get(store) ?? new History(store);
  histories.set(store, history);
  return history;
}
