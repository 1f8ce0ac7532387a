// Waits for the user, and hands the asker the list's result.
import type { Conflict, ListResult } from '../../core/api';
import { DecisionError } from '../../core/errors';
import {
  afterDelivery,
  asAsked,
  hasClosedTopic,
  listStatusOf,
  resultOf,
  type ListState,
  type TopicRecord,
} from '../../core/list';
import { unreadableChangeOf } from '../../store/closed/queries';
import type { Files } from '../../store/files';
import { WAITERS } from '../../store/layout';
import { findList, listStateOf, requireList, saveList, withLatestAnswers } from '../../store/lists';
import { describeProblem } from '../../store/packets';
import { editorIsOpen, markBetweenWaits, PresenceFile } from '../../store/presence';
import type { Store } from '../../store/store';
import { CodedError } from '../../util/errors';
import { compact } from '../../util/json';
import type { Caller } from '../operation';
import { listAdvice } from './advice';

/** Git removes a file before it writes the new one, so a packet must stay away this long to count as missing. */
const MISSING_GRACE_MS = 400;
const LONGEST_NAP_MS = 5000;

export interface WaitOptions {
  conflicts?: Conflict[];
  /** The topics as this call worded them. */
  asked?: TopicRecord[];
  /** Return `unavailable` at once if no editor shows the project. */
  needsEditor?: boolean;
  /** Ends the wait early, with the list as it is. */
  until?: (list: ListState) => boolean;
}

function resultWithAdvice(list: ListState, conflicts: Conflict[] = [], unavailable: boolean = false): ListResult {
  const base = resultOf(list);
  const status = unavailable && base.status === 'waiting' ? 'unavailable' : base.status;
  const result = compact({ ...base, status, conflicts: conflicts.length > 0 ? conflicts : undefined });
  const unreadable = list.topics.flatMap(({ state, decisionId }) => (state === 'unreadable' ? decisionId : []));
  return { ...result, next: listAdvice(result, unreadable) };
}

/** The list as it is now. If its record has gone, as after `git clean`, the one last seen stands in. */
function reload(files: Files, last: ListState): ListState {
  const found = findList(files, last.record.id);
  const known = new Set(found?.topics.map(({ id }) => id));
  return found && last.topics.every(({ id }) => known.has(id)) ? found : listStateOf(files, last.record);
}

export async function waitForList(
  id: string,
  caller: Caller,
  { conflicts, asked = [], needsEditor, until: endsEarly }: WaitOptions = {},
): Promise<ListResult> {
  const { store, signal, waitSeconds = Infinity } = caller;
  const deadline = Date.now() + waitSeconds * 1000;
  const until = (latest: ListState): boolean =>
    endsEarly?.(latest) === true || listStatusOf(asAsked(latest, asked)) === 'complete';
  let list = await store.read((files) => requireList(files, id));
  const settledAtOnce = listStatusOf(list) === 'complete' && !hasMissing(list);
  const unavailable = needsEditor === true && listStatusOf(list) === 'waiting' && !(await editorIsOpen(store));
  const waiter = { list: list.record.id, by: caller.askedBy ?? list.record.askedBy };
  const waits = !unavailable && !settledAtOnce && listStatusOf(list) !== 'paused' && waitSeconds > 0;
  const presence = waits ? new PresenceFile(store, WAITERS, waiter) : undefined;
  let expectedBack = false;
  try {
    for (;;) {
      if (presence) list = await watchList(store, list, { presence, deadline, signal, until });
      // A cancelled call may never be read, so nothing in it counts as delivered.
      if (signal?.aborted) return resultWithAdvice(asAsked(list, asked), conflicts);
      const timeIsUp = !presence || Date.now() >= deadline;
      const isDue = (latest: ListState): boolean => timeIsUp || hasEnded(latest, until);
      list = await deliver(store, list, isDue);
      if (isDue(list)) break;
    }
    const result = resultWithAdvice(asAsked(list, asked), conflicts, unavailable);
    expectedBack = result.status === 'waiting' && !until(list);
    return result;
  } finally {
    await markBetweenWaits(store, waiter, expectedBack);
    await presence?.stop();
  }
}

function hasEnded(list: ListState, until: WaitOptions['until']): boolean {
  return listStatusOf(list) !== 'waiting' || until?.(list) === true;
}

function hasMissing({ topics }: ListState): boolean {
  return topics.some(({ state }) => state === 'missing');
}

/** An answer whose change cannot be read no longer stands, and nobody knows what does. */
function requireStanding(files: Files, list: ListState): ListState {
  for (const { packet } of list.topics) {
    const problem = packet?.answer && unreadableChangeOf(files, packet.id);
    if (problem) throw new DecisionError('storage', `${packet.id} was changed, but ${describeProblem(problem)}`);
  }
  return list;
}

/** Reads the result and marks it delivered in one step, so that no answer changes in between. */
async function deliver(store: Store, last: ListState, isDue: (list: ListState) => boolean): Promise<ListState> {
  const read = (files: Files): ListState => requireStanding(files, withLatestAnswers(files, reload(files, last)));
  if (hasClosedTopic(last)) await store.index.catchUp();
  try {
    return await store.write((transaction) => {
      const list = read(transaction);
      if (isDue(list) && findList(transaction, list.record.id)) saveList(transaction, afterDelivery(list));
      return list;
    });
  } catch (error) {
    // A full disk must not keep an answer from its asker.
    if (error instanceof CodedError && error.code === 'storage') return store.read(read);
    throw error;
  }
}

interface ListWatch extends Pick<WaitOptions, 'until'> {
  presence: PresenceFile;
  deadline: number;
  signal?: AbortSignal;
}

async function watchList(
  store: Store,
  first: ListState,
  { presence, deadline, signal, until }: ListWatch,
): Promise<ListState> {
  let list = first;
  let changes = 0;
  let wake: (() => void) | undefined;
  const nudge = (): void => {
    changes++;
    wake?.();
  };
  const unsubscribe = store.watcher.subscribe(nudge);
  signal?.addEventListener('abort', nudge);
  try {
    await presence.refresh();
    for (let missingSince: number | undefined; ;) {
      const seen = changes;
      list = await store.read((files) => reload(files, list));
      missingSince = hasMissing(list) ? (missingSince ?? Date.now()) : undefined;
      const graceLeft = missingSince === undefined ? 0 : missingSince + MISSING_GRACE_MS - Date.now();
      if (signal?.aborted || Date.now() >= deadline || (hasEnded(list, until) && graceLeft <= 0)) return list;
      if (changes !== seen) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.min(deadline - Date.now(), graceLeft > 0 ? graceLeft : LONGEST_NAP_MS));
        wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  } finally {
    signal?.removeEventListener('abort', nudge);
    unsubscribe();
  }
}
