import { isUnsettled, type ListState, type TopicState } from '../../core/list';
import type { Files } from '../../store/files';
import { activeLists, findList, withLatestAnswers } from '../../store/lists';
import { waitersOf, type Waiter } from '../../store/presence';
import { compareText } from '../../util/text';
import type { Project } from '../projects';

/** A list, or a lone packet as a list of one. */
export interface Entry extends ListState {
  key: string;
  project: Project;
  waiter?: Waiter;
}

export function keyOf(root: string, listId: string): string {
  return `${listId} ${root}`;
}

export function splitKey(key: string): { root: string; listId: string } {
  const gap = key.indexOf(' ');
  return { listId: key.slice(0, gap), root: key.slice(gap + 1) };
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

export function isParked({ topics }: ListState): boolean {
  return topics[0]?.packet?.folder === 'parked' || topics[0]?.packet?.kind !== undefined;
}

function entryOf(project: Project, { record, topics }: ListState, waiters: Waiter[]): Entry {
  // An offer to change an answer means nothing while that answer's file is away.
  const offers = record.offers.filter(({ topic }) =>
    topics.some(({ id, state }) => id === topic && state === 'answered'),
  );
  const waiter = waiters.find(({ list }) => list === record.id);
  return { record: { ...record, offers }, topics, key: keyOf(project.root, record.id), project, waiter };
}

export function readQueue(project: Project, files: Files): Entry[] {
  const lists = activeLists(files);
  const waiters = lists.length > 0 ? waitersOf(files) : [];
  return lists.map((list) => entryOf(project, list, waiters)).filter(needsUser);
}

/** Any list, open or not. With `followChanges`, an answer that was replaced shows its successor. */
export function readEntry(project: Project, files: Files, id: string, followChanges: boolean): Entry | undefined {
  const list = findList(files, id);
  return list && entryOf(project, followChanges ? withLatestAnswers(files, list) : list, waitersOf(files));
}

/** An agent that is held up comes first, and parked questions last. */
export function mostUrgentFirst(a: Entry, b: Entry): number {
  const rank = (entry: Entry): number => (entry.waiter ? 0 : isParked(entry) ? 2 : 1);
  return rank(a) - rank(b) || compareText(a.record.askedAt, b.record.askedAt) || compareText(a.key, b.key);
}
