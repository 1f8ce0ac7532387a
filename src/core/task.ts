import { invalid } from '../util/errors';
import { compact, isObject, type JsonObject } from '../util/json';
import { dateOf, flagOf, textOf } from '../util/lenient';
import { compareText, quote } from '../util/text';
import type { Task, TaskComment, TaskStatus } from './api';
import { asTaskId, taskKey } from './ids';
import { lastClosedFirst, oldestFirst, SKIPPED, type Packet, type Problem } from './packet';
import { particularsOf } from './particulars';
import { grantedBy } from './permission';
import { linksAmong, olderIds, replacementsOf } from './supersession';

/** A claim lapses after this long without a call on its task. */
export const CLAIM_LIFE_MS = 60 * 60 * 1000;

/** The most of a question's context that a comment repeats. */
const COMMENT_TEXT_LENGTH = 2000;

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
  createdAt?: string;
  /** Set when an auto-OK task is completed. */
  completedAt?: string;
  summary?: string;
  raw: JsonObject;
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
  /** When the claim lapses, in milliseconds. 0 once it has been released. */
  claimedUntil?: number;
}

export function readTask(raw: unknown, name: string, causes: string[]): TaskFile {
  if (!isObject(raw)) throw invalid('is not a JSON object');
  const named = asTaskId(name.slice(0, -'.json'.length));
  if (!named) throw invalid('is not named like a task (<id>.json)');
  const id = textOf(raw.id)?.trim() ?? named;
  if (taskKey(id) !== taskKey(named)) throw invalid(`has the id ${quote(id)}, which differs from its file name`);
  return {
    id,
    file: `tasks/${name}`,
    title: textOf(raw.title) ?? id,
    description: textOf(raw.description),
    autoOk: flagOf(raw.auto_ok) === true,
    createdAt: dateOf(raw, 'created_at', causes),
    completedAt: dateOf(raw, 'completed_at', causes),
    summary: textOf(raw.summary),
    raw,
  };
}

export function deriveTask(
  file: TaskFile,
  all: Packet[],
  claimedUntil: number | undefined,
  unreadable?: Problem,
): TaskState {
  const links = linksAmong(all);
  const replaced = all.filter((packet) => replacementsOf(links, packet).length > 0);
  const packets = all.filter((packet) => !replaced.includes(packet)).sort(oldestFirst);
  const blockingQuestion = packets.find(({ state, blocking }) => state === 'open' && blocking);
  const signOffs = packets.filter(({ kind }) => kind === 'approval');
  // An open one counts whatever its date says: a merge can bring one from another branch.
  const latest = signOffs.findLast(({ state }) => state === 'open') ?? signOffs.at(-1);
  const approval = latest?.state === 'open' || latest?.answer?.key === APPROVE ? latest : undefined;

  let status: TaskStatus = packets.length > 0 || claimedUntil !== undefined ? 'in_progress' : 'todo';
  if (blockingQuestion || unreadable) status = 'needs_input';
  if (approval) status = approval.answer ? 'done' : 'awaiting_approval';
  if (file.completedAt && file.autoOk) status = 'done';
  return { ...file, status, packets, replaced, blockingQuestion, approval, unreadable, claimedUntil };
}

export function isClosedTask({ status }: TaskState): boolean {
  return status === 'done' || status === 'awaiting_approval';
}

/** A claim on a task that is out of the queue means nothing. Git can park a task without touching its claim. */
export function isClaimed({ status, claimedUntil = 0 }: TaskState, now: number): boolean {
  return status === 'in_progress' && claimedUntil > now;
}

function lastAnswerTime({ packets }: TaskState): string {
  return packets.filter(({ answer }) => answer !== undefined).sort(lastClosedFirst)[0]?.closedAt ?? '';
}

export function oldestTaskFirst(a: TaskFile, b: TaskFile): number {
  return compareText(a.createdAt ?? '', b.createdAt ?? '') || a.id.localeCompare(b.id, 'en', { numeric: true });
}

/** The tasks that an agent may take: the most recently answered first, then the oldest. */
export function queueOf(tasks: TaskState[], now: number): TaskState[] {
  return tasks
    .filter((task) => (task.status === 'todo' || task.status === 'in_progress') && !isClaimed(task, now))
    .sort((a, b) => compareText(lastAnswerTime(b), lastAnswerTime(a)) || oldestTaskFirst(a, b));
}

/** What was said about a packet, which the agent that gets the task may never have seen. */
function backgroundOf(packet: Packet, replaced: Packet[]): Partial<TaskComment> {
  const find = (id: string): Packet | undefined => replaced.find((other) => other.id === id);
  const older = olderIds(find, packet).flatMap((id) => find(id) ?? []);
  const notes = [...older.toReversed(), packet].flatMap(({ discussion }) => discussion.map(({ text }) => text));
  return {
    ...(packet.kind === 'approval' ? { summary: packet.context } : particularsOf(packet, COMMENT_TEXT_LENGTH)),
    notes: notes.length > 0 ? notes : undefined,
    previous_answer: older[0]?.answer?.label,
  };
}

function commentOf(packet: Packet, replaced: Packet[]): TaskComment {
  const { answer, title: question, withdrawnReason } = packet;
  const about = { at: packet.closedAt, decisionId: packet.id, question, ...backgroundOf(packet, replaced) };
  if (!answer) {
    const text =
      withdrawnReason === SKIPPED
        ? `The user set this aside, which is not consent: ${question}`
        : `Withdrawn without an answer: ${question}${withdrawnReason ? ` (${withdrawnReason})` : ''}`;
    return compact({ kind: 'withdrawal', text, ...about });
  }
  const note = answer.rationale && ` Note: ${answer.rationale}`;
  const fields = {
    ...about,
    answer: answer.label,
    granted: grantedBy(packet),
    rationale: answer.rationale || undefined,
    via: answer.via,
  };
  if (packet.kind !== 'approval')
    return compact({ kind: 'answer', text: `${question} Answer: ${answer.label}${note && `.${note}`}`, ...fields });
  return answer.key === APPROVE
    ? compact({ kind: 'approval', text: `Approved.${note}`, ...fields })
    : compact({ kind: 'send-back', text: `Sent back.${note}`, ...fields });
}

export function publicTask(task: TaskState): Task {
  const { id, title, description, status, autoOk, summary, completedAt } = task;
  const closed = task.packets.filter(({ state }) => state !== 'open');
  const comments = closed
    .sort(lastClosedFirst)
    .reverse()
    .map((packet) => commentOf(packet, task.replaced));
  if (summary && status === 'done') comments.push(compact({ kind: 'summary', text: summary, at: completedAt }));
  return compact({ id, title, description, status, autoOk, comments });
}
