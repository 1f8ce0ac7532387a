import { listStatusOf } from '../../core/list';
import { findList, saveList } from '../../store/lists';
import type { Transaction } from '../../store/write/transaction';

/** An asker that closes its own list knows that it has ended. Asking the same again is then a new question. */
export function markEndedByAsker(transaction: Transaction, id: string): void {
  const list = findList(transaction, id);
  if (list && listStatusOf(list) === 'complete') saveList(transaction, { ...list.record, finished: true });
}
