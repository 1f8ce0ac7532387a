// The inbox as plain data to draw. Every text from an agent but the Markdown context passes through `stripControls` here.
import type { TopicState } from '../core/list';
import { labelsOf } from '../core/option';
import type { Packet } from '../core/packet';
import { ownContext, wordingOf } from '../core/question';
import { mayAcceptInBulk } from '../operations/actions/answers';
import type { InboxView, ListView, Recommendation, TopicContent, TopicSummary } from '../protocol/panel';
import type { Draft } from '../protocol/panelMessages';
import { attribution } from '../review/facts';
import { findTaskFile } from '../store/tasks';
import { oneLine, stripControls } from '../util/text';
import { isComplete, isParked, type InboxList, type Project } from './list';
import { optionView } from './optionView';
import { handOverText, nameOf, offerText, presenceOf, queueDetail, titleOf, topicOutcome } from './sentences';
import { draftOf, topicInHand, type InboxState } from './state';

export interface ViewOptions {
  /** Whether to name each list's folder. */
  showFolder: boolean;
  /** The sample's project, while there is one. */
  sample?: Project;
}

function topicSummary(topic: TopicState, index: number): TopicSummary {
  const { id, state, packet } = topic;
  const fromId = /^[DQ]?-?\d*$|^D-/i.test(id)
    ? `Question ${index + 1}`
    : id.replace(/[-_]+/g, ' ').replace(/^./, (first) => first.toUpperCase());
  const label = oneLine(packet?.collection?.label ?? fromId, 60);
  const outcome = topicOutcome(topic);
  return {
    id,
    label,
    question: packet ? oneLine(packet.title, 300) : label,
    status: state === 'open' || state === 'answered' ? state : 'closed',
    outcome: outcome && oneLine(outcome, 300),
  };
}

/** A draft as it stands for this packet: a pick lapses if a rewording has removed or relabelled its option. */
function draftFor(packet: Packet, saved: Draft | undefined): Draft {
  const { answer, options, recommendation, allowCustom } = packet;
  const fresh: Draft = {
    picks: answer?.picks ?? (recommendation === undefined ? [] : [recommendation]),
    typing: answer ? answer.typed !== undefined : options.length === 0,
    text: answer?.typed ?? '',
    rationale: answer?.rationale ?? '',
    discussing: false,
    note: '',
  };
  const draft = saved ?? fresh;
  const picks = draft.picks.filter((pick) =>
    options.some(({ key, label }) => key === pick && (draft.labels?.includes(stripControls(label)) ?? true)),
  );
  return { ...draft, picks: packet.multiSelect ? picks : picks.slice(0, 1), typing: draft.typing && allowCustom };
}

const EMPTY_DRAFT: Draft = { picks: [], typing: false, text: '', rationale: '', discussing: false, note: '' };

function taskTitle({ project }: InboxList, task: string | undefined): string | undefined {
  return task && oneLine(findTaskFile(project.store.peek(), task)?.value?.title ?? task, 200);
}

function topicContent(list: InboxList, topic: TopicState, changing: boolean, draft: Draft | undefined): TopicContent {
  const { packet, decisionId, state } = topic;
  const base = { ...topicSummary(topic, list.topics.indexOf(topic)), decisionId };
  if (!packet) {
    const nothing = { files: [], options: [], notes: [], allowCustom: false, multiSelect: false };
    return { ...base, ...nothing, wording: '', context: '', editing: false, canChange: false, draft: EMPTY_DRAFT };
  }
  const { answer, options, recommendationReason: reason } = packet;
  const offer = list.record.offers.find((candidate) => candidate.topic === topic.id);
  const canChange = state !== 'open' && !packet.rich;
  const outcome = topicOutcome(topic);
  return {
    ...base,
    question: stripControls(packet.title),
    outcome: outcome && stripControls(outcome),
    wording: wordingOf(packet),
    closedAt: packet.closedAt,
    kind: packet.kind,
    task: taskTitle(list, packet.task),
    context: ownContext(packet) ?? '',
    files: packet.files.map((file) => oneLine(file)),
    options: options.map((option) => optionView(option, packet)),
    recommendationReason: reason && !options.some(({ label }) => label === reason) ? stripControls(reason) : undefined,
    allowCustom: packet.allowCustom,
    multiSelect: packet.multiSelect,
    notes: packet.discussion.map(({ text }) => stripControls(text)),
    editing: state === 'open' || (changing && canChange),
    canChange,
    draft: draftFor(packet, draft),
    rationale: answer && stripControls(answer.rationale),
    answeredBy: answer && oneLine(attribution(packet), 200),
    offer: offer && offerText(packet, offer),
  };
}

function recommendationOf({ packet }: TopicState): Recommendation | [] {
  if (!packet || !mayAcceptInBulk(packet)) return [];
  const [answer = ''] = labelsOf(packet.options, [packet.recommendation ?? '']);
  return {
    id: packet.id,
    wording: wordingOf(packet),
    question: oneLine(packet.title, 300),
    answer: oneLine(answer, 600),
  };
}

function listView(state: InboxState, list: InboxList, options: ViewOptions): ListView<TopicContent> {
  const { record, waiter, topics } = list;
  const { cursor } = state;
  const topic = topicInHand(state);
  const sample = list.project === options.sample;
  const complete = isComplete(list);
  const paused = record.pause !== undefined && !complete;
  const uncollected = complete ? record.id.startsWith('L-') && !record.finished : cursor?.continued === true && !paused;
  return {
    key: list.key,
    title: titleOf(list),
    folder: options.showFolder ? list.project.name : undefined,
    sample,
    waiting: waiter !== undefined && !complete,
    presence: presenceOf(list),
    paused,
    complete,
    canPause: !complete && !paused && !isParked(list),
    canHandBack: record.origin === 'dialog' && waiter !== undefined && !complete,
    topics: topics.map(topicSummary),
    topic: topic && topicContent(list, topic, cursor?.changing === true, draftOf(state, topic)),
    recommendations: topics.flatMap(recommendationOf),
    handOver: uncollected && !waiter && !sample ? handOverText(list) : undefined,
  };
}

export function inboxView(state: InboxState, options: ViewOptions): InboxView {
  const { inHand, queue, notice } = state;
  return {
    list: inHand && listView(state, inHand, options),
    queue: queue
      .filter(({ key }) => key !== inHand?.key)
      .map((list) => ({
        key: list.key,
        title: nameOf(list),
        detail: queueDetail(list, options.showFolder),
        waiting: list.waiter !== undefined,
      })),
    notice,
  };
}
