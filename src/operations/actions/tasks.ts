import { DecisionError } from '../../core/errors';
import { compact } from '../../core/json';
import { quote } from '../../core/text';
import { requireTask } from '../../store/tasks';
import type { Transaction } from '../../store/transaction';
import { humanOnly } from '../closing';
import { isPerson, type Caller } from '../operation';

export async function setAutoOk({ store, via }: Caller, id: string, autoOk: boolean): Promise<void> {
  if (!isPerson(via)) throw humanOnly('mark a task auto-OK');
  await store.write((transaction: Transaction): void => {
    const task = requireTask(transaction, id);
    if (task.status === 'done') throw new DecisionError('task_closed', `Task ${quote(task.title)} is already done.`);
    transaction.put(task.file, compact({ ...task.raw, auto_ok: autoOk || undefined }));
  });
}
