// The outcome that has won a merge takes the place of the repository's copy, so that the one that lost cannot come back.
import { CLOSED_FOLDERS, type Packet } from '../../core/packet';
import { digestOfJson } from '../../util/digest';
import { checkoutId } from '../checkouts';
import type { Files } from '../files';
import { findFile, loadPacket } from '../packets';
import type { Store } from '../store';
import type { Transaction } from '../write/transaction';
import { copyToKeep, findKept, isKeptKind } from './copies';

/** It leaves the checkout's own file alone. */
export function keepWinner(transaction: Transaction, winner: Packet, loser: Packet, at: string): void {
  if (!isKeptKind(winner)) return;
  const kept = findKept(transaction, winner.id);
  const answer = loser.answer?.label;
  const overruled = answer === undefined || answer === winner.answer?.label ? undefined : { answer, at };
  const copy = copyToKeep(winner, kept?.checkout ?? checkoutId(transaction) ?? '', loser, kept, overruled);
  transaction.shared?.putPacket(copy, winner.folder, { ...(kept?.packet ?? winner), record: true });
}

/** The one closed file that is left of an id, and the copy that says otherwise. */
function rivalsOf(files: Files, id: string): [Packet, Packet][] {
  const [winner, loser] = [findFile(files, id)?.value, findKept(files, id)?.packet];
  if (!winner || !loser || winner.state === 'open' || digestOfJson(winner.raw) === digestOfJson(loser.raw)) return [];
  const closed = CLOSED_FOLDERS.filter((folder) => loadPacket(files, folder, `${id}.json`));
  return closed.length === 1 ? [[winner, loser]] : [];
}

/** For conflicts that the user has settled in the files themselves. */
export async function keepSettledByHand(store: Store, ids: string[]): Promise<void> {
  const rivalsIn = (files: Files): [Packet, Packet][] => ids.flatMap((id) => rivalsOf(files, id));
  if (ids.length === 0 || (await store.read(rivalsIn)).length === 0) return;
  await store.write((transaction) => {
    for (const [winner, loser] of rivalsIn(transaction)) keepWinner(transaction, winner, loser, store.now());
  });
}
