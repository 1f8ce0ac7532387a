// Puts a list on disk, or merges it into the list that it repeats.
import type { CollectInput, Conflict, InitialAnswer } from '../../core/api';
import { asListId, mintId } from '../../core/ids';
import { choiceOf, repeatsRecord, sentText } from '../../core/initialAnswers';
import { LIMITS } from '../../core/limits';
import {
  afterPause,
  hasClosedTopic,
  isCurrent,
  listStatusOf,
  valueOf,
  type ListOrigin,
  type ListRecord,
  type ListState,
  type Offer,
  type TopicRecord,
  type TopicState,
} from '../../core/list';
import type { Packet } from '../../core/packet';
import type { NewQuestion } from '../../core/question';
import { opened, reworded, type Signature } from '../../core/transitions';
import { activeLists, listStateOf, requireList, saveList, withLatestAnswers } from '../../store/lists';
import { requirePacket } from '../../store/packets';
import type { Transaction } from '../../store/write/transaction';
import { invalid, tooLarge } from '../../util/errors';
import { compact } from '../../util/json';
import { quote } from '../../util/text';
import { answerOpen } from '../closing';
import { signatureOf, type Caller } from '../operation';
import { recognise, repeatsReplaced } from './recognise';
import { sentTopics, sentWording, type SentTopic } from './topics';

export interface Asked {
  id: string;
  conflicts: Conflict[];
  topics: TopicRecord[];
}

export async function askList(input: CollectInput, caller: Caller, origin?: ListOrigin): Promise<Asked> {
  const { store, via, askedBy } = caller;
  const topics = sentTopics(store.root, input);
  const by = input.initialAnswers?.length ? await signatureOf(caller) : { at: store.now(), via };
  const resumes = input.listId !== undefined || topics.some(({ answer }) => answer);
  await store.index.catchUp((files) => resumes || activeLists(files).some(hasClosedTopic));
  return store.write((transaction) => {
    const list = findOrStart(transaction, input, topics, {
      id: mintId('L'),
      title: input.title,
      origin,
      askedBy,
      askedAt: by.at,
    });
    return new ListMerge(transaction, list, by).apply(topics, input.initialAnswers ?? []);
  });
}

type NewList = Pick<ListRecord, 'id' | 'title' | 'origin' | 'askedBy' | 'askedAt'>;

function findOrStart(
  transaction: Transaction,
  { listId, title }: CollectInput,
  topics: SentTopic[],
  heading: NewList,
): ListState {
  if (listId !== undefined) {
    const id = asListId(listId);
    if (!id)
      throw invalid(
        `listId: ${quote(listId)} is not a list's id. Send the "L-…" id from an earlier result, or leave it out.`,
      );
    return withLatestAnswers(transaction, requireList(transaction, id));
  }
  const now = Date.parse(heading.askedAt);
  const active = activeLists(transaction);
  const { list, repeated } = recognise(transaction, active, { title, askedBy: heading.askedBy, topics }, now);
  for (const old of active) if (!isCurrent(old, now)) saveList(transaction, { ...old.record, finished: true });
  if (list) return withLatestAnswers(transaction, list);
  const states = repeated?.topics ?? [];
  const kept = states.map(({ id, decisionId, wording }) => ({ id, decisionId, wording }));
  const delivered = kept.map(({ decisionId }) => decisionId);
  const notes = repeated ? afterPause(repeated.record).notes : [];
  return { record: compact({ ...heading, topics: kept, delivered, notes, offers: [] }), topics: states };
}

class ListMerge {
  private readonly known: Map<string, TopicState>;
  private readonly conflicts: Conflict[] = [];
  private offers: Offer[];

  constructor(
    private readonly transaction: Transaction,
    private readonly list: ListState,
    private readonly by: Signature,
  ) {
    this.known = new Map(list.topics.map((topic) => [topic.id, topic]));
    this.offers = list.record.offers;
  }

