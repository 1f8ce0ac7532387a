// An asker that has not heard of a change must not undo it by repeating what it was told.
import type { InitialAnswer } from '../../core/api';
import { choiceOf, isSameChoice, repeatsRecord } from '../../core/initialAnswers';
import type { ListRecord } from '../../core/list';
import { isRuledOut, type Packet } from '../../core/packet';
import { olderVersions } from '../../core/supersession';
import { latestAnswers, latestVersion, linksIn } from '../../store/closed/queries';
import type { Files } from '../../store/files';
import { findList } from '../../store/lists';
import { DAY_MS } from '../../util/sizes';
import { sameText } from '../../util/text';
import { isSameAsker, type Asker } from '../asker';
import { askersOf, entryOf } from './askers';
import type { SentList } from './topics';

/** After this long, the old answer to a question like the changed one is taken as a new answer. */
const CHANGE_LIFE_MS = DAY_MS;

/** Whether an entry gives an answer that the user has since replaced with this packet's, in one change or several. */
export function repeatsReplaced(files: Files, record: ListRecord, packet: Packet, entry: InitialAnswer): boolean {
  const undone = record.undone?.filter(({ topic }) => topic === packet.collection?.topic) ?? [];
  return (
    undone.some((choice) => isSameChoice(packet, choice, choiceOf(packet, entry))) ||
    olderVersions(linksIn(files).find, packet).some((older) => repeatsRecord(older, entry))
  );
}

/** For a follow-up that was asked again: the id of the packet that took back the answer which an entry repeats. */
export function takenBackBy(files: Files, packet: Packet, entry: InitialAnswer): string | undefined {
  if (packet.answer) return undefined;
  const older = olderVersions(linksIn(files).find, packet);
  const repeated = older.findIndex((version) => repeatsRecord(version, entry));
  return repeated < 0 ? undefined : older.slice(0, repeated).findLast(isRuledOut)?.id;
}

/** An agent may come back as another session: after a restart, or from its dialog through its server. */
export function undoesUnheard(
  files: Files,
  record: ListRecord,
  asker: Asker,
  change: Packet,
  answer: InitialAnswer,
): boolean {
  const mayBeAsker = askersOf(record).some(({ name }) => isSameAsker({ name }, asker));
  if (!mayBeAsker || entryOf(record, asker)?.heard?.includes(change.id)) return false;
  return !repeatsRecord(change, answer) && repeatsReplaced(files, record, change, answer);
}

/**
 * By topic: the id of the decision that has replaced an answer which the asker still brings, in any of its lists.
 * The match is loose, since all that follows from it is that the topic is asked again.
 */
export function unheardChanges(
  files: Files,
  { asker, title: listTitle, topics }: SentList,
  now: number,
): Map<string, string> {
  const found = new Map<string, string>();
  if (topics.every(({ answer }) => !answer)) return found;
  for (const change of latestAnswers(files).packets) {
    const { collection, closedAt = '', title } = change;
    if (!(collection ?? change.supersedes) || now - Date.parse(closedAt) > CHANGE_LIFE_MS) continue;
    for (const { id, question, answer } of topics) {
      const sameSentence = sameText(question.title, title);
      if (!answer || !(sameSentence || id === collection?.topic) || latestVersion(files, change).id !== change.id)
        continue;
      const record = findList(files, change.id)?.record;
      if (
        !record ||
        !(sameSentence || collection?.title === listTitle || askersOf(record).some(({ told }) => told === 'paused'))
      )
        continue;
      if (undoesUnheard(files, record, asker, change, answer)) found.set(id, change.id);
    }
  }
  return found;
}
