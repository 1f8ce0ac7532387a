import { invalid } from '../util/errors';
import { isObject, type JsonObject } from '../util/json';
import { dateOf, flagOf, textOf } from '../util/lenient';
import { jsonStem } from '../util/paths';
import { compareText, oneLine, quote } from '../util/text';
import type { TaskStatus } from './api';
import { asTaskId, sameTask, taskKey } from './ids';
import { lastClosedFirst, oldestFirst, type Packet, type Problem } from './packet';
import { linksAmong, replacementsOf } from './supersession';

/** A claim lapses after this long without a call on its task. */
export const CLAIM_LIFE_MS = 60 * 60 * 1000;

export const APPROVE = 'approve';
export const SEND_BACK = 'send-back';

/** A task's file. It holds no status, so the file and the packets cannot disagree. */
export interface TaskFile {
  id: string;
  /** The path below `.paqad/decisions`. */
  file: string;
  title: string;
  description?: string;
  autoOk: boolean;
  dependsOn: string[];
  createdAt?: string;
  /** Set when an auto-OK task is completed. */
  completedAt?: string;
  summary?: string;
  raw: JsonObject;
  /** The root of the checkout whose file counts. */
  holder?: string;
}

export interface Workplace {
  /** The checkout's root. Absent if it has been removed. */
  checkout?: string;
  branch?: string;
}

export interface Claim extends Workplace {
  /** When it lapses, in milliseconds. 0 once it has been released. */
  until: number;
  by?: string;
}

export interface TaskState extends TaskFile {
  status: TaskStatus;
  /** Oldest first, without the ones that were replaced. */
  packets: Packet[];
  /** The ones that a changed answer replaced. */
  replaced: Packet[];
  blockingQuestion?: Packet;
  /** The sign-off that is open or was granted. */
  approval?: Packet;
  /** A packet of this task that cannot be read. It may hold a refusal or an approval, so the task waits for it. */
  unreadable?: Problem;
  claim?: Claim;
  /** Where it was last parked or completed. */
  workplace?: Workplace;
  /** The tasks that it depends on and that are not done. Known where all tasks were read. */
  waitsFor?: string[];
}

/** A task whose order cannot be read must not be handed out as if it had none. */
function readDependencies(value: unknown): string[] {
  const items = typeof value === 'string' ? value.split(',') : [value ?? []].flat();
  return items
    .filter((item) => typeof item !== 'string' || item.trim() !== '')
    .map((item) => {
      const id = asTaskId(item);
      if (!id) throw invalid(`has ${oneLine(JSON.stringify(item), 80)} in "depends_on", which is not a task's id`);
      return id;
    });
}

export function readTask(raw: unknown, name: string, causes: string[]): TaskFile {
  if (!isObject(raw)) throw invalid('is not a JSON object');
  const named = asTaskId(jsonStem(name));
  if (!named) throw invalid('is not named like a task (<id>.json)');
  const id = textOf(raw.id)?.trim() ?? named;
  if (taskKey(id) !== taskKey(named)) throw invalid(`has the id ${quote(id)}, which differs from its file name`);
  return {
    id,
    file: `tasks/${name}`,
    title: textOf(raw.title) ?? id,
    description: textOf(raw.description),
    autoOk: flagOf(raw.auto_ok) === true,
    dependsOn: readDependencies(raw.depends_on ?? raw.dependsOn),
    createdAt: dateOf(raw, 'created_at', causes),
    completedAt: dateOf(raw, 'completed_at', causes),
    summary: textOf(raw.summary),
    raw,
  };
}

export function deriveTask(file: TaskFile, all: Packet[], claim: Claim | undefined, unreadable?: Problem): TaskState {
  const links = linksAmong(all);
  const replaced = all.filter((packet) => replacementsOf(links, packet).length > 0);
  const packets = all.filter((packet) => !replaced.includes(packet)).sort(oldestFirst);
  const blockingQuestion = packets.find(({ state, blocking }) => state === 'open' && blocking);
  const signOffs = packets.filter(({ kind }) => kind === 'approval');
  // An open one counts whatever its date says: a merge can bring one from another branch.
  const latest = signOffs.findLast(({ state }) => state === 'open') ?? signOffs.at(-1);
  const approval = latest?.state === 'open' || latest?.answer?.key === APPROVE ? latest : undefined;

  let status: TaskStatus = packets.length > 0 || claim ? 'in_progress' : 'todo';
  if (blockingQuestion || unreadable) status = 'needs_input';
  if (approval) status = approval.answer ? 'done' : 'awaiting_approval';
  if (file.completedAt && file.autoOk) status = 'done';
  return { ...file, status, packets, replaced, blockingQuestion, approval, unreadable, claim };
}

/** Open or closed. */
export function lastSignOff({ packets }: TaskState): Packet | undefined {
  return packets.findLast(({ kind }) => kind === 'approval');
}

export function wasSentBack(task: TaskState): boolean {
  return lastSignOff(task)?.answer?.key === SEND_BACK;
}

export function lastAnswered({ packets }: TaskState): Packet | undefined {
  return packets.filter(({ answer }) => answer !== undefined).sort(lastClosedFirst)[0];
}

export function isClosedTask({ status }: TaskState): boolean {
  return status === 'done' || status === 'awaiting_approval';
}

/** A claim on a task that is out of the queue means nothing. Git can park a task without touching its claim. */
export function isClaimed({ status, claim }: TaskState, now: number): boolean {
  return status === 'in_progress' && (claim?.until ?? 0) > now;
}

function lastAnswerTime(task: TaskState): string {
  return lastAnswered(task)?.closedAt ?? '';
}

/** Making one is slow, and `localeCompare` does it for each pair. */
let byNumber: Intl.Collator | undefined;

function compareIds(a: string, b: string): number {
  return (byNumber ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
}

export function oldestTaskFirst(a: TaskFile, b: TaskFile): number {
  return compareText(a.createdAt ?? '', b.createdAt ?? '') || compareIds(a.id, b.id);
}

/** The ids that lead from a task back to itself, if any do. */
export function circleThrough(tasks: Pick<TaskFile, 'id' | 'dependsOn'>[], id: string): string[] | undefined {
  const paths = new Map([[taskKey(id), [id]]]);
  for (const [key, path] of paths)
    for (const next of tasks.find((task) => sameTask(task.id, key))?.dependsOn ?? []) {
      if (sameTask(next, id)) return [...path, id];
      if (!paths.has(taskKey(next))) paths.set(taskKey(next), [...path, next]);
    }
  return undefined;
}

/**
 * The tasks that an agent in a checkout may take: the most recently answered first, then the oldest. One that another
 * checkout parked comes last, since the work so far is there.
 */
export function queueOf(tasks: TaskState[], now: number, checkout?: string): TaskState[] {
  const isOthers = ({ workplace }: TaskState): number => Number((workplace?.checkout ?? checkout) !== checkout);
  return tasks
    .filter((task) => (task.status === 'todo' || task.status === 'in_progress') && !isClaimed(task, now))
    .filter(({ waitsFor }) => !waitsFor?.length)
    .sort(
      (a, b) => isOthers(a) - isOthers(b) || compareText(lastAnswerTime(b), lastAnswerTime(a)) || oldestTaskFirst(a, b),
    );
}
