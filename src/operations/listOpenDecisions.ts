import type { AnsweredDecision, OpenDecision, OpenDecisionsResult } from '../core/api';
import { requireTaskId, sameTask } from '../core/ids';
import { lastClosedFirst, notesOf, type Packet } from '../core/packet';
import { particularsOf } from '../core/particulars';
import { refusalAdvice } from '../core/permission';
import { ruleAdvice, verdictOf } from '../core/rule';
import { olderVersions } from '../core/supersession';
import { isClaimed } from '../core/task';
import { latestAnswers, replacementOf } from '../store/closed/queries';
import type { Files } from '../store/files';
import { homeOf, openInRepository } from '../store/homes';
import { overruledBy } from '../store/kept/copies';
import { findFile, findPacket, scanOpen, withWarning, type Scan } from '../store/packets';
import type { Store } from '../store/store';
import { renewClaim } from '../store/tasks/claims';
import { findTask, requireTask } from '../store/tasks/state';
import { compact } from '../util/json';
import { integer, record, text } from '../util/schema';
import { DAY_MS } from '../util/sizes';
import { defineOperation } from './operation';

const RECENT_MS = 7 * DAY_MS;
/** An agent may still be building on the old answer, so a change is news for longer. */
const CHANGED_MS = 30 * DAY_MS;

/** Enough of a context to tell questions apart, in a list that an agent reads at every start. */
const TEXT_LENGTH = 300;

const FOLLOW =
  'Follow the answers, each only for the context and files that it was asked about; one with supersedes replaces an earlier answer. Do not ask the open questions again, and do not assume their answers.';
const LEFT_OUT = 'more counts those that were left out: raise limit, or find one with search_decisions.';
const FROM_ELSEWHERE =
  'One with checkout belongs to the agent in that checkout: its answer is not yours, so ask if you need the same.';

function openEntry(files: Files, packet: Packet, home: Files): OpenDecision {
  const { id, title, task, kind, blocking, collection, branch } = packet;
  const notes = notesOf(packet);
  return compact({
    id,
    question: title,
    task,
    kind,
    blocking: task === undefined ? undefined : blocking,
    listId: collection?.id,
    notes: notes.length > 0 ? notes : undefined,
    ...particularsOf(packet, TEXT_LENGTH),
    branch,
    checkout: home === files ? undefined : home.layout.root,
  });
}

/** A decision that this checkout has counts here, and so does a change to it, wherever that was written. */
function homeOfAnswer(files: Files, packet: Packet): Files {
  const find = (id: string): Packet | undefined => findPacket(files, id)?.value;
  const versions = [packet, ...olderVersions(find, packet)];
  const isHere = versions.some((version) => findFile(files, version.id) ?? homeOf(files, version) === files);
  return isHere ? files : homeOf(files, versions.at(-1) ?? packet);
}

function answeredEntry(files: Files, packet: Packet, home: Files): AnsweredDecision {
  const { answer, closedAt, supersedes } = packet;
  return compact({
    ...openEntry(files, packet, home),
    answer: answer?.label ?? '',
    ...verdictOf(packet),
    rationale: answer?.rationale || undefined,
    via: answer?.via,
    resolved_at: closedAt,
    supersedes,
    previous_answer:
      overruledBy(files, packet)?.answer ??
      (supersedes === undefined ? undefined : findPacket(files, supersedes)?.value?.answer?.label),
  });
}

interface Answers extends Scan {
  /** Whether a change that may be news was left unread. */
  isPartial?: boolean;
}

function recentAnswers(files: Files, now: number, mostChanges?: number): Answers {
  const { packets, problems, passedOverAt = -Infinity } = latestAnswers(files, mostChanges);
  const isNews = (packet: Packet): boolean =>
    (now - Date.parse(packet.closedAt ?? '') < (packet.supersedes ? CHANGED_MS : RECENT_MS) ||
      now - Date.parse(overruledBy(files, packet)?.at ?? '') < CHANGED_MS) &&
    !replacementOf(files, packet);
  return { packets: packets.filter(isNews), problems, isPartial: now - passedOverAt < CHANGED_MS };
}

