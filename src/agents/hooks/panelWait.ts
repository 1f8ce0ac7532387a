// A hook's wait for the panel, which ends as soon as either side has gone.
import type { ListResult } from '../../core/api';
import { listStatusOf, type ListState } from '../../core/list';
import { allFeedback, resultOf } from '../../core/listResult';
import { askerOfCall, type Asker } from '../../operations/asker';
import { supersedeAbandoned, withdrawAbandoned } from '../../operations/lists/abandoned';
import { listFor } from '../../operations/lists/askers';
import { afterDelivery } from '../../operations/lists/delivery';
import { hookCallsIn, INTERRUPTED, release, saveHookCall, type HookCallRecord } from '../../operations/lists/hookCalls';
import { waitForList } from '../../operations/lists/wait';
import type { Caller } from '../../operations/operation';
import type { Files } from '../../store/files';
import { findList, saveList, withLatestAnswers } from '../../store/lists';
import { markBetweenWaits } from '../../store/presence';
import type { Transaction } from '../../store/write/transaction';
import type { JsonObject } from '../../util/json';
import { ownedName } from '../../util/processes';
import { BothSides, panelIsAttended, TO_TERMINAL, type Stay } from './bothSides';
import { callOf, sessionOf } from './callKeys';
import type { HookCall } from './job';
import { leftBehind, takeUp } from './pauses';
import { noteLines, takeUnheard } from './unheard';

export type PanelResult = Omit<ListResult, 'next'>;

export interface Opener {
  open: (transaction: Transaction, at: string) => Pick<HookCallRecord, 'list' | 'borrowed'>;
  dialogHasClosed?: () => boolean;
}

/** The last write of a wait, in which the reply is made. */
interface Ending {
  transaction: Transaction;
  entry: HookCallRecord;
  /** Absent if the terminal is to ask instead. Nothing is then left open. */
  outcome?: PanelResult;
  /** What the user has said beside that, as sentences. It counts as delivered, so only a reply that carries it takes it. */
  takeUnheard: () => string[];
}

interface Wait {
  stay: Stay;
  /** Whether the agent can come back to a paused list. */
  resumable: boolean;
  note?: Pick<HookCallRecord, 'asked' | 'beside'>;
  /** What the terminal asks if the panel does not. */
  gists?: string[];
  /** The sentences of those questions. */
  titles?: string[];
  standsDown?: (transaction: Transaction) => boolean;
  /** Runs only if the panel is to ask. */
  prepare(): Opener | Promise<Opener>;
  reply(ending: Ending): JsonObject | undefined;
}

function noteOf(files: Files, { call }: HookCallRecord): HookCallRecord | undefined {
  return hookCallsIn(files).find((entry) => entry.call === call);
}

/** Runs under the lock, so that an answer given at the last moment is either returned or refused, and never dropped. */
function conclude(
  transaction: Transaction,
  entry: HookCallRecord,
  asker: Asker,
  taken: PanelResult | undefined,
): PanelResult | undefined {
  const found = findList(transaction, entry.list ?? '');
  // The same hook may be configured twice, and the other has given up already.
  if (!found || noteOf(transaction, entry)?.state === 'released') return undefined;
  // Git has removed a card, which the agent's own dialog can still ask.
  if (found.topics.some(({ state }) => state === 'missing')) return undefined;
  if (taken?.status === 'complete') return taken;
  const latest = withLatestAnswers(transaction, found);
  const seen = listFor(latest, asker);
  const status = listStatusOf(seen);
  if (status !== 'complete' && latest.record.handedBack) return undefined;
  if (status !== 'complete' && taken?.paused) return taken;
  if (status === 'waiting') return undefined;
  saveList(transaction, afterDelivery(latest, { asker, seen, told: status }));
  return resultOf(seen);
}