  apply(sent: SentTopic[], entries: InitialAnswer[]): Asked {
    const { record } = this.list;
    const order = this.orderOf(sent);
    const stray = entries.find(({ id }) => !order.includes(id));
    if (stray)
      throw invalid(
        `initialAnswers: ${quote(stray.id)} is not a topic of this list. Send the whole list, and each answer under its topic's id.`,
      );

    const topics = order.map((id, index) => {
      const topic = sent.find((candidate) => candidate.id === id);
      const collection = {
        id: record.id,
        title: record.title,
        topic: id,
        label: topic?.label,
        position: index + 1,
        size: order.length,
      };
      const question = topic && { ...topic.question, collection, askedBy: record.askedBy };
      const entry = entries.find((candidate) => candidate.id === id);
      const known = this.known.get(id);
      // An asker that sends an answer along knows what it answers, however it words the topic now.
      const keepsWording = !topic || (entry !== undefined && known?.state === 'answered');
      return {
        id,
        decisionId: this.merge(id, question, entry),
        wording: keepsWording ? (known?.wording ?? '') : sentWording(topic, record.title),
      };
    });

    // Only an asker that has seen the pause can end it.
    const merged: ListRecord = {
      ...(record.pause?.delivered ? afterPause(record) : record),
      topics,
      offers: this.offers,
    };
    const reopened = merged.finished && listStatusOf(listStateOf(this.transaction, merged)) !== 'complete';
    saveList(this.transaction, reopened ? compact({ ...merged, finished: undefined }) : merged);
    return { id: record.id, conflicts: this.conflicts, topics };
  }

  /** A topic that a resume leaves out stays in the list. */
  private orderOf(sent: SentTopic[]): string[] {
    const ids = sent.map(({ id }) => id);
    const grows = ids.some((id) => !this.known.has(id));
    const order = [...new Set([...(grows ? ids : []), ...this.known.keys()])];
    if (order.length > LIMITS.topics)
      throw tooLarge(`decisions would take the list past the limit of ${LIMITS.topics} topics. Start a new list.`);
    return order;
  }

  /** Returns the id of the packet that now stands for the topic. */
  private merge(id: string, question: NewQuestion | undefined, entry: InitialAnswer | undefined): string {
    const known = this.known.get(id);
    if (known?.packet?.answer) {
      if (entry) this.compare(known.packet, entry);
      return known.decisionId;
    }
    if (known && known.state !== 'open' && !entry) return known.decisionId;
    if (known?.state === 'unreadable') requirePacket(this.transaction, known.decisionId);

    const open = known?.state === 'open' ? known.packet : undefined;
    const packet = open ? this.reword(open, question) : this.open(id, question, known?.packet);
    if (entry) answerOpen(this.transaction, packet, choiceOf(packet, entry), entry.rationale ?? '', this.by);
    return packet.id;
  }

  private open(id: string, question: NewQuestion | undefined, closed: Packet | undefined): Packet {
    if (!question)
      throw invalid(`initialAnswers answers ${quote(id)}, which is not in decisions. Send the whole list.`);
    return this.transaction.putPacket(
      opened(mintId('D'), { ...question, supersedes: closed?.id }, this.by.at),
      'pending',
    );
  }

  private reword(packet: Packet, question: NewQuestion | undefined): Packet {
    const raw = question && reworded(packet, question);
    return !raw || JSON.stringify(raw) === JSON.stringify(packet.raw)
      ? packet
      : this.transaction.putPacket(raw, packet.folder, packet);
  }

  private compare(packet: Packet, entry: InitialAnswer): void {
    this.offers = this.offers.filter(({ topic }) => topic !== entry.id);
    if (!packet.answer || repeatsRecord(packet, entry)) return;
    this.conflicts.push({ id: entry.id, sent: sentText(entry), recorded: valueOf(packet.answer) });
    const choice = choiceOf(packet, entry);
    // The user is not offered the answer that they have just changed, nor one that the topic does not allow.
    if (repeatsReplaced(this.transaction, packet, entry) || (choice.text !== undefined && !packet.allowCustom)) return;
    this.offers.push(compact({ topic: entry.id, ...choice }));
  }
}
