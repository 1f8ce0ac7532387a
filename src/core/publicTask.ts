// A task as agents are told of it, with its answers as comments.
import { compact } from '../util/json';
import type { Task, TaskComment } from './api';
import { lastClosedFirst, notesOf, SKIPPED, type Packet } from './packet';
import { particularsOf } from './particulars';
import { verdictOf } from './rule';
import { olderVersions } from './supersession';
import { APPROVE, type TaskState } from './task';

/** The most of a question's context that a comment repeats. */
const COMMENT_TEXT_LENGTH = 2000;

/** What was said about a packet, which the agent that gets the task may never have seen. */
function backgroundOf(packet: Packet, replaced: Packet[]): Partial<TaskComment> {
  const find = (id: string): Packet | undefined => replaced.find((other) => other.id === id);
  const older = olderVersions(find, packet);
  const notes = [...older.toReversed(), packet].flatMap(notesOf);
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
    ...verdictOf(packet),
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
  const dependsOn = task.dependsOn.length > 0 ? task.dependsOn : undefined;
  return compact({ id, title, description, status, autoOk, dependsOn, ...task.workplace, comments });
}
