// The inbox as plain data to draw. Every text from an agent but the Markdown context passes through `stripControls` here.
import type { TopicState } from '../core/list';
import { ownContext, wordingOf } from '../core/question';
import type { InboxView, ListView, TopicContent, TopicSummary } from '../protocol/panel';
import type { Draft } from '../protocol/panelMessages';
import { attribution } from '../review/facts';
import { taskTitle } from '../store/tasks/state';
import { oneLine, stripControls } from '../util/text';
import { canCopyAnswers, isComplete, isParked, type InboxList, type Project } from './list';
import { optionView } from './optionView';
import { offeringOf, remainingOf } from './remaining';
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
  const fromId = /^([DQ]?-?\d+|-?)$|^D-/i.test(id)
    ? `Question ${index + 1}`
    : id
        .replace(/--[0-9a-f]{6}$/, '')
        .replace(/[-_]+/g, ' ')
        .replace(/^./, (first) => first.toUpperCase());
  const label = oneLine(packet?.collection?.label ?? fromId, 60);
  const outcome = topicOutcome(topic);
  return {
    id,
    label,
    question: packet ? oneLine(packet.title, 300) : label,
    wording: packet ? wordingOf(packet) : '',
    status: state === 'open' || state === 'answered' ? state : 'closed',
    outcome: outcome && oneLine(outcome, 300),
  };
}

function taskLine({ project }: InboxList, task: string | undefined): string | undefined {
  return task && oneLine(taskTitle(project.store.peek(), task), 200);
}

function topicContent(list: InboxList, topic: TopicState, changing: boolean, draft: Draft = {}): TopicContent {
  const { packet, decisionId, state } = topic;
  const base = { ...topicSummary(topic, list.topics.indexOf(topic)), decisionId, draft };
  if (!packet) {
    const nothing = { files: [], options: [], notes: [], allowCustom: false, multiSelect: false };
    const preset = { picks: [], typing: false, text: '', rationale: '' };
    return { ...base, ...nothing, preset, context: '', editing: false, canChange: false };
  }
  const { answer, options, recommendationReason: reason } = packet;
  const offer = list.record.offers.find((candidate) => candidate.topic === topic.id);
  const canChange = state !== 'open' && !packet.rich;
  const outcome = topicOutcome(topic);
  return {
    ...base,
    ...offeringOf(packet),
    question: stripControls(packet.title),
    outcome: outcome && stripControls(outcome),
    closedAt: packet.closedAt,
    kind: packet.kind,
    task: taskLine(list, packet.task),
    context: ownContext(packet) ?? '',
    files: packet.files.map((file) => oneLine(file)),
    options: options.map((option) => optionView(option, packet)),
    recommendationReason: reason && !options.some(({ label }) => label === reason) ? stripControls(reason) : undefined,
    notes: packet.discussion.map(({ text }) => stripControls(text)),
    editing: state === 'open' || (changing && canChange),
    canChange,
    rationale: answer && stripControls(answer.rationale),
    answeredBy: answer && oneLine(attribution(packet), 200),
    offer: offer && offerText(packet, offer),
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
    title: titleOf(list, topic),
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
    remaining: remainingOf(state, list),
    canCopyAnswers: canCopyAnswers(list),
    handOver: uncollected && !waiter && !sample && record.origin !== 'collect' ? handOverText(list) : undefined,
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
