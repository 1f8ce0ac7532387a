// An asker that has not heard of a change must not undo it by repeating what it was told.
import type { InitialAnswer } from '../../core/api';
import { repeatsRecord } from '../../core/initialAnswers';
import type { ListRecord } from '../../core/list';
import type { Packet } from '../../core/packet';
import { olderIds } from '../../core/supersession';
import { latestAnswers, latestVersion } from '../../store/closed/queries';
import type { Files } from '../../store/files';
import { findList } from '../../store/lists';
import { findPacket } from '../../store/packets';
import { sameText } from '../../util/text';
import type { Asker } from '../asker';
import { entryOf } from './askers';
import type { SentTopic } from './topics';

/** After this long, the old answer to a question like the changed one is taken as a new answer. */
const CHANGE_LIFE_MS = 24 * 60 * 60 * 1000;

/** Whether an entry gives an answer that the user has since replaced with this packet's, in one change or several. */
export function repeatsReplaced(files: Files, packet: Packet, entry: InitialAnswer): boolean {
  const find = (id: string): Packet | undefined => findPacket(files, id)?.value;
  return olderIds(find, packet)
    .map(find)
    .some((older) => older !== undefined && repeatsRecord(older, entry));
}

export function undoesUnheard(
  files: Files,
  record: ListRecord,
  asker: Asker,
  change: Packet,
  answer: InitialAnswer,
): boolean {
  const entry = entryOf(record, asker);
  if (!entry || entry.heard?.includes(change.id)) return false;
  return !repeatsRecord(change, answer) && repeatsReplaced(files, change, answer);
}

/**
 * By topic: what the user has put in the place of an answer that the asker still brings, in any of its lists.
 * The match is loose, since all that follows from it is that the topic is asked again.
 */
export function unheardChanges(files: Files, asker: Asker, topics: SentTopic[], now: number): Map<string, Packet> {
  const found = new Map<string, Packet>();
  if (topics.every(({ answer }) => !answer)) return found;
  for (const change of latestAnswers(files).packets) {
    const { collection, supersedes, closedAt = '', title } = change;
    if (!collection || !supersedes || now - Date.parse(closedAt) > CHANGE_LIFE_MS) continue;
    const record = latestVersion(files, change).id === change.id && findList(files, collection.id)?.record;
    if (!record) continue;
    const mayResume = entryOf(record, asker)?.told === 'paused';
    for (const { id, question, answer } of topics) {
      const isAlike = sameText(question.title, title) || (mayResume && id === collection.topic);
      if (answer && isAlike && undoesUnheard(files, record, asker, change, answer)) found.set(id, change);
    }
  }
  return found;
}
