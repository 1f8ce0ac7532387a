import type { Advice, Task } from '../core/api';
import { invalid } from '../core/errors';
import { flagOf } from '../core/fields';
import { mintId, requireTaskId } from '../core/ids';
import { compact } from '../core/json';
import { record, text } from '../core/schema';
import { publicTask, type TaskState } from '../core/task';
import { quote, sameText } from '../core/text';
import { TASKS } from '../store/layout';
import { findTask, requireTask } from '../store/tasks';
import type { Transaction } from '../store/transaction';
import { humanOnly } from './closing';
import { isPerson, type Caller, type Operation } from './operation';

export interface NewTask {
  title: string;
  id?: string;
  description?: string;
  autoOk?: boolean;
}

export function putTask(
  transaction: Transaction,
  { id, title, description, autoOk }: NewTask & { id: string },
  at: string,
): TaskState {
  transaction.put(
    `${TASKS}/${id}.json`,
    compact({ id, title, description, auto_ok: autoOk || undefined, created_at: at }),
  );
  return requireTask(transaction, id);
}

/** Adding the same task again returns it, so that a retry is safe. */
export async function addNewTask(task: NewTask, { store, via }: Caller): Promise<Task> {
  if (task.autoOk && !isPerson(via)) throw humanOnly('mark a task auto-OK');
  if (task.title.trim() === '') throw invalid('title is missing or empty. Send it with a value.');
  const id = task.id === undefined ? mintId('T') : requireTaskId(task.id, 'id');
  return store.write((transaction: Transaction): Task => {
    const existing = findTask(transaction, id);
    if (!existing) return publicTask(putTask(transaction, { ...task, id }, store.now()));
    if (sameText(existing.title, task.title) && (existing.autoOk || !task.autoOk)) return publicTask(existing);
    throw invalid(
      `id: there is already a task ${quote(existing.id)}, ${quote(existing.title)}. Send another id, or none.`,
    );
  });
}

export const addTask: Operation<NewTask, Advice & { task: Task }> = {
  name: 'add_task',
  title: 'Add Task',
  description:
    "Add a piece of work to the project's queue, for next_task to hand out. A task is done only once the user approves it, unless they have marked it auto-OK.",
  tool: true,
  schema: record(
    {
      title: text('What is to be done, in one line.'),
      id: text('Up to 80 letters, digits, ".", "_", "-" or "#". Default: a new one.'),
      description: text('Details for whoever takes it.'),
    },
    ['title'],
  ),
  screen(sent: Record<string, unknown>): void {
    if (flagOf(sent.autoOk ?? sent.auto_ok)) throw humanOnly('mark a task auto-OK');
  },
  async run(input: NewTask, caller: Caller): Promise<Advice & { task: Task }> {
    return { task: await addNewTask(input, caller), next: 'It is in the queue. Call next_task to take work.' };
  },
};
