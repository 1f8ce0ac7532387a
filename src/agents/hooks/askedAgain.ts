// A dialog that was interrupted or left after a pause may come again, and the user then answers some of it twice.
import { hasGist, type ListState } from '../../core/list';
import type { Packet } from '../../core/packet';
import { wordingOf } from '../../core/question';
import { isSessionOf } from '../../operations/lists/askers';
import { withHeard } from '../../operations/lists/delivery';
import { markEndedByAsker } from '../../operations/lists/ending';
import { hookCallsIn, listsOf } from '../../operations/lists/hookCalls';
import type { Asker } from '../../operations/asker';
import type { Files } from '../../store/files';
import { activeLists, saveList, withLatestAnswers } from '../../store/lists';
import type { Transaction } from '../../store/write/transaction';

interface Session {
  session: string;
  asker: Asker;
}

/** The session's lists that may hold an answer which it has not taken. */
function untakenLists(files: Files, { session, asker }: Session): ListState[] {
  const released = hookCallsIn(files).filter((entry) => entry.session === session && entry.state === 'released');
  const active = activeLists(files).filter(({ record }) => isSessionOf(record, asker));
  const lists = new Map([...listsOf(files, released), ...active].map((list) => [list.record.id, list]));
  return [...lists.values()].sort((a, b) => a.record.askedAt.localeCompare(b.record.askedAt));
}

/**
 * The agent acts on the terminal's answer, so no list may give it another to this question later.
 * Returns the last such answer that the agent never got.
 */
export function retire(transaction: Transaction, own: Session, gist: string): Packet | undefined {
  let untaken: Packet | undefined;
  for (const found of untakenLists(transaction, own)) {
    const isSame = (wording: string): boolean => hasGist(found.record, wording, gist);
    if (!found.topics.some(({ wording }) => isSame(wording))) continue;
    const { record, topics } = withLatestAnswers(transaction, found);
    const packet = topics.find(({ wording }) => isSame(wording))?.packet;
    if (!packet) continue;
    const isUntaken = packet.collection?.id === record.id && !record.delivered.includes(packet.id);
    if (packet.answer && isSame(wordingOf(packet)) && isUntaken) untaken = packet;
    if (packet.state !== 'open') saveList(transaction, withHeard(record, own.asker, packet.id));
    markEndedByAsker(transaction, record.id);
  }
  return untaken;
}
