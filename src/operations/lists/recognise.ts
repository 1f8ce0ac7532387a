// Decides whether a list that an agent sends is one that it has sent before.
import type { InitialAnswer } from '../../core/api';
import { repeatsRecord } from '../../core/initialAnswers';
import {
  isCurrent,
  listStatusOf,
  shapeOf,
  UNDELIVERED_LIFE_MS,
  type ListState,
  type TopicState,
} from '../../core/list';
import type { Packet } from '../../core/packet';
import { olderIds } from '../../core/supersession';
import type { Files } from '../../store/files';
import { lastFinished, withLatestAnswers } from '../../store/lists';
import { findPacket } from '../../store/packets';
import { sentWording, type SentTopic } from './topics';

export interface Recognition {
  list?: ListState;
  /** For a new list: the part of a finished one whose answers were only repeated, and so need no second packet. */
  repeated?: ListState;
}

export interface SentList {
  title?: string;
  askedBy?: string;
  topics: SentTopic[];
}

function topicIn(list: ListState, { id }: SentTopic): TopicState | undefined {
  return list.topics.find((topic) => topic.id === id);
}

function sameWording(list: ListState, sent: SentTopic): boolean {
  return topicIn(list, sent)?.wording === sentWording(sent, list.record.title);
}

function repeats(list: ListState, sent: SentTopic): boolean {
  const packet = topicIn(list, sent)?.packet;
  return packet !== undefined && sent.answer !== undefined && repeatsRecord(packet, sent.answer);
}

/** Whether the answers sent along show that the asker has seen this very list's result. */
function provesResume(list: ListState, topics: SentTopic[]): boolean {
  const onRecord = topics.filter((sent) => sent.answer !== undefined && topicIn(list, sent)?.state === 'answered');
  return onRecord.length > 0 && onRecord.every((sent) => repeats(list, sent));
}

/** Whether an entry gives an answer that the user has since replaced with this packet's, in one change or several. */
export function repeatsReplaced(files: Files, packet: Packet, entry: InitialAnswer): boolean {
  const find = (id: string): Packet | undefined => findPacket(files, id)?.value;
  return olderIds(find, packet)
    .map(find)
    .some((older) => older !== undefined && repeatsRecord(older, entry));
}

/** Two agents can both use a title such as "Confirm", and one must never get the other's answer. */
function mayBeRewordedBy({ record }: ListState, { title, askedBy }: SentList): boolean {
  return title !== undefined && (askedBy === undefined || record.askedBy === undefined || askedBy === record.askedBy);
}

export function recognise(files: Files, active: ListState[], sentList: SentList, now: number): Recognition {
  const { title, topics } = sentList;
  const shape = shapeOf(title, topics);
  const alike = active.filter(({ record }) => shapeOf(record.title, record.topics) === shape).reverse();
  const current = alike.filter((list) => isCurrent(list, now));
  const list =
    current.find((candidate) => topics.every((sent) => sameWording(candidate, sent))) ??
    current.find((candidate) => provesResume(candidate, topics)) ??
    current.find((candidate) => listStatusOf(candidate) !== 'complete' && mayBeRewordedBy(candidate, sentList));
  if (list || topics.every(({ answer }) => !answer)) return { list };

  const finished = alike.find((candidate) => !isCurrent(candidate, now)) ?? lastFinished(files, shape);
  return finished ? againstFinished(files, withLatestAnswers(files, finished), sentList, now) : {};
}

/** A finished list never answers a new question. Its packets are reused only for the answers that the asker itself repeats. */
function againstFinished(files: Files, finished: ListState, sentList: SentList, now: number): Recognition {
  const justEnded = finished.topics.some(
    ({ packet }) => now - Date.parse(packet?.closedAt ?? '') < UNDELIVERED_LIFE_MS,
  );
  const mayBeReworded = justEnded && mayBeRewordedBy(finished, sentList);
  const isRepeat = (sent: SentTopic): boolean => {
    const packet = topicIn(finished, sent)?.packet;
    if (!packet || !sent.answer || !(mayBeReworded || sameWording(finished, sent))) return false;
    // An asker that has not heard of a change must not undo it by repeating what it was told.
    return (
      repeatsRecord(packet, sent.answer) ||
      (!finished.record.delivered.includes(packet.id) && repeatsReplaced(files, packet, sent.answer))
    );
  };
  const staysAside = (sent: SentTopic): boolean =>
    !sent.answer && justEnded && topicIn(finished, sent)?.state === 'skipped' && sameWording(finished, sent);
  if (sentList.topics.every((sent) => isRepeat(sent) || staysAside(sent))) return { list: finished };
  const topics = sentList.topics.filter(isRepeat).flatMap((sent) => topicIn(finished, sent) ?? []);
  return topics.length > 0 ? { repeated: { ...finished, topics } } : {};
}
