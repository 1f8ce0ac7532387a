// Decides whether a list that comes without an id is one that its asker has sent before. In doubt it is not.
import type { InitialAnswer } from '../../core/api';
import { repeatsRecord } from '../../core/initialAnswers';
import {
  isCurrent,
  listStatusOf,
  shapeOf,
  UNDELIVERED_LIFE_MS,
  type ListOrigin,
  type ListRecord,
  type ListState,
  type TopicState,
} from '../../core/list';
import type { Packet } from '../../core/packet';
import { olderIds } from '../../core/supersession';
import type { Files } from '../../store/files';
import { lastFinished, listStateOf, withLatestAnswers } from '../../store/lists';
import { findPacket } from '../../store/packets';
import type { Asker } from '../asker';
import { entryOf, wasRewordedFor } from './askers';
import { sentWording, type SentTopic } from './topics';

export interface SentList {
  title?: string;
  origin?: ListOrigin;
  asker: Asker;
  topics: SentTopic[];
}

/** Whether an entry gives an answer that the user has since replaced with this packet's, in one change or several. */
export function repeatsReplaced(files: Files, packet: Packet, entry: InitialAnswer): boolean {
  const find = (id: string): Packet | undefined => findPacket(files, id)?.value;
  return olderIds(find, packet)
    .map(find)
    .some((older) => older !== undefined && repeatsRecord(older, entry));
}

function topicIn(list: ListState, { id }: SentTopic): TopicState | undefined {
  return list.topics.find((topic) => topic.id === id);
}

/** Compares a sent list with its asker's earlier ones. */
export class Recogniser {
  private readonly shape: string;
  private readonly wordings: Map<SentTopic, string>;
  /** The asker's active lists, newest first. */
  private readonly own: ListState[];
  /** Those of them with this title and these topic ids. */
  private readonly alike: ListState[];

  constructor(
    private readonly files: Files,
    active: ListState[],
    private readonly sent: SentList,
    private readonly now: number,
  ) {
    this.shape = shapeOf(sent.title, sent.topics);
    this.wordings = new Map(sent.topics.map((topic) => [topic, sentWording(topic, sent.title)]));
    this.own = active.filter(({ record }) => this.isOwn(record)).reverse();
    this.alike = this.own.filter(({ record }) => shapeOf(record.title, record.topics) === this.shape);
  }

  /** The list that this is a retry or a resume of. */
  sameList(): ListState | undefined {
    const current = this.alike.filter((list) => isCurrent(list, this.now));
    const retried = current.find((list) => this.rewordedIn(list).length === 0);
    if (retried) return retried;
    const [resumed, ...others] = current.filter((list) => this.expectsResume(list) && this.agreesWith(list));
    if (resumed && others.length === 0) return resumed;
    const last = this.lastAlike();
    const addsNothing = (list: ListState): boolean =>
      this.sent.topics.every((topic) => this.onlyRepeats(list, topic) || this.staysAside(list, topic));
    return last && addsNothing(last) ? last : undefined;
  }

  /** For a new list: the part of the last one whose answers the asker only repeats, and which so need no second packet. */
  repeatedPart(): ListState | undefined {
    const last = this.lastAlike();
    const topics = this.sent.topics.flatMap(
      (topic) => (last && this.onlyRepeats(last, topic) && topicIn(last, topic)) || [],
    );
    return last && topics.length > 0 ? { ...last, topics } : undefined;
  }

  /** The open list that a new one may be meant to replace. */
  similarList(): ListState | undefined {
    const { title, topics } = this.sent;
    const isSimilar = ({ record }: ListState): boolean =>
      (title !== undefined && record.title === title) || shapeOf('', record.topics) === shapeOf('', topics);
    return [...this.alike, ...this.own].find((list) => listStatusOf(list) !== 'complete' && isSimilar(list));
  }

  /** Each list that could still be waited for, marked with the topics that now came in other words. */
  markedAmbiguous(): ListState[] {
    return this.alike.filter((list) => isCurrent(list, this.now)).map((list) => this.withAmbiguous(list));
  }

  withAmbiguous(list: ListState): ListState {
    const ambiguous = [...new Set([...(list.record.ambiguous ?? []), ...this.rewordedIn(list).map(({ id }) => id)])];
    return ambiguous.length > 0 ? { ...list, record: { ...list.record, ambiguous } } : list;
  }

  private isOwn(record: ListRecord): boolean {
    return record.origin === this.sent.origin && entryOf(record, this.sent.asker) !== undefined;
  }

  private hasWording(list: ListState, topic: SentTopic): boolean {
    return topicIn(list, topic)?.wording === this.wordings.get(topic);
  }

  private rewordedIn(list: ListState): SentTopic[] {
    return this.sent.topics.filter((topic) => !this.hasWording(list, topic));
  }

  /** Whether the asker was told to send the list again. A dialog or a block has no title to know a rewording by. */
  private expectsResume({ record }: ListState): boolean {
    const { asker, origin, topics } = this.sent;
    if (origin || topics.some(({ id }) => wasRewordedFor(record, asker, id))) return false;
    const told = entryOf(record, asker)?.told;
    return told === 'paused' || (told === 'unavailable' && topics.some(({ answer }) => answer));
  }

  /** An answer that the user has changed since was once the record, so it does not speak against it. */
  private agreesWith(list: ListState): boolean {
    if (this.sent.topics.every(({ answer }) => !answer)) return true;
    const latest = withLatestAnswers(this.files, list);
    return this.sent.topics.every((topic) => {
      const packet = topicIn(latest, topic)?.packet;
      if (!topic.answer || !packet?.answer) return true;
      return repeatsRecord(packet, topic.answer) || repeatsReplaced(this.files, packet, topic.answer);
    });
  }

  /** An earlier list never answers a new question, so it matters only where answers come along. */
  private lastAlike(): ListState | undefined {
    if (this.sent.topics.every(({ answer }) => !answer)) return undefined;
    const last = this.alike[0]?.record ?? lastFinished(this.files, this.shape).find((record) => this.isOwn(record));
    return last && withLatestAnswers(this.files, listStateOf(this.files, last));
  }

  private justEnded({ topics }: ListState): boolean {
    return topics.some(({ packet }) => this.now - Date.parse(packet?.closedAt ?? '') < UNDELIVERED_LIFE_MS);
  }

  private onlyRepeats(list: ListState, topic: SentTopic): boolean {
    const { answer } = topic;
    const packet = topicIn(list, topic)?.packet;
    if (!packet || !answer || !this.hasWording(list, topic)) return false;
    const heard = list.record.delivered.includes(packet.id);
    // An answer that can still change in place cannot be shared with another list.
    if (repeatsRecord(packet, answer)) return heard || !isCurrent(list, this.now);
    // An asker that has not heard of a change must not undo it by repeating what it was told.
    return !heard && repeatsReplaced(this.files, packet, answer);
  }

  private staysAside(list: ListState, topic: SentTopic): boolean {
    return (
      !topic.answer && topicIn(list, topic)?.state === 'skipped' && this.hasWording(list, topic) && this.justEnded(list)
    );
  }
}
