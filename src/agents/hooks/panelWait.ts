// A hook's wait for the panel, which ends as soon as either side has gone.
import type { ListResult } from '../../core/api';
import { textOf } from '../../core/fields';
import { afterDelivery, resultOf, statusOf, type ListState } from '../../core/list';
import { digest } from '../../core/packet';
import { waitForList } from '../../operations/lists/wait';
import type { Caller } from '../../operations/operation';
import { errnoOf } from '../../store/disk';
import type { Files } from '../../store/files';
import { findList, saveList } from '../../store/lists';
import { editorIsOpen, markBetweenWaits } from '../../store/presence';
import { ownedName } from '../../store/processes';
import type { Store } from '../../store/store';
import type { Transaction } from '../../store/transaction';
import type { HookCall } from './hook';
import { entriesOf, INTERRUPTED, note, release, withdrawAbandoned, type Entry } from './ledger';

const CHECK_MS = 500;
/** A window that reloads is away for a few seconds. */
const EDITOR_GRACE_MS = 10_000;
const SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;
const TO_TERMINAL = "Left for the agent's terminal to ask.";

export type Outcome = Omit<ListResult, 'next'>;

/** The same in the hooks before and after one use of a tool. */
export function callOf({ event }: HookCall): string {
  const id = textOf(event.tool_use_id);
  return id === undefined ? ownedName() : digest([event.session_id, id]);
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.ppid !== pid;
  } catch (error) {
    return errnoOf(error) === 'ESRCH';
  }
}

/** Aborts, with the reason for the record, when the agent or the editor goes. */
function watchBothSides(store: Store, parent: number): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(INTERRUPTED);
  let editorSeenAt = Date.now();
  const check = async (): Promise<void> => {
    if (hasEnded(parent)) interrupt();
    else if (await editorIsOpen(store).catch(() => false)) editorSeenAt = Date.now();
    else if (Date.now() - editorSeenAt > EDITOR_GRACE_MS) controller.abort(TO_TERMINAL);
  };
  const timer = setInterval(() => void check(), CHECK_MS).unref();
  // The handlers stay, so that a second signal cannot cut the withdrawal short.
  for (const name of SIGNALS) process.on(name, interrupt);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}

function pausedIn(files: Files, { session }: Entry): Entry[] {
  return entriesOf(files).filter((entry) => entry.state === 'paused' && entry.session === session);
}

/** A session that asks again has moved on from its pauses, unless it now waits for the very same list. */
function takeUp(transaction: Transaction, entry: Entry, at: string): void {
  const paused = pausedIn(transaction, entry);
  note(transaction, { list: paused.at(-1)?.list, ...entry });
  for (const earlier of paused) release(transaction, earlier, 'The agent moved on after a pause.', at);
}

interface Wait {
  /** Opens the list, and returns its id. */
  open: () => Promise<string>;
  /** Whether the agent can come back to a paused list. */
  resumable: boolean;
}

/** Runs under the lock, so that an answer given at the last moment is either returned or refused, and never dropped. */
function conclude(transaction: Transaction, entry: Entry, waited: Outcome): Outcome | undefined {
  const latest = findList(transaction, waited.id);
  // The same hook may be configured twice, and the other has given up already.
  const released = entriesOf(transaction).some(({ call, state }) => call === entry.call && state === 'released');
  if (!latest || released) return undefined;
  if (waited.status === 'complete') return waited;
  if (statusOf(latest) !== 'complete') return waited.paused && !latest.record.handedBack ? waited : undefined;
  saveList(transaction, afterDelivery(latest));
  return resultOf(latest);
}

/** Undefined if the terminal is to ask instead. Nothing is then left open. */
export async function waitInPanel(call: HookCall, caller: Caller, wait: Wait): Promise<Outcome | undefined> {
  const { store } = caller;
  const parent = process.ppid;
  const unasked: Entry = { call: callOf(call), session: digest([call.event.session_id]), state: 'released' };
  if (!(await editorIsOpen(store))) {
    if (pausedIn(store.peek(), unasked).length > 0)
      await store.write((transaction) => takeUp(transaction, unasked, store.now()));
    await withdrawAbandoned(caller);
    return undefined;
  }
  const watch = watchBothSides(store, parent);
  const list = await wait.open();
  const entry: Entry = { ...unasked, list, state: 'waiting', owner: ownedName() };
  await store.write((transaction) => takeUp(transaction, entry, store.now()));
  await withdrawAbandoned(caller);

  const until = ({ record }: ListState): boolean => record.handedBack === true;
  const waited = await waitForList(list, { ...caller, signal: watch.signal }, { until });
  watch.stop();
  await markBetweenWaits(store, { list }, false);
  const interrupted = watch.signal.reason === INTERRUPTED;

  return store.write((transaction) => {
    const outcome = interrupted ? undefined : conclude(transaction, entry, waited);
    if (outcome && (wait.resumable || !outcome.paused))
      note(transaction, { ...entry, state: outcome.paused ? 'paused' : 'settled' });
    else release(transaction, entry, interrupted ? INTERRUPTED : TO_TERMINAL, store.now());
    return outcome;
  });
}
