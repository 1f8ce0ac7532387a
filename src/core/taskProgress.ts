// How a task stands, in words for a person. The Tasks tree and the command line both say it.
import { plural, quote } from '../util/text';
import type { TaskStatus } from './api';
import { sameTask } from './ids';
import type { Packet } from './packet';
import { isClaimed, lastAnswered, type TaskState } from './task';

/** A status, where `in_progress` is only what an agent has claimed. */
export type Stage = TaskStatus | 'answered';

export interface Progress {
  stage: Stage;
  /** The agent that has the task, or that last asked about it. */
  asker?: string;
  branch?: string;
  /** The titles of the tasks that hold it back. */
  waitsFor: string[];
}

export function openPacketsOf({ packets }: TaskState): Packet[] {
  return packets.filter(({ state }) => state === 'open');
}

/** `all` is the whole queue. */
export function progressOf(task: TaskState, all: TaskState[], now: number): Progress {
  const { status, claim, workplace } = task;
  if (isClaimed(task, now)) return { stage: 'in_progress', asker: claim?.by, branch: claim?.branch, waitsFor: [] };
  if (status === 'done') return { stage: status, branch: workplace?.branch, waitsFor: [] };
  const waitsFor = (task.waitsFor ?? []).map((id) => all.find((other) => sameTask(other.id, id))?.title ?? id);
  const holdsUp = task.approval ?? task.blockingQuestion;
  if (status === 'needs_input' || status === 'awaiting_approval')
    return { stage: status, asker: holdsUp?.askedBy, branch: holdsUp?.branch, waitsFor };
  const answered = lastAnswered(task);
  if (!answered || waitsFor.length > 0) return { stage: 'todo', waitsFor };
  return { stage: 'answered', asker: answered.askedBy, branch: workplace?.branch, waitsFor };
}

const MOST_NAMED = 10;

export function quotedTitles(titles: string[]): string {
  const more = titles.length > MOST_NAMED ? ` and ${titles.length - MOST_NAMED} more` : '';
  return `${titles
    .slice(0, MOST_NAMED)
    .map((title) => quote(title))
    .join(', ')}${more}`;
}

/** What else changes when these tasks are dropped, one sentence each. */
export function effectsOfDropping(dropped: TaskState[], all: TaskState[], now: number): string[] {
  const isDropped = (id: string): boolean => dropped.some((task) => sameTask(task.id, id));
  const questions = dropped.flatMap(openPacketsOf).map(({ title }) => title);
  const freed = all
    .filter(({ id, status, waitsFor }) => !isDropped(id) && status !== 'done' && waitsFor?.some(isDropped))
    .map(({ title }) => title);
  const them = dropped.length === 1 ? 'it' : 'them';
  return [
    dropped.some((task) => isClaimed(task, now)) &&
      `An agent is working on ${dropped.length === 1 ? 'it' : 'one of them'}, and is not stopped.`,
    questions.length > 0 &&
      `This closes ${plural(questions.length, 'question')} unanswered: ${quotedTitles(questions)}.`,
    freed.length > 0 &&
      `${quotedTitles(freed)} ${freed.length === 1 ? 'depends' : 'depend'} on ${them}, and will go ahead without ${them}.`,
  ].filter((effect) => effect !== false);
}
