// What a person does to a task.
import { DecisionError } from '../../core/errors';
import type { TaskState } from '../../core/task';
import { findHome } from '../../store/homes';
import { findPacket } from '../../store/packets';
import { releaseClaim, removeTaskFile } from '../../store/tasks/claims';
import { noteTask, putTaskFile } from '../../store/tasks/copies';
import { holderOf, requireTask } from '../../store/tasks/state';
import type { Transaction } from '../../store/write/transaction';
import { invalid } from '../../util/errors';
import { compact, type JsonObject } from '../../util/json';
import { quote } from '../../util/text';
import { humanOnly, withdrawOpen } from '../closing';
import { isPerson, signatureOf, type Caller } from '../operation';

const DROPPED = 'The user dropped the task.';

/** Changes fields of a task's file, and nothing else about it. */
export function editTask(transaction: Transaction, task: TaskState, fields: JsonObject): void {
  const { file, raw, autoOk, completedAt, summary } = task;
  putTaskFile(transaction, file, { ...raw, ...fields }, { autoOk, completedAt, summary });
}

export function putAutoOk(transaction: Transaction, id: string, autoOk: boolean): void {
  const task = requireTask(transaction, id);
  if (task.status === 'done') throw new DecisionError('task_closed', `Task ${quote(task.title)} is already done.`);
  // A completion left in the file of a task that was reopened by hand must not end it again.
  putTaskFile(transaction, task.file, compact({ ...task.raw, auto_ok: autoOk || undefined, completed_at: undefined }));
  noteTask(transaction, { ...requireTask(transaction, id), autoOk }, { needsSignOff: !autoOk });
}

/** Runs in the checkout that has the task's file, and touches no other. */
async function changeTask<T>(
  caller: Caller,
  id: string,
  change: (transaction: Transaction, task: TaskState) => T,
): Promise<T> {
  const store = holderOf(caller.store, id);
  await store.index.catchUp();
  return store.write((transaction) => change(transaction, requireTask(transaction, id)));
}

export async function setAutoOk(caller: Caller, id: string, autoOk: boolean): Promise<void> {
  if (!isPerson(caller.via)) throw humanOnly('mark a task auto-OK');
  await changeTask(caller, id, (transaction) => putAutoOk(transaction, id, autoOk));
}

/** Puts a task back in the queue before its claim lapses, for when its agent has gone. */
export function releaseTask(caller: Caller, id: string): Promise<void> {
  return changeTask(caller, id, releaseClaim);
}

export async function renameTask(caller: Caller, id: string, title: string): Promise<void> {
  if (title.trim() === '') throw invalid('A task needs a title.');
  await changeTask(caller, id, (transaction, task) => editTask(transaction, task, { title: title.trim() }));
}

/** Takes a task out of the queue for good, and withdraws its open questions, each in its own checkout. */
export async function dropTask(caller: Caller, id: string): Promise<void> {
  if (!isPerson(caller.via)) throw humanOnly('drop a task');
  const by = await signatureOf(caller);
  // The task goes first, or withdrawing its blocking question would hand it to an agent.
  const packets = await changeTask(caller, id, (transaction, task) => {
    noteTask(transaction, task, { dropped: true });
    removeTaskFile(transaction, task);
    return task.packets;
  });
  for (const { id: question } of packets.filter(({ state }) => state === 'open'))
    await (findHome(caller.store, question) ?? caller.store).write((transaction) => {
      const packet = findPacket(transaction, question)?.value;
      if (packet?.state === 'open') withdrawOpen(transaction, packet, DROPPED, by);
    });
}
