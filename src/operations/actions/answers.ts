// What a person does to a topic, in the editor or at a terminal.
import { DecisionError } from '../../core/errors';
import { isRecordedChoice } from '../../core/initialAnswers';
import { UNDELIVERED_LIFE_MS, type ListRecord, type TopicRecord } from '../../core/list';
import { isRuledOut, needsHuman, outcomeOf, SKIPPED, type Packet } from '../../core/packet';
import { wordingOf } from '../../core/question';
import { lastSignOff } from '../../core/task';
import { putOnRecord, type Choice, type Signature } from '../../core/transitions';
import { isLinked } from '../../store/closed/queries';
import type { Files } from '../../store/files';
import { heldByGit } from '../../store/kept/lost';
import { findList, saveList } from '../../store/lists';
import { findPacket, requirePacket } from '../../store/packets';
import { findTask } from '../../store/tasks/state';
import type { Transaction } from '../../store/write/transaction';
import { invalid } from '../../util/errors';
import { compact } from '../../util/json';
import { quote } from '../../util/text';
import {
  answerOpen,
  requireNotReplaced,
  requireOpen,
  requireReplaceable,
  unwrittenSuccessor,
  withdrawOpen,
  writeAnswer,
  type Answered,
} from '../closing';
import { settleFollowUps } from '../followUps';
import { endThreadPauses } from '../lists/threads';
import { signatureOf, type Caller } from '../operation';

/** A packet as the user saw it. */
export interface Seen {
  id: string;
  wording: string;
}

export interface Reply extends Choice {
  rationale?: string;
}

export function requireAsSeen(files: Files, { id, wording }: Seen): Packet {
  const packet = requirePacket(files, id);
  requireOpen(files, packet);
  if (wordingOf(packet) !== wording)
    throw invalid('The question was reworded before your answer arrived. Read the new wording, and try again.');
  return packet;
}

/** Runs a step in which the user closes topics, with all that follows from it. */
function writeOutcomes<T>({ store }: Caller, by: Signature, step: (transaction: Transaction) => T): Promise<T> {
  return store.write((transaction) => {
    const result = step(transaction);
    endThreadPauses(transaction);
    settleFollowUps(transaction, by);
    return result;
  });
}

export async function confirmAnswer(caller: Caller, seen: Seen, reply: Reply): Promise<Answered> {
  const by = await signatureOf(caller);
  await caller.store.index.catchUp(isLinked(seen.id));
  return writeOutcomes(caller, by, (transaction) =>
    answerOpen(transaction, requireAsSeen(transaction, seen), reply, reply.rationale ?? '', by),
  );
}

export function mayAcceptInBulk(packet: Packet): boolean {
  return packet.state === 'open' && packet.kind !== 'input' && !needsHuman(packet);
}

/** Answers each with its reply, else its recommendation: all of them, or none if any has changed since it was shown. */
export async function acceptRecommendations(caller: Caller, shown: (Seen & { reply?: Reply })[]): Promise<Answered[]> {
  const by = await signatureOf(caller);
  await caller.store.index.catchUp((files) => shown.some(({ id }) => isLinked(id)(files)));
  return writeOutcomes(caller, by, (transaction) =>
    shown.map((seen) => {
      const packet = requireAsSeen(transaction, seen);
      const { recommendation } = packet;
      const reply: Reply | undefined =
        seen.reply ?? (recommendation === undefined ? undefined : { picks: [recommendation] });
      if (!reply || !mayAcceptInBulk(packet)) throw invalid(`${quote(packet.title)} needs an answer of its own.`);
      return answerOpen(transaction, packet, reply, reply.rationale ?? '', by);
    }),
  );
}

export async function setAside(caller: Caller, id: string, wording?: string): Promise<void> {
  const by = await signatureOf(caller);
  await writeOutcomes(caller, by, (transaction) => {
    const packet = wording === undefined ? requirePacket(transaction, id) : requireAsSeen(transaction, { id, wording });
    return withdrawOpen(transaction, packet, SKIPPED, by);
  });
}

export interface AnswerChange extends Reply {
  id: string;
  /** The list that the user is looking at, if that is not the packet's own. */
  listId?: string;
  /** The packet's `closedAt` as the user saw it. */
  closedAt?: string;
}

