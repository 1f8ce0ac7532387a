// What the inbox does when a worktree is removed under it. Git deletes the files first and its entry last, so a list
// can go some time before the reason shows.
import type { Notice } from '../protocol/panel';
import { isUniqueId } from '../store/kept/copies';
import { oneLine, quote } from '../util/text';
import { keyOf, needsUser, openTopics, splitKey, type InboxList } from './list';
import { nameOf } from './sentences';
import type { InboxState } from './state';

export interface Departure {
  list: InboxList;
  topic?: string;
}

/** The open list that was in hand, if it has left the queue without being closed. */
export function departureBetween(
  { inHand, cursor }: InboxState,
  now: Pick<InboxState, 'queue' | 'inHand'>,
): Departure | undefined {
  if (!inHand || !needsUser(inHand) || now.queue.some(({ key }) => key === inHand.key)) return undefined;
  const isLost = !now.inHand || now.inHand.topics.some(({ state }) => state === 'missing') || needsUser(now.inHand);
  return isLost ? { list: inHand, topic: cursor?.topic } : undefined;
}

export function wentWithWorktree({ list: { project } }: Departure): boolean {
  return !project.store.checkouts().includes(project.store);
}

/** The same list in the checkout that has taken it over. */
export function heirOf({ list }: Departure, queue: InboxList[]): InboxList | undefined {
  return queue.find(({ record }) => record.id === list.record.id && record.askedAt === list.record.askedAt);
}

export function removalNotice({ list }: Departure, heir: InboxList | undefined): Notice {
  const fate = heir
    ? `This question is now in ${oneLine(heir.project.name, 60)}.`
    : `${quote(nameOf(list))} went with it, and needs no answer.`;
  return { tone: 'info', text: `The worktree ${oneLine(list.project.name, 60)} was removed. ${fate}` };
}

/** The drafts of open questions that were entered while those were in another checkout. */
export function strandedDrafts({ queue, drafts }: InboxState): { id: string; from: string; to: string }[] {
  const homes = queue.flatMap((list) => openTopics(list).map(({ decisionId: id }) => ({ id, to: list.project.root })));
  return Object.keys(drafts).flatMap((key) => {
    const { id, root: from } = splitKey(key);
    const candidates = drafts[key] && isUniqueId(id) ? homes.filter((home) => home.id === id) : [];
    const [home] = candidates.some(({ to }) => drafts[keyOf(to, id)]) ? [] : candidates;
    return home ? { ...home, from } : [];
  });
}
