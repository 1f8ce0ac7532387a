import type { Advice, Task } from '../core/api';
import { mintId, requireTaskId, sameTask } from '../core/ids';
import type { Packet } from '../core/packet';
import { isClosedTask, publicTask, type TaskState } from '../core/task';
import { closedByTask } from '../store/closed/queries';
import { TASKS } from '../store/layout';
import { scanOpen } from '../store/packets';
import { findTask, requireTask } from '../store/tasks';
import type { Transaction } from '../store/write/transaction';
import { invalid } from '../util/errors';
import { compact } from '../util/json';
import { flagOf, textOf } from '../util/lenient';
import { record, text } from '../util/schema';
import { quote, sameText } from '../util/text';
import { putAutoOk } from './actions/tasks';
import { humanOnly } from './closing';
import { defineOperation, isPerson, type Caller } from './operation';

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

/** A deleted task's sign-offs and permissions stay on record, and would count for a new task with its id. */
export function refuseUsedId(transaction: Transaction, field: string, id: string, kinds: Packet['kind'][]): void {
  const earlier = [...closedByTask(transaction)(id).packets, ...scanOpen(transaction).packets].find(
    ({ kind, task }) => kinds.includes(kind) && sameTask(task, id),
  );
  if (!earlier) return;
  const what = earlier.kind === 'approval' ? 'sign-off' : 'permission';
  throw invalid(
    `${field}: ${quote(id)} belonged to an earlier task, whose ${what} is ${earlier.id}. Send another id, or none.`,
  );
}

function addAgain(transaction: Transaction, existing: TaskState, { title, description, autoOk }: NewTask): TaskState {
  // ask_decision knows only the id of a task that it creates.
  const untitled = existing.title === existing.id && !existing.autoOk && !isClosedTask(existing);
  if (!untitled && !sameText(existing.title, title))
    throw invalid(
      `id: there is already a task ${quote(existing.id)}, ${quote(existing.title)}. Send another id, or none.`,
    );
  if (untitled)
    transaction.put(existing.file, {
      ...existing.raw,
      ...compact({ title, description: existing.description ?? description }),
    });
  if (autoOk && !existing.autoOk) putAutoOk(transaction, existing.id, true);
  return requireTask(transaction, existing.id);
}

/** Adding the same task again returns it, so that a retry is safe. */
export async function addNewTask(task: NewTask, { store, via }: Caller): Promise<Task> {
  if (task.autoOk && !isPerson(via)) throw humanOnly('mark a task auto-OK');
  const title = task.title.trim();
  if (title === '') throw invalid('title is missing or empty. Send it with a value.');
  const id = task.id === undefined ? mintId('T') : requireTaskId(task.id, 'id');
  await store.index.catchUp();
  return store.write((transaction) => {
    const existing = findTask(transaction, id);
    const wanted = { ...task, id, title, description: textOf(task.description) };
    if (existing) return publicTask(addAgain(transaction, existing, wanted));
    if (task.id !== undefined) refuseUsedId(transaction, 'id', id, ['approval', 'permission']);
    return publicTask(putTask(transaction, wanted, store.now()));
  });
}

export const addTask = defineOperation({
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
  screen(sent) {
    if (flagOf(sent.autoOk ?? sent.auto_ok)) throw humanOnly('mark a task auto-OK');
  },
  async run(input, caller): Promise<Advice & { task: Task }> {
    const task = await addNewTask(input, caller);
    const where = task.status === 'todo' ? 'It is in the queue.' : `This task was added before, and is ${task.status}.`;
    return { task, next: `${where} Call next_task to take work.` };
  },
});
