import type { AnsweredDecision, OpenDecision, OpenDecisionsResult } from '../core/api';
import { requireTaskId, sameTask } from '../core/ids';
import { lastClosedFirst, type Packet } from '../core/packet';
import { particularsOf } from '../core/particulars';
import { grantedBy, refusalAdvice } from '../core/permission';
import { isClaimed } from '../core/task';
import { latestAnswers, replacementOf } from '../store/closed/queries';
import type { Files } from '../store/files';
import { findPacket, scanOpen, withWarning, type Scan } from '../store/packets';
import type { Store } from '../store/store';
import { findTask, renewClaim, requireTask } from '../store/tasks';
import { compact } from '../util/json';
import { record, text } from '../util/schema';
import { defineOperation } from './operation';

const DAY_MS = 24 * 60 * 60 * 1000;
const RECENT_MS = 7 * DAY_MS;
/** An agent may still be building on the old answer, so a change is news for longer. */
const CHANGED_MS = 30 * DAY_MS;

/** Enough of a context to tell questions apart, in a list that an agent reads at every start. */
const TEXT_LENGTH = 300;

function openEntry(packet: Packet): OpenDecision {
  const { id, title, task, kind, blocking, collection, discussion } = packet;
  return compact({
    id,
    question: title,
    task,
    kind,
    blocking: task === undefined ? undefined : blocking,
    listId: collection?.id,
    notes: discussion.length > 0 ? discussion.map((remark) => remark.text) : undefined,
    ...particularsOf(packet, TEXT_LENGTH),
  });
}

function answeredEntry(files: Files, packet: Packet): AnsweredDecision {
  const { answer, closedAt, supersedes } = packet;
  return compact({
    ...openEntry(packet),
    answer: answer?.label ?? '',
    granted: grantedBy(packet),
    rationale: answer?.rationale || undefined,
    via: answer?.via,
    resolved_at: closedAt,
    supersedes,
    previous_answer: supersedes === undefined ? undefined : findPacket(files, supersedes)?.value?.answer?.label,
  });
}

function recentAnswers(files: Files, now: number): Scan {
  const { packets, problems } = latestAnswers(files);
  const isNews = (packet: Packet): boolean =>
    now - Date.parse(packet.closedAt ?? '') < (packet.supersedes ? CHANGED_MS : RECENT_MS) &&
    !replacementOf(files, packet);
  return { packets: packets.filter(isNews), problems };
}

/** An unknown id is no error: an agent may use its own tracker's ids, and has then asked nothing yet. */
function taskAnswers(files: Files, id: string): Scan {
  const { packets = [], unreadable } = findTask(files, id) ?? {};
  const isAnswered = ({ answer }: Packet): boolean => answer !== undefined;
  return { packets: packets.filter(isAnswered).sort(lastClosedFirst), problems: unreadable ? [unreadable] : [] };
}

async function keepClaim(store: Store, id: string): Promise<void> {
  const task = await store.read((files) => findTask(files, id));
  if (!task || !isClaimed(task, store.clock())) return;
  await store
    .write((transaction) => renewClaim(transaction, requireTask(transaction, id), store.clock()))
    // A full disk must not keep the answers from the agent.
    .catch(() => undefined);
}

export const listOpenDecisions = defineOperation({
  name: 'list_open_decisions',
  title: 'List Open Decisions',
  description:
    'Call this at the start of a run. It lists the questions that still wait for the user, the latest answers of the past 7 days, ' +
    'and answers changed in the past 30 days. Reading does not consume them.',
  tool: true,
  readOnly: true,
  schema: record({ task: text("Only this task's questions, with all its answers.") }),
  async run(input, { store }): Promise<OpenDecisionsResult> {
    const task = input.task === undefined ? undefined : requireTaskId(input.task, 'task');
    await store.index.catchUp();
    if (task) await keepClaim(store, task);
    return store.read((files) => {
      const { packets, problems } = scanOpen(files);
      const open = packets.filter((packet) => !task || sameTask(packet.task, task));
      const { packets: answered, problems: unread } = task
        ? taskAnswers(files, task)
        : recentAnswers(files, store.clock());
      const advice =
        open.length + answered.length === 0
          ? 'Nothing is open or newly answered. Go on with your work.'
          : 'Follow the answers, each only for the context and files that it was asked about; one with supersedes replaces an earlier answer. Do not ask the open questions again, and do not assume their answers.';
      const answers = answered.map((packet) => answeredEntry(files, packet));
      return {
        open: open.map(openEntry),
        answered: answers,
        next: withWarning([advice, refusalAdvice(answers)].filter(Boolean).join(' '), [...problems, ...unread]),
      };
    });
  },
});