function isFresh({ answer, closedAt = '', onlyKept }: Packet, now: string): boolean {
  // An agent holds an answer that it relayed, and an older one may have reached it by another way.
  return !onlyKept && answer?.via !== 'agent' && Date.parse(now) - Date.parse(closedAt) < UNDELIVERED_LIFE_MS;
}

/** Changes an answer in place while neither its asker nor git has it, and otherwise by a new packet that supersedes it. */
export async function changeAnswer(caller: Caller, change: AnswerChange): Promise<Answered> {
  const by = await signatureOf(caller);
  await caller.store.index.catchUp();
  const affected = await caller.store.read((files) => [
    findPacket(files, change.id)?.value,
    ...(findList(files, change.listId ?? change.id)?.topics ?? []).flatMap(({ packet }) =>
      packet?.when ? packet : [],
    ),
  ]);
  const fresh = affected.flatMap((packet) => (packet?.answer && isFresh(packet, by.at) ? packet : []));
  const inGit = await heldByGit(caller.store, fresh);
  return caller.store.write((transaction) => {
    const old = requirePacket(transaction, change.id);
    if (change.closedAt !== undefined && change.closedAt !== old.closedAt)
      throw new DecisionError(
        'already_closed',
        'This answer was changed elsewhere meanwhile. Look at it, and confirm again.',
        outcomeOf(old),
      );
    if (isRuledOut(old)) throw invalid(`${quote(old.title)} does not apply. Change the answer that ruled it out.`);
    requireNotReplaced(transaction, old.id, change.closedAt !== undefined || isRecordedChoice(old, change));
    const record = old.collection && findList(transaction, change.listId ?? old.collection.id)?.record;
    const topic = record?.topics.find(({ decisionId }) => decisionId === old.id);
    const rationale = change.rationale ?? '';
    const mayRewrite = ({ id }: Packet): boolean =>
      !!record &&
      !record.finished &&
      !record.delivered.includes(id) &&
      !inGit.has(id) &&
      fresh.some((each) => each.id === id);

    let answered: Answered = { packet: old };
    const isSame = isRecordedChoice(old, change);
    if (!isSame || rationale.trim() !== old.answer?.rationale || (change.standing ?? old.standing) !== old.standing) {
      const undelivered = topic && old.answer && isFresh(old, by.at) && mayRewrite(old);
      answered = writeAnswer(
        transaction,
        undelivered ? old : openSuccessor(transaction, old, by),
        { ...change, retired: old.retired && isSame },
        rationale,
        by,
      );
    }
    if (record && topic) saveList(transaction, withTopicChanged(record, topic, old, answered.packet));
    settleFollowUps(transaction, by, { listId: record?.id, mayRewrite });
    return answered;
  });
}

/** The user overrules an asker's `record: false`, before or after answering. */
export function recordAfterAll({ store }: Caller, ids: string[]): Promise<Packet[]> {
  return store.write((transaction) =>
    ids.map((id) => {
      const packet = requirePacket(transaction, id);
      return packet.record ? packet : transaction.putPacket(putOnRecord(packet), packet.folder, packet);
    }),
  );
}

function withTopicChanged(record: ListRecord, changed: TopicRecord, old: Packet, now: Packet): ListRecord {
  const lost = now.id === old.id && now.answer?.label !== old.answer?.label && old.answer;
  const decisionId = now.id;
  return {
    ...record,
    ...(lost && {
      undone: [...(record.undone ?? []), compact({ topic: changed.id, picks: lost.picks, text: lost.typed })],
    }),
    topics: record.topics.map((topic) => (topic === changed ? { ...topic, decisionId } : topic)),
    offers: record.offers.filter(({ topic }) => topic !== changed.id),
  };
}

function openSuccessor(transaction: Transaction, old: Packet, { at }: Signature): Packet {
  requireReplaceable(transaction, old);
  const task = old.kind === 'approval' && old.task !== undefined ? findTask(transaction, old.task) : undefined;
  if (task && (lastSignOff(task)?.id !== old.id || task.blockingQuestion || task.completedAt))
    throw invalid(`Task ${quote(task.title)} has moved on since this sign-off, so it can no longer be changed.`);
  return unwrittenSuccessor(transaction, old, at);
}
