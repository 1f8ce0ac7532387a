// Load this with `import()` only: a second copy in another bundle would keep a second history and a second index.
import { History } from '../store/closed/history';
import type { Store } from '../store/store';

export { findPrecedents } from './precedents';
export { search } from './search';

const histories = new WeakMap<Store, History>();

export function historyOf(store: Store): History {
  const history = histories.get(store) ?? new History(store);
  histories.set(store, history);
  return history;
}
