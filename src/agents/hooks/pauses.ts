// What becomes of a session's paused lists when it asks again.
import { listStatusOf } from '../../core/list';
import { hookCallsIn, release, saveHookCall, type HookCallRecord } from '../../operations/lists/hookCalls';
import type { Files } from '../../store/files';
import { findList } from '../../store/lists';
import type { Transaction } from '../../store/write/transaction';
import { sameText } from '../../util/text';

export function leftBehind(files: Files, { session }: HookCallRecord): HookCallRecord[] {
  return hookCallsIn(files).filter((entry) => entry.session === session && (entry.state === 'paused' || entry.owed));
}

/** An agent that has replied through a tool gets the rest there, unless its dialog asks any of that anew. */
function threadOf(files: Files, paused: HookCallRecord, titles: string[]): 'goes on' | 'ended' | undefined {
  const list = findList(files, paused.list ?? '');
  if (!list?.record.leftDialog) return undefined;
  // A list also counts as finished once it has expired, or an onlooker has read it.
  if (list.record.finished && list.record.askers?.some(({ told }) => told === 'complete')) return 'ended';
  const isAskedAnew = list.topics.some(({ packet }) => packet && titles.some((title) => sameText(title, packet.title)));
  return !isAskedAnew && listStatusOf(list) !== 'complete' ? 'goes on' : undefined;
}

/** A session that asks again has moved on from its pauses, unless it now waits for the very same list. */
export function takeUp(transaction: Transaction, entry: HookCallRecord, at: string, titles: string[] = []): void {
  const paused: HookCallRecord[] = [];
  for (const earlier of leftBehind(transaction, entry).filter(({ state }) => state === 'paused')) {
    const thread = threadOf(transaction, earlier, titles);
    if (thread === 'ended') saveHookCall(transaction, { ...earlier, state: 'settled' });
    else if (!thread) paused.push(earlier);
  }
  saveHookCall(transaction, { list: paused.at(-1)?.list, ...entry });
  for (const earlier of paused)
    release(transaction, { ...earlier, owed: true }, 'The agent moved on after a pause.', at);
}
