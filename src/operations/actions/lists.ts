// What a person does to a whole list, in the editor or at a terminal.
import { afterPause, listStatusOf, type ListRecord, type ListState } from '../../core/list';
import { agentSpokeLast, notesOf, type Remark } from '../../core/packet';
import { discussed } from '../../core/transitions';
import { listWithTopic, requireList, saveList } from '../../store/lists';
import { findPacket } from '../../store/packets';
import type { Transaction } from '../../store/write/transaction';
import { invalid } from '../../util/errors';
import { oneLine } from '../../util/text';
import { requireOpen } from '../closing';
import { signatureOf, type Caller } from '../operation';

function updateList(
  { store }: Caller,
  id: string,
  change: (list: ListState, transaction: Transaction) => ListRecord,
): Promise<void> {
  return store.write((transaction) => saveList(transaction, change(requireList(transaction, id), transaction)));
}

export function pauseList(caller: Caller, id: string): Promise<void> {
  return updateList(caller, id, (list) =>
    listStatusOf(list) === 'waiting' ? { ...list.record, pause: { delivered: false } } : list.record,
  );
}

/** A pause with a note on one topic. The note also stays in the packet, for reviewers. */
export async function discussTopic(caller: Caller, id: string, decisionId: string, note: string): Promise<void> {
  const text = note.trim();
  if (text === '') throw invalid('Write a note to discuss, or use Pause.');
  const { at, name } = await signatureOf(caller);
  await updateList(caller, id, ({ record, topics }, transaction) => {
    const topic = topics.find((candidate) => candidate.decisionId === decisionId);
    if (!topic?.packet) throw invalid('That topic is no longer in the list.');
    requireOpen(transaction, topic.packet);
    transaction.putPacket(discussed(topic.packet, { at, by: name ?? 'user', text }), topic.packet.folder, topic.packet);
    return {
      ...record,
      pause: { ...record.pause, delivered: false },
      notes: [...afterPause(record).notes, { topic: topic.id, text }],
    };
  });
}

/** Keeps a round of talk that took place elsewhere in the topic's thread. It pauses nothing, and tells no asker. */
export async function keepExchange(
  caller: Caller,
  id: string,
  asked: string,
  reply: Pick<Remark, 'by' | 'text'>,
): Promise<void> {
  const { at, name } = await signatureOf(caller);
  await caller.store.write((transaction) => {
    let packet = findPacket(transaction, id)?.value;
    // A note from the panel comes to chat as the user's message.
    const isNew =
      packet && asked !== '' && (agentSpokeLast(packet) || oneLine(notesOf(packet).at(-1) ?? '') !== oneLine(asked));
    const remarks: Remark[] = [
      ...(isNew ? [{ at, by: name ?? 'user', text: asked }] : []),
      { at, ...reply, role: 'agent' },
    ];
    for (const remark of remarks)
      if (packet?.state === 'open') packet = transaction.putPacket(discussed(packet, remark), packet.folder, packet);
    const { record } = (packet && listWithTopic(transaction, packet)) ?? {};
    // An asker that has heard of the pause is talking in its own chat, and waits for the user's word there.
    if (record?.pause?.delivered === false)
      saveList(transaction, { ...record, pause: { delivered: false, replied: true } });
  });
}

export function continueList(caller: Caller, id: string): Promise<void> {
  return updateList(caller, id, ({ record }) => afterPause(record));
}

/** Keeps the recorded answer, against a different one that an agent reported. */
export function declineOffer(caller: Caller, id: string, topic: string): Promise<void> {
  return updateList(caller, id, ({ record }) => ({
    ...record,
    offers: record.offers.filter((offer) => offer.topic !== topic),
  }));
}

/** Lets the agent's own dialog ask instead. */
export function handBack(caller: Caller, id: string): Promise<void> {
  return updateList(caller, id, ({ record }) => ({ ...record, handedBack: true }));
}
