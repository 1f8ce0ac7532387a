// How the repository's tasks stand. It follows from their files, claims and packets in all checkouts.
import { basename } from 'node:path/posix';
import { DecisionError } from '../../core/errors';
import { sameTask, taskKey } from '../../core/ids';
import type { Packet, Problem } from '../../core/packet';
import { idOfFileName } from '../../core/readPacket';
import { circleThrough, deriveTask, isClaimed, type TaskFile, type TaskState, type Workplace } from '../../core/task';
import { unlessItFails } from '../../util/fs';
import { quote } from '../../util/text';
import { checkoutId } from '../checkouts';
import { closedByTask } from '../closed/queries';
import type { Files } from '../files';
import { homeOf, openInRepository } from '../homes';
import { findKept } from '../kept/copies';
import { folderOf, TASKS } from '../layout';
import { describeProblem, findPacket, hasFileAnywhere, scanOpen } from '../packets';
import type { Store } from '../store';
import { idsNamedIn } from '../unreadable';
import type { Transaction } from '../write/transaction';
import { claimOf } from './claims';
import { branchAt, defineTasks, noteOf, noteTask } from './copies';

export interface TaskScan {
  tasks: TaskState[];
  problems: Problem[];
}

/** Deleting a task's file drops it. Where a packet of it went too, or its branch was left, it was git that swept it away. */
function isSwept(files: Files, { id, packets }: TaskState): boolean {
  const { outlivesFile, heldAt, heldOn } = noteOf(files, id) ?? {};
  const leftBehind = packets.length > 0 && branchAt(files, heldAt) !== heldOn;
  return outlivesFile === true || leftBehind || !packets.every((packet) => hasFileAnywhere(files, packet.id));
}

/** Its file may only be in a stash, so work that is under way can end, and holds back what depends on it. */
function isUnderWay(task: TaskState): boolean {
  return isClaimed(task, Date.now()) || task.packets.some(({ state }) => state === 'open');
}

/** Where the task was last parked or completed. */
function workplaceOf(files: Files, { id, packets, completedAt, status }: TaskState): Workplace | undefined {
  if (!files.place) return undefined;
  if (completedAt && status === 'done') return { branch: noteOf(files, id)?.branch };
  // A change is written where the user made it, which says nothing of the work.
  const last = packets.findLast(({ supersedes }) => !supersedes) ?? packets.at(-1);
  const first = (packet: Packet): Packet =>
    (packet.supersedes !== undefined && findPacket(files, packet.supersedes)?.value) || packet;
  const asked = last && first(last);
  if (!asked) return undefined;
  const home = homeOf(files, asked);
  const isHeir = (findKept(files, asked.id)?.checkout ?? checkoutId(home)) !== checkoutId(home);
  return { checkout: isHeir ? undefined : home.layout.root, branch: asked.branch };
}

function deriveAll(files: Files, taskFiles: TaskFile[]): TaskScan {
  if (taskFiles.length === 0) return { tasks: [], problems: [] };
  const open = openInRepository(files).map(({ packet }) => packet);
  const isBroken = ({ file }: Problem): boolean => !findPacket(files, idOfFileName(basename(file)) ?? '')?.value;
  const broken = scanOpen(files).problems.filter(isBroken);
  const brokenByTask = new Map<string, Problem>();
  for (const problem of broken)
    for (const key of idsNamedIn(files, problem.file, 'task')) brokenByTask.set(key, problem);
  const closedOf = closedByTask(files);
  const tasks = taskFiles.flatMap((file) => {
    const closed = closedOf(file.id);
    const packets = [...closed.packets, ...open.filter(({ task }) => sameTask(task, file.id))];
    const unreadable = brokenByTask.get(taskKey(file.id)) ?? closed.problems[0];
    const task = deriveTask(file, packets, claimOf(files, file.id), unreadable);
    if (file.holder === undefined && !isUnderWay(task) && !isSwept(files, task)) return [];
    return { ...task, workplace: workplaceOf(files, task) };
  });
  // A parked question that has lost its task's id may still be holding one up.
  const parked = broken.filter(({ file }) => folderOf(file) === 'parked');
  return { tasks, problems: [...new Set([...tasks.flatMap(({ unreadable }) => unreadable ?? []), ...parked])] };
}

export function scanTasks(files: Files): TaskScan {
  const found = defineTasks(files);
  const derived = deriveAll(files, found.tasks);
  const all = derived.tasks.filter(({ holder, status }) => holder !== undefined || status !== 'done');
  const unfinished = new Set(all.flatMap(({ id, status }) => (status === 'done' ? [] : taskKey(id))));
  const isUnreadable = (id: string): boolean =>
    !all.some((task) => sameTask(task.id, id)) &&
    found.problems.some(({ file }) => sameTask(file, `${TASKS}/${id}.json`));
  const listed = all.filter((task) => task.holder !== undefined || isSwept(files, task));
  const tasks = listed.map((task) => ({
    ...task,
    waitsFor: task.dependsOn.filter((id) => unfinished.has(taskKey(id)) || isUnreadable(id)),
  }));
  const waiting = tasks.filter(({ id }) => unfinished.has(taskKey(id)));
  const circles = waiting.flatMap(({ id, file }) => {
    const circle = circleThrough(waiting, id);
    return circle ? { file, cause: `depends on itself (${circle.join(' → ')}), so it is never handed out` } : [];
  });
  return { tasks, problems: [...found.problems, ...derived.problems, ...circles] };
}

/** A task's title, for a person. Its id where it has gone. */
export function taskTitle(files: Files, id: string): string {
  return defineTasks(files, id).tasks[0]?.title ?? id;
}

export function findTask(files: Files, id: string): TaskState | undefined {
  const { tasks, problems } = defineTasks(files, id);
  if (tasks.length === 0 && problems.length > 0)
    throw new DecisionError('storage', problems.map(describeProblem).join(' '));
  return deriveAll(files, tasks).tasks[0];
}

export function requireTask(files: Files, id: string): TaskState {
  const task = findTask(files, id);
  if (!task)
    throw new DecisionError(
      'not_found',
      `There is no task ${quote(id)}. Send an id that next_task or add_task returned.`,
    );
  return task;
}

/** Throws while one of the task's packets cannot be read, since a change could contradict it. */
export function requireReadable({ id, unreadable }: TaskState): void {
  if (unreadable)
    throw new DecisionError(
      'storage',
      `Task ${quote(id)} is on hold. Tell the user that ${describeProblem(unreadable)}`,
    );
}

/** The store of the checkout whose file of a task counts, where a change to it belongs. */
export function holderOf(store: Store, id: string): Store {
  const holder = unlessItFails(() => defineTasks(store.peek(), id).tasks[0]?.holder);
  return store.checkouts().find(({ root }) => root === holder) ?? store;
}

/** Call it before a swept packet gets a file again, which would make its task look deleted by hand. */
export function keepTaskOf(transaction: Transaction, { task: id, onlyKept }: Packet): void {
  if (id === undefined || !onlyKept) return;
  const fileless = defineTasks(transaction, id).tasks.filter(({ holder }) => holder === undefined);
  for (const task of deriveAll(transaction, fileless).tasks) noteTask(transaction, task);
}
