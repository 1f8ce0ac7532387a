// A person settles a merge conflict by picking one side.
import { mintId } from '../../core/ids';
import { isRuledOut, NOT_APPLICABLE, type Packet } from '../../core/packet';
import { withdrawn, type Signature } from '../../core/transitions';
import { areTwoQuestions, digestOfConflict, haveSameOutcome, inFile, mayKeep } from '../../review/conflicts/conflict';
import { conflictsIn } from '../../review/conflicts/read';
import { historyOf } from '../../review/histories';
import { latestVersion } from '../../store/closed/queries';
import { keepWinner } from '../../store/kept/settled';
import { findList, saveList } from '../../store/lists';
import { digestAt } from '../../store/write/plan';
import type { Transaction } from '../../store/write/transaction';
import { invalid } from '../../util/errors';
import { compact } from '../../util/json';
import { humanOnly, unwrittenSuccessor } from '../closing';
import { settleFollowUps } from '../followUps';
import { isPerson, signatureOf, type Caller } from '../operation';

const CHANGED = 'This conflict has changed since it was shown, so nothing was written. Look at it again.';

export interface PickedSide {
  id: string;
  /** The conflict's digest as the user saw it. */
  shown: string;
  side: number;
}

export interface Settled {
  kept: Packet;
  /** The follow-ups that no longer apply as a result. The one that was kept may be among them. */
  ruledOut: Packet[];
}

/** An asker that still repeats the answer that lost is then told of the change, and does not undo it. */
function noteUndone(transaction: Transaction, { id, collection, answer }: Packet): void {
  const record = collection && findList(transaction, id)?.record;
  if (!record?.askers || !collection || !answer) return;
  saveList(transaction, {
    ...record,
    undone: [...(record.undone ?? []), compact({ topic: collection.topic, picks: answer.picks, text: answer.typed })],
    askers: record.askers.map((asker) => compact({ ...asker, heard: asker.heard?.filter((heard) => heard !== id) })),
  });
}

/** The losing side's later changes are committed and would go on standing, so the pick is said again after them. */
function outlastChanges(transaction: Transaction, kept: Packet, standing: Packet, by: Signature): void {
  const gist = ({ title, answer, standing, retired, files }: Packet): string =>
    JSON.stringify([title, answer?.label, answer?.rationale, answer && standing, retired, files]);
  if (gist(standing) === gist(kept)) return;
  const { at, via, name } = by;
  if (kept.answer) {
    const anew = { id: mintId('D'), supersedes: standing.id, created_at: at, resolved_at: at };
    transaction.putPacket({ ...kept.raw, ...anew, resolved_by: compact({ via, name }) }, 'resolved');
  } else if (standing.answer) {
    // No other withdrawal takes an answer back.
    const closing = unwrittenSuccessor(transaction, standing, at);
    transaction.putPacket(withdrawn(closing, NOT_APPLICABLE, by), 'withdrawn', closing);
  }
}

/** Writes that side's whole packet, and removes the other's. It runs git to read them, and stages nothing. */
export async function settleConflict(caller: Caller, { id, shown, side }: PickedSide): Promise<Settled> {
  if (!isPerson(caller.via)) throw humanOnly('settle a merge conflict');
  const { store } = caller;
  const [conflict] = await conflictsIn(await historyOf(store).refresh(), true, id);
  if (!conflict || digestOfConflict(conflict) !== shown) throw invalid(CHANGED);
  const [kept, dropped] = [conflict.sides[side], conflict.sides[1 - side]];
  if (!kept || !dropped || !mayKeep(kept)) throw invalid('That side has no outcome to keep.');
  const by = await signatureOf(caller);
  await store.index.catchUp();
  return store.write((transaction) => {
    const files = Object.keys(conflict.files);
    if (files.some((file) => digestAt(transaction.layout, file) !== conflict.files[file])) throw invalid(CHANGED);
    const winner = inFile(kept);
    transaction.putPacket(winner.raw, winner.folder, winner);
    transaction.put(winner.file, winner.raw, { replaces: files.filter((file) => file !== winner.file) });
    keepWinner(transaction, winner, inFile(dropped), by.at);
    outlastChanges(transaction, kept.packet, latestVersion(transaction, winner), by);
    if (!haveSameOutcome(conflict) && !areTwoQuestions(conflict)) noteUndone(transaction, dropped.packet);
    const picked = transaction.closed.length;
    settleFollowUps(transaction, by);
    return { kept: kept.packet, ruledOut: transaction.closed.slice(picked).filter(isRuledOut) };
  });
}