/** An unknown id is no error: an agent may use its own tracker's ids, and has then asked nothing yet. */
function taskAnswers(files: Files, id: string): Scan {
  const { packets = [], unreadable } = findTask(files, id) ?? {};
  const isAnswered = ({ answer }: Packet): boolean => answer !== undefined;
  return { packets: packets.filter(isAnswered).sort(lastClosedFirst), problems: unreadable ? [unreadable] : [] };
}

/** Where not all fit, other checkouts' give way to the caller's own. */
function within<Entry extends { home: Files }>(limit: number, entries: Entry[], files: Files): Entry[] {
  const ownFirst = entries.toSorted((a, b) => Number(b.home === files) - Number(a.home === files));
  const kept = new Set(ownFirst.slice(0, limit));
  return entries.filter((entry) => kept.has(entry));
}

async function keepClaim(store: Store, id: string): Promise<void> {
  const task = await store.read((files) => findTask(files, id));
  if (!task || !isClaimed(task, store.clock())) return;
  await store
    .write((transaction) => renewClaim(transaction, requireTask(transaction, id), store.clock()))
    // A full disk must not keep the answers from the agent.
    .catch(() => undefined);
}

function listing(
  files: Files,
  { packets, problems: unread }: Scan,
  task?: string,
  limit: number = Infinity,
): OpenDecisionsResult {
  const { problems } = scanOpen(files);
  // A task's questions and answers are for whoever has the task.
  const asked = openInRepository(files)
    .filter(({ packet }) => !task || sameTask(packet.task, task))
    .map(({ packet, home }) => ({ packet, home: task || findFile(files, packet.id) ? files : home }));
  const answered = packets.map((packet) => ({ packet, home: task ? files : homeOfAnswer(files, packet) }));
  const open = within(limit, asked, files).map(({ packet, home }) => openEntry(files, packet, home));
  const answers = within(limit, answered, files).map(({ packet, home }) => answeredEntry(files, packet, home));
  const more = { open: asked.length - open.length, answered: answered.length - answers.length };
  const next = [
    open.length + answers.length === 0 ? 'Nothing is open or newly answered. Go on with your work.' : FOLLOW,
    [...open, ...answers].some(({ checkout }) => checkout) && FROM_ELSEWHERE,
    refusalAdvice(answers),
    ruleAdvice(answers),
    more.open + more.answered > 0 && LEFT_OUT,
  ];
  return compact({
    open,
    answered: answers,
    more: limit === Infinity ? undefined : more,
    next: withWarning(next.filter(Boolean).join(' '), [...problems, ...unread]),
  });
}

export const listOpenDecisions = defineOperation({
  name: 'list_open_decisions',
  title: 'List Open Decisions',
  description:
    'Call this at the start of a run. It lists open questions, the latest answers of the past 7 days, and changes of the past 30.',
  tool: true,
  readOnly: true,
  schema: record({
    task: text("Only this task's questions, with all its answers."),
    limit: integer('Of each kind. Send 20.', { minimum: 1 }),
  }),
  async run(input, { store }): Promise<OpenDecisionsResult> {
    const task = input.task === undefined ? undefined : requireTaskId(input.task, 'task');
    await store.index.catchUp();
    if (task) await keepClaim(store, task);
    return store.read((files) =>
      listing(files, task ? taskAnswers(files, task) : recentAnswers(files, store.clock()), task, input.limit),
    );
  },
});

/** The list for a session's start, which reads only the last `mostChanges` of the changes before the latest answers. */
export async function listNews(
  store: Store,
  mostChanges?: number,
): Promise<OpenDecisionsResult & { isPartial?: boolean }> {
  await store.index.catchUp();
  return store.read((files) => {
    const answers = recentAnswers(files, store.clock(), mostChanges);
    return { ...listing(files, answers), isPartial: answers.isPartial };
  });
}
