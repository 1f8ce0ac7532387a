// What a person does to a task.
import { DecisionError } from '../../core/errors';
import { releaseClaim, requireTask } from '../../store/tasks';
import type { Transaction } from '../../store/write/transaction';
import { compact } from '../../util/json';
import { quote } from '../../util/text';
import { humanOnly } from '../closing';
import { isPerson, type Caller } from '../operation';

export function putAutoOk(transaction: Transaction, id: string, autoOk: boolean): void {
  const task = requireTask(transaction, id);
  if (task.status === 'done') throw new DecisionError('task_closed', `Task ${quote(task.title)} is already done.`);
  // A completion left in the file of a task that was reopened by hand must not end it again.
  transaction.put(task.file, compact({ ...task.raw, auto_ok: autoOk || undefined, completed_at: undefined }));
}

export async function setAutoOk({ store, via }: Caller, id: string, autoOk: boolean): Promise<void> {
  if (!isPerson(via)) throw humanOnly('mark a task auto-OK');
  await store.index.catchUp();
  await store.write((transaction) => putAutoOk(transaction, id, autoOk));
}

/** Puts a task back in the queue before its claim lapses, for when its agent has gone. */
export async function releaseTask({ store }: Caller, id: string): Promise<void> {
  await store.index.catchUp();
  return store.write((transaction) => releaseClaim(transaction, requireTask(transaction, id)));
}
