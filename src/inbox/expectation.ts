// Whether what a screen shows now is what the user had in mind when they pressed a key.
import type { InboxView, ListView, Shown } from '../protocol/panel';
import type { PanelRequest } from '../protocol/panelMessages';

type View = InboxView<Shown>;

/** Changes when Enter comes to decide something else. Undefined where it decides nothing. */
export function meaningOfEnter({ list }: View): string | undefined {
  const topic = list?.topic;
  const replies = topic?.thread.filter(({ fromAgent }) => fromAgent).length;
  return topic?.editing || topic?.offer
    ? [
        topic.decisionId,
        topic.wording,
        topic.status,
        topic.closedAt,
        topic.offer,
        list?.paused,
        replies,
        topic.preset.standing,
      ].join()
    : undefined;
}

/** The topic of the same list that a request leads to, where the user can foresee it. */
function topicAfter(request: PanelRequest, { key, topics, topic }: ListView<Shown>): string | undefined {
  const place = topics.findIndex(({ id }) => id === topic?.id);
  switch (request.type) {
    case 'confirm':
    case 'setAside':
      return [...topics.slice(place + 1), ...topics.slice(0, place)].find(
        ({ status, awaits = topic?.id }) => status === 'open' && awaits === topic?.id,
      )?.id;
    case 'step':
      return (topics[place + request.by] ?? topic)?.id;
    case 'show':
      return request.list === key ? request.topic : undefined;
    default:
      return undefined;
  }
}

/** Whether the topic on screen was in the earlier view's list, in this wording. */
export function wasKnown({ list }: View, earlier: View): boolean {
  const topic = list?.topic;
  const known = earlier.list?.key === list?.key ? earlier.list?.topics : undefined;
  return known?.some(({ id, wording }) => id === topic?.id && wording === topic.wording) ?? false;
}

/** Whether a topic has come, gone, moved, closed or been reworded, other than by the request that is under way. */
export function hasListChanged({ list }: View, earlier: View, own?: { request: PanelRequest; from: View }): boolean {
  if (!list || list.key !== earlier.list?.key) return false;
  const closing = own && ['confirm', 'setAside'].includes(own.request.type) ? own.from.list?.topic?.id : undefined;
  const outline = ({ topics }: ListView<Shown>): string =>
    JSON.stringify(
      topics.map(({ id, wording, status, outcome }) => (id === closing ? id : [id, wording, status, outcome])),
    );
  return outline(list) !== outline(earlier.list);
}

/** Whether a request that was made in the earlier view has led where the user could foresee. */
export function isAsForeseen(view: View, request: PanelRequest, earlier: View): boolean {
  if (!earlier.list || view.notice?.tone === 'error' || !wasKnown(view, earlier)) return false;
  // A step that goes nowhere leaves the focus where it was, and keys that waited for it no longer know where that is.
  const stays = request.type === 'step' && view.list?.topic?.id === earlier.list.topic?.id;
  return !stays && view.list?.topic?.id === topicAfter(request, earlier.list);
}

/** Whether somebody else's change has come along with the outcome of a request. */
export function isSurprise(view: View, request: PanelRequest, earlier: View): boolean {
  const { list } = view;
  if (request.type === 'command' || !list) return false;
  if (list.key !== earlier.list?.key)
    return (
      !(request.type === 'show' && request.list === list.key) && !earlier.queue.some(({ key }) => key === list.key)
    );
  const foreseen = topicAfter(request, earlier.list);
  const hasMoved = list.topic?.id !== earlier.list.topic?.id;
  return !wasKnown(view, earlier) || (foreseen !== undefined && hasMoved && list.topic?.id !== foreseen);
}
