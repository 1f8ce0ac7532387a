import { isUnsettled, type ListState, type TopicState } from '../core/list';
import type { Waiter } from '../store/presence';
import type { Store } from '../store/store';
import { compareText } from '../util/text';

export interface Project {
  name: string;
  root: string;
  store: Store;
}

/** A list, or a lone packet as a list of one. */
export interface InboxList extends ListState {
  key: string;
  project: Project;
  waiter?: Waiter;
}

/** Names a list or a decision among those of several projects. */
export function keyOf(root: string, id: string): string {
  return `${id} ${root}`;
}

export function splitKey(key: string): { root: string; id: string } {
  const gap = key.indexOf(' ');
  return { id: key.slice(0, gap), root: key.slice(gap + 1) };
}

export function openTopics({ topics }: ListState): TopicState[] {
  return topics.filter(({ state }) => state === 'open');
}

export function needsUser(list: ListState): boolean {
  return (openTopics(list).length > 0 && !list.record.handedBack) || list.record.offers.length > 0;
}

export function isComplete({ topics }: ListState): boolean {
  return !topics.some(isUnsettled);
}

export function canCopyAnswers({ record, topics }: ListState): boolean {
  return record.origin === 'collect' && topics.some(({ state }) => state === 'answered');
}

/** No agent will fetch a collected list's answers, so it stays in hand until the user has taken them. */
export function awaitsCopy(list: ListState): boolean {
  return canCopyAnswers(list) && !list.record.finished;
}

export function isParked({ topics }: ListState): boolean {
  return topics[0]?.packet?.folder === 'parked' || topics[0]?.packet?.kind !== undefined;
}

/** An agent that is held up comes first, and parked questions last. */
export function mostUrgentFirst(a: InboxList, b: InboxList): number {
  const rank = (list: InboxList): number => (list.waiter ? 0 : isParked(list) ? 2 : 1);
  return rank(a) - rank(b) || compareText(a.record.askedAt, b.record.askedAt) || compareText(a.key, b.key);
}
