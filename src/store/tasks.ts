import { basename } from 'node:path/posix';
import { DecisionError } from '../core/errors';
import { sameTask, taskKey } from '../core/ids';
import type { Problem } from '../core/packet';
import { idOfFileName } from '../core/readPacket';
import {
  CLAIM_LIFE_MS,
  deriveTask,
  isClaimed,
  oldestTaskFirst,
  readTask,
  type TaskFile,
  type TaskState,
} from '../core/task';
import { isObject } from '../util/json';
import { quote } from '../util/text';
import { closedByTask } from './closed/queries';
import type { Files, Loaded } from './files';
import { CLAIMS, folderOf, TASKS } from './layout';
import { describeProblem, findPacket, listFolder, scanOpen } from './packets';
import { idsNamedIn } from './unreadable';
import type { Transaction } from './write/transaction';

function loadTask(files: Files, name: string): Loaded<TaskFile> | undefined {
  return files.load(`${TASKS}/${name}`, (json, causes) => readTask(json, name, causes));
}

function claimFile(id: string): string {
  return `${CLAIMS}/${taskKey(id)}.json`;
}

function deriveAll(files: Files, taskFiles: TaskFile[]): { tasks: TaskState[]; problems: Problem[] } {
  if (taskFiles.length === 0) return { tasks: [], problems: [] };
  const { packets, problems } = scanOpen(files);
  const open = packets.filter(({ task }) => task !== undefined);
  const broken = problems.filter(({ file }) => !findPacket(files, idOfFileName(basename(file)) ?? '')?.value);
  const brokenByTask = new Map<string, Problem>();
  for (const problem of broken)
    for (const key of idsNamedIn(files, problem.file, 'task')) brokenByTask.set(key, problem);
  const closedOf = closedByTask(files);
  const tasks = taskFiles.map((file) => {
    const own = open.filter(({ task }) => sameTask(task, file.id));
    const closed = closedOf(file.id);
    const until = files.load(claimFile(file.id), (json) => (isObject(json) && Number(json.until)) || 0)?.value;
    return deriveTask(
      file,
      [...closed.packets, ...own],
      until,
      brokenByTask.get(taskKey(file.id)) ?? closed.problems[0],
    );
  });
  // A parked question that has lost its task's id may still be holding one up.
  const parked = broken.filter(({ file }) => folderOf(file) === 'parked');
  return { tasks, problems: [...new Set([...tasks.flatMap(({ unreadable }) => unreadable ?? []), ...parked])] };
}

/** The tasks' files, oldest first, without their state. */
export function scanTaskFiles(files: Files): { tasks: TaskFile[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const tasks = listFolder(files, TASKS, problems).flatMap((name) => {
    const loaded = loadTask(files, name);
    problems.push(...(loaded?.problems ?? []));
    return loaded?.value ?? [];
  });
  return { tasks: tasks.sort(oldestTaskFirst), problems };
}

export function hasTasks(files: Files): boolean {
  return files.names(TASKS).length > 0;
}

export function scanTasks(files: Files): { tasks: TaskState[]; problems: Problem[] } {
  const found = scanTaskFiles(files);
  const { tasks, problems } = deriveAll(files, found.tasks);
  return { tasks, problems: [...found.problems, ...problems] };
}

export function findTaskFile(files: Files, id: string): Loaded<TaskFile> | undefined {
  const name = files.names(TASKS).find((candidate) => taskKey(candidate) === taskKey(`${id}.json`));
  return name === undefined ? undefined : loadTask(files, name);
}

export function findTask(files: Files, id: string): TaskState | undefined {
  const loaded = findTaskFile(files, id);
  if (loaded && !loaded.value) throw new DecisionError('storage', loaded.problems.map(describeProblem).join(' '));
  return loaded?.value && deriveAll(files, [loaded.value]).tasks[0];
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

export function claimTask(transaction: Transaction, id: string, now: number): void {
  transaction.put(claimFile(id), { until: now + CLAIM_LIFE_MS });
}

/** A call on a task shows that its agent is still at work. */
export function renewClaim(transaction: Transaction, task: TaskState, now: number): void {
  if (isClaimed(task, now)) claimTask(transaction, task.id, now);
}

export function releaseClaim(transaction: Transaction, task: TaskState): void {
  if (task.claimedUntil) transaction.put(claimFile(task.id), { until: 0 });
}
