// The questions and answers of a hook whose agent never got the result.
import { gistOf, hasGist } from '../../core/list';
import type { Packet } from '../../core/packet';
import { wordingOf } from '../../core/question';
import { latestVersion } from '../../store/closed/queries';
import { findList } from '../../store/lists';
import type { Transaction } from '../../store/write/transaction';
import type { Caller } from '../operation';
import { hookCallsIn, INTERRUPTED, isAbandoned, release, saveHookCall, type HookCallRecord } from './hookCalls';

/** The last answer to this question that the session got no further with. Each is given once: later askings are new. */
export function takeAbandoned(
  transaction: Transaction,
  { session, list }: Pick<HookCallRecord, 'session' | 'list'>,
  gist: string,
): Packet | undefined {
  let last: Packet | undefined;
  const calls = hookCallsIn(transaction);
  for (const entry of calls) {
    if (entry.session !== session || entry.state !== 'released' || entry.list === list) continue;
    // A paused list that was resumed to its end was not abandoned.
    if (calls.some((other) => other.list === entry.list && other.state === 'settled')) continue;
    const { askedAgain = [] } = entry;
    const found = findList(transaction, entry.list ?? '');
    const { id, packet } =
      found?.topics.find(
        (topic) =>
          topic.packet?.answer &&
          hasGist(found.record, wordingOf(topic.packet), gist) &&
          !askedAgain.includes(topic.id),
      ) ?? {};
    if (id === undefined || !packet) continue;
    saveHookCall(transaction, { ...entry, askedAgain: [...askedAgain, id] });
    const standing = latestVersion(transaction, packet);
    if ((standing.closedAt ?? '') >= (last?.closedAt ?? '')) last = standing;
  }
  return last;
}

/** Links each of a hook's answers to the abandoned one, so that only the later stands. */
export function supersedeAbandoned(transaction: Transaction, entry: HookCallRecord): void {
  const list = findList(transaction, entry.list ?? '');
  if (!list) return;
  for (const { packet } of list.topics) {
    if (!packet?.answer || !packet.collection || packet.supersedes) continue;
    const old = takeAbandoned(transaction, entry, gistOf(list.record, wordingOf(packet)));
    if (old && (old.closedAt ?? '') < (packet.closedAt ?? ''))
      transaction.putPacket({ ...packet.raw, supersedes: old.id }, packet.folder, packet);
  }
}

/**
 * Ends the waits of killed hooks as they would have, and says whether there were any. It is housekeeping, so a folder
 * that cannot be written to is no failure.
 */
export async function withdrawAbandoned({ store }: Caller): Promise<boolean> {
  if (!hookCallsIn(store.peek()).some(isAbandoned)) return false;
  await store.index.catchUp();
  return store
    .write((transaction) => {
      for (const entry of hookCallsIn(transaction).filter(isAbandoned)) {
        release(transaction, entry, INTERRUPTED, store.now());
        supersedeAbandoned(transaction, entry);
      }
      return true;
    })
    .catch(() => false);
}