/** A hook's reply has no way to say that an answer was given to other words. */
function withOwnAnswers(result: PanelResult): PanelResult {
  return { ...result, answers: result.answers.filter(({ answeredQuestion }) => answeredQuestion === undefined) };
}

/** Leaves a note where the hook after the dialog could otherwise take an earlier asking's for this one's. */
async function leaveToTerminal(entry: HookCallRecord, caller: Caller, wait: Wait): Promise<JsonObject | undefined> {
  const { store } = caller;
  const isBehind = leftBehind(store.peek(), entry).length > 0;
  const isRepeat = entry.asked !== undefined && hookCallsIn(store.peek()).some(({ asked }) => asked === entry.asked);
  if (!isBehind && !isRepeat && !entry.beside) return undefined;
  await store.index.catchUp(() => isBehind);
  return store.write((transaction) => {
    if (wait.standsDown?.(transaction)) return undefined;
    takeUp(transaction, entry, store.now(), wait.titles);
    const take = (): string[] => takeUnheard(transaction, entry, askerOfCall(caller), wait.gists ?? []);
    return wait.reply({ transaction, entry, takeUnheard: take });
  });
}

export async function waitInPanel(call: HookCall, caller: Caller, wait: Wait): Promise<JsonObject | undefined> {
  const { store } = caller;
  const sides = new BothSides(store, wait.stay);
  const unasked: HookCallRecord = { call: callOf(call), session: sessionOf(call), ...wait.note, state: 'released' };
  await withdrawAbandoned(caller);
  if (!(await panelIsAttended(store, wait.stay))) return leaveToTerminal(unasked, caller, wait);

  const [{ open, dialogHasClosed }] = await Promise.all([wait.prepare(), store.index.catchUp()]);
  // One write, so that the hook after the dialog finds both the cards and their note, or neither.
  const entry = await store.write((transaction) => {
    if (sides.signal.aborted || wait.standsDown?.(transaction)) return undefined;
    const at = store.now();
    const waiting: HookCallRecord = { ...unasked, ...open(transaction, at), state: 'waiting', owner: ownedName() };
    takeUp(transaction, waiting, at, wait.titles);
    return waiting;
  });
  const list = entry?.list;
  if (!entry || list === undefined) return undefined;

  void sides.watch(dialogHasClosed ?? (() => false));
  const until = ({ record }: ListState): boolean => record.handedBack === true;
  let takeBack: (() => Promise<void>) | undefined;
  const waiting: Caller = { ...caller, signal: sides.signal, offerTakeBack: (offered) => (takeBack = offered) };
  const waited = await waitForList(list, waiting, { until });
  sides.stop();
  await markBetweenWaits(store, { list }, false);
  const cutShort = sides.signal.aborted;
  const interrupted = sides.signal.reason === INTERRUPTED;
  if (cutShort) await takeBack?.();
  await store.index.catchUp();

  return store.write((transaction) => {
    // The dialog was answered first.
    if (noteOf(transaction, entry)?.closedAt !== undefined) return undefined;
    const asker = askerOfCall(caller);
    const concluded = interrupted ? undefined : conclude(transaction, entry, asker, cutShort ? undefined : waited);
    const outcome = concluded && withOwnAnswers(concluded);
    const ended: HookCallRecord = { ...entry, state: outcome?.paused ? 'paused' : 'settled' };
    if (outcome && (wait.resumable || !outcome.paused)) saveHookCall(transaction, ended);
    else release(transaction, entry, interrupted ? INTERRUPTED : TO_TERMINAL, store.now());
    supersedeAbandoned(transaction, entry);
    if (interrupted) return undefined;
    const left = outcome ? undefined : findList(transaction, list);
    const take = (): string[] => [
      ...takeUnheard(transaction, entry, asker, wait.gists ?? []),
      ...(left ? noteLines(left, allFeedback(waited)) : []),
    ];
    return wait.reply({ transaction, entry: ended, outcome, takeUnheard: take });
  });
}
