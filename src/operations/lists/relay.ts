// An answer that an agent passes on by a topic's id, and what that means for the topic's list.
import { isUnsettled, listStatusOf } from '../../core/list';
import { wasReworded, type Packet } from '../../core/packet';
import { findList, saveList, withLatestAnswers } from '../../store/lists';
import type { Transaction } from '../../store/write/transaction';
import { invalid } from '../../util/errors';
import { compact } from '../../util/json';
import { quote } from '../../util/text';
import type { Asker } from '../asker';
import { isSessionOf, knowsWording } from './askers';
import { withDelivered } from './delivery';

/** An id says nothing of the words that the user answered. */
export function requireKnownWording(transaction: Transaction, packet: Packet, asker: Asker): void {
  const { id, title, collection } = packet;
  if (!collection || !wasReworded(packet)) return;
  const record = findList(transaction, collection.id)?.record;
  if (record && knowsWording(record, asker, collection.topic)) return;
  throw invalid(
    `${id} was reworded, and last asked ${quote(title)}. Send the question that the user answered to collect_decisions, ` +
      `with their answer in initialAnswers. If it is this one, add listId "${collection.id}".`,
  );
}

/** Returns the list's id if it holds outcomes or notes that the agent has yet to fetch. */
export function noteRelay(transaction: Transaction, { id, collection }: Packet, asker: Asker): string | undefined {
  const found = collection && findList(transaction, collection.id);
  if (!found) return undefined;
  const list = withLatestAnswers(transaction, found);
  const record = withDelivered(list.record, [id]);
  const hasNotes = record.notes.length > 0 && !record.pause?.delivered;
  const hasNews =
    hasNotes || list.topics.some((topic) => !isUnsettled(topic) && !record.delivered.includes(topic.decisionId));
  // An asker that holds every answer has no reason to fetch them. A dialog's relays them through another session.
  const isAsker = record.origin === 'dialog' || isSessionOf(record, asker);
  const finished = isAsker && !hasNews && listStatusOf(list) === 'complete';
  saveList(transaction, compact({ ...record, finished: finished || undefined }));
  return hasNews ? record.id : undefined;
}
