// A dialog that was interrupted or left after a pause may come again, and the user then answers some of it twice.
import type { Packet } from '../../core/packet';
import { wordingOf } from '../../core/question';
import { latestVersion } from '../../store/closed/queries';
import { findList } from '../../store/lists';
import type { Transaction } from '../../store/write/transaction';
import { hookCallsIn, listsOf, type HookCallRecord } from './hookCalls';

/** Links each of a hook's answers to the one that its session got no further with, so that only the later stands. */
export function supersedeAbandoned(transaction: Transaction, { session, list }: HookCallRecord): void {
  const left = hookCallsIn(transaction).filter(
    (other) => other.session === session && other.state === 'released' && other.list !== list,
  );
  const earlier = listsOf(transaction, left).flatMap(({ topics }) => topics.flatMap(({ packet }) => packet ?? []));
  const isAlike = (a: Packet, b: Packet): boolean => a.answer !== undefined && wordingOf(a) === wordingOf(b);
  for (const { packet } of findList(transaction, list ?? '')?.topics ?? []) {
    const old = packet?.answer && !packet.supersedes && earlier.findLast((other) => isAlike(other, packet));
    const standing = old && latestVersion(transaction, old);
    if (standing && (standing.closedAt ?? '') < (packet.closedAt ?? ''))
      transaction.putPacket({ ...packet.raw, supersedes: standing.id }, packet.folder, packet);
  }
}
