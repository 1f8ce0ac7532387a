// This machine's note of the questions that hooks have taken. Each hook is a process of its own, and this is how the
// one after a dialog knows what the one before it did, and how a killed hook's questions are found.
import { isBorrowed, type ListState } from '../../core/list';
import type { Files } from '../../store/files';
import { LOCAL } from '../../store/layout';
import { findList, saveList } from '../../store/lists';
import { waitersOf } from '../../store/presence';
import type { Transaction } from '../../store/write/transaction';
import { isObject } from '../../util/json';
import { ownerIsGone } from '../../util/processes';
import { withdrawOpen } from '../closing';
import { markEndedByAsker } from './ending';

const FILE = `${LOCAL}/hooks.json`;
const MOST_ENTRIES = 200;

export const INTERRUPTED = 'The agent stopped waiting for the answer.';

export interface HookCallRecord {
  /** Stands for one use of the agent's tool. */
  call: string;
  session?: string;
  list?: string;
  /** `released`: the terminal asks instead. `settled`: nothing more is to be recorded. */
  state: 'waiting' | 'paused' | 'released' | 'settled';
  /** The process that waits. */
  owner?: string;
  /** The session has left this list's pause, and no reply has yet told it what the user said there. */
  owed?: boolean;
  /** The answered topics of a released list that the user has since answered in another. */
  askedAgain?: string[];
  /** Stands for the session and the dialog's questions, since some events do not say which use of the tool they are of. */
  asked?: string;
  /** The hook waits while the dialog is on screen. */
  beside?: boolean;
  /** What the hook put into the dialog, as a digest. */
  replied?: string;
  /** What it had no way to say. The hook after the dialog does. */
  untold?: string[];
  /** When the hook after the dialog ran. */
  closedAt?: number;
  /** Other tools' packets that stood for its questions. */
  borrowed?: string[];
}

function isHookCallRecord(value: unknown): value is HookCallRecord {
  if (!isObject(value) || typeof value.call !== 'string') return false;
  if (![value.askedAgain, value.untold, value.borrowed].every((texts = []) => Array.isArray(texts))) return false;
  return [value.list, value.owner].every(
    (name) => name === undefined || (typeof name === 'string' && /^[\w-]+$/.test(name)),
  );
}

function readHookCalls(json: unknown): HookCallRecord[] {
  return Array.isArray(json) ? json.filter(isHookCallRecord) : [];
}

export function hookCallsIn(files: Files): HookCallRecord[] {
  return files.load(FILE, readHookCalls)?.value ?? [];
}

export function listsOf(files: Files, entries: HookCallRecord[]): ListState[] {
  return [...new Set(entries.flatMap(({ list }) => list ?? []))].flatMap((id) => findList(files, id) ?? []);
}

/** The notes stay in the order in which they were first made. One that is still in use is never dropped. */
export function saveHookCall(transaction: Transaction, entry: HookCallRecord): void {
  const calls = [...new Map([...hookCallsIn(transaction), entry].map((each) => [each.call, each])).values()];
  const kept = calls.filter(
    ({ state }, index) => index >= calls.length - MOST_ENTRIES || state === 'waiting' || state === 'paused',
  );
  transaction.put(FILE, kept, { durable: false });
}

export function isAbandoned({ state, owner = '' }: HookCallRecord): boolean {
  return state === 'waiting' && ownerIsGone(owner);
}

/**
 * Ends a hook's part in a list. What is still open is withdrawn, unless another hook waits for it: left open, it would
 * hold up edits, and could get a different answer from the one that the agent acts on. The list is finished, or
 * its answers would stand in for the user when the same is asked again.
 */
export function release(transaction: Transaction, entry: HookCallRecord, reason: string, at: string): void {
  saveHookCall(transaction, { ...entry, state: 'released' });
  const list = entry.list === undefined ? undefined : findList(transaction, entry.list);
  const shared = hookCallsIn(transaction).some(
    (other) => other.list === entry.list && other.state === 'waiting' && !isAbandoned(other),
  );
  if (list && !shared) endList(transaction, list.record.id, reason, at);
}

/** Withdraws what is open. A borrowed packet is not ours to withdraw, and becomes a card of its own again. */
export function endList(transaction: Transaction, id: string, reason: string, at: string): void {
  const list = findList(transaction, id);
  if (!list) return;
  const { record, topics } = list;
  for (const topic of topics)
    if (topic.packet?.state === 'open' && !isBorrowed(topic, record))
      withdrawOpen(transaction, topic.packet, reason, { at, via: 'agent' });
  if (topics.some((topic) => topic.state === 'open' && isBorrowed(topic, record)))
    saveList(transaction, { ...record, finished: true, handedBack: true });
  else markEndedByAsker(transaction, id);
}

/** The lists whose hook has stopped waiting without a word, also where nobody can be sure that it has gone. */
export function desertedLists(files: Files): string[] {
  const held = hookCallsIn(files).flatMap(({ state, list }) => (state === 'waiting' && list) || []);
  const waiters = held.length > 0 ? waitersOf(files) : [];
  return held.filter((id) => !waiters.some(({ list }) => list === id));
}
