// The inbox as plain data to draw. Every text from an agent but what is Markdown passes through `stripControls` here.
import { isHeldBack, leaderOf } from '../core/followUp';
import type { TopicState } from '../core/list';
import type { Packet } from '../core/packet';
import { previewAsMarkdown } from '../core/preview';
import { hasLongContext, ownContext, wordingOf } from '../core/question';
import { isRule, reachOf } from '../core/rule';
import type { InboxView, ListView, TopicContent, TopicSummary } from '../protocol/panel';
import type { Draft } from '../protocol/panelMessages';
import { attribution } from '../review/facts';
import { taskTitle } from '../store/tasks/state';
import { abridged, oneLine, stripControls } from '../util/text';
import { canCopyAnswers, isComplete, isParked, isSignOff, type InboxList, type Project } from './list';
import { offeringOf, overviewRows } from './offering';
import { optionView } from './optionView';
import { Origins } from './origins';
import { queueView } from './queueView';
import { conditionText, handOverText, offerText, presenceOf, questionIn, titleOf, topicOutcome } from './sentences';
import { draftOf, summarised, topicInHand, type InboxState } from './state';
import { isInTalk, latestChangeIn, threadOf } from './thread';

export interface ViewOptions {
  /** Whether to name each list's folder. */
  showFolder: boolean;
  /** The sample's project, while there is one. */
  sample?: Project;
  /** All that are in reach. Among several checkouts, each list names its own. */
  projects?: Project[];
}

function topicSummary(list: InboxList, topic: TopicState, index: number): TopicSummary {
  const { id, state, packet } = topic;
  const fromId = /^([DQ]?-?\d+|-?)$|^D-/i.test(id)
    ? `Question ${index + 1}`
    : id
        .replace(/--[0-9a-f]{6}$/, '')
        .replace(/[-_]+/g, ' ')
        .replace(/^./, (first) => first.toUpperCase());
  const label = abridged(packet?.collection?.label ?? fromId, 60);
  const outcome = topicOutcome(topic);
  return {
    id,
    label,
    question: packet ? abridged(questionIn(list, packet), 300) : label,
    wording: packet ? wordingOf(packet) : '',
    status: state === 'open' || state === 'answered' ? state : 'closed',
    outcome: outcome && oneLine(outcome, 300),
    rationale: packet?.answer?.rationale ? oneLine(packet.answer.rationale, 600) : undefined,
    awaits: isHeldBack(list.topics, topic) ? packet?.when?.topic : undefined,
    ruledOut: state === 'not_applicable' || undefined,
    offRecord: packet?.record === false || undefined,
    rule: packet && isRule(packet) ? `A rule for ${reachOf(packet)}` : undefined,
  };
}

/** Nothing on a sign-off whose question names the task already. */
function taskLine(list: InboxList, packet: Packet): string | undefined {
  const title = packet.task && oneLine(taskTitle(list.project.store.peek(), packet.task), 200);
  return title && isSignOff(list) && questionIn(list, packet).includes(`"${title}"`) ? undefined : title;
}

function topicContent(list: InboxList, topic: TopicState, changing: boolean, draft: Draft = {}): TopicContent {
  const { packet, decisionId, state } = topic;
  const base = { ...topicSummary(list, topic, list.topics.indexOf(topic)), decisionId, draft };
  if (!packet) {
    const nothing = {
      files: [],
      options: [],
      previews: [],
      thread: [],
      longContext: false,
      allowCustom: false,
      multiSelect: false,
    };
    const preset = { picks: [], typing: false, text: '', rationale: '' };
    return { ...base, ...nothing, preset, context: '', editing: false, canChange: false };
  }
  const { answer, options, recommendationReason: reason } = packet;
  const offer = list.record.offers.find((candidate) => candidate.topic === topic.id);
  const canChange = state !== 'open' && !packet.rich && !base.ruledOut;
  const leader = base.ruledOut || base.awaits ? leaderOf(list.topics, topic)?.packet : undefined;
  const outcome = topicOutcome(topic);
  return {
    ...base,
    ...offeringOf(packet),
    question: stripControls(questionIn(list, packet)),
    outcome: outcome && stripControls(outcome),
    closedAt: packet.closedAt,
    kind: packet.kind,
    task: taskLine(list, packet),
    context: ownContext(packet) ?? '',
    longContext: hasLongContext(packet),
    previews: options.some(({ preview }) => preview)
      ? options.map(({ preview = '' }) => previewAsMarkdown(preview))
      : [],
    condition: leader && packet.when && conditionText(packet.when, leader),
    files: packet.files.map((file) => oneLine(file)),
    options: options.map((option) => optionView(option, packet)),
    recommendationReason: reason && !options.some(({ label }) => label === reason) ? stripControls(reason) : undefined,
    thread: threadOf(packet),
    latestChange: latestChangeIn(packet),
    talking: state === 'open' && isInTalk(list, packet),
    editing: (state === 'open' && !base.awaits) || (changing && canChange),
    canChange,
    rationale: answer && stripControls(answer.rationale),
    answeredBy: answer && oneLine(attribution(packet), 200),
    offer: offer && offerText(packet, offer),
  };
}

function listView(state: InboxState, list: InboxList, origins: Origins, options: ViewOptions): ListView<TopicContent> {
  const { record, waiter, topics } = list;
  const { cursor } = state;
  const topic = topicInHand(state);
  const sample = list.project === options.sample;
  const complete = isComplete(list);
  const paused = record.pause !== undefined && !complete;
  const uncollected = complete ? record.id.startsWith('L-') && !record.finished : cursor?.continued === true && !paused;
  const origin = origins.of(list);
  const inDialog = record.origin === 'dialog' && !record.leftDialog && waiter !== undefined && !complete;
  const earlier = topic ? [] : summarised(state).slice(0, -1);
  return {
    key: list.key,
    title: titleOf(list, topic),
    folder: options.showFolder && !origin?.folder ? origins.folderOf(list.project) : undefined,
    origin,
    sample,
    waiting: waiter !== undefined && !complete,
    presence: presenceOf(list),
    paused,
    complete,
    canPause: !complete && !paused && !isParked(list),
    canHandBack: inDialog && !record.alsoInDialog,
    alsoInDialog: inDialog && record.alsoInDialog ? 'Answer here or in its own dialog' : undefined,
    canOpenChanges: isSignOff(list),
    hasPreviews: topics.some(({ packet }) => packet?.options.some(({ preview }) => preview)),
    topics: topics.map((each, index) => topicSummary(list, each, index)),
    topic: topic && topicContent(list, topic, cursor?.changing === true, draftOf(state, topic)),
    overview: overviewRows(state, list),
    earlier: earlier.flatMap((other) =>
      other.topics.map((each, index) => ({ ...topicSummary(other, each, index), list: other.key })),
    ),
    canCopyAnswers: canCopyAnswers(list),
    handOver:
      uncollected && !waiter && !list.sleeper && !sample && record.origin !== 'collect'
        ? handOverText(list)
        : undefined,
  };
}

export function inboxView(state: InboxState, options: ViewOptions): InboxView {
  const { inHand, queue, notice } = state;
  const others = queue.filter(({ key }) => key !== inHand?.key);
  const origins = new Origins(inHand ? [inHand, ...others] : others, options.projects ?? []);
  return {
    list: inHand && listView(state, inHand, origins, options),
    queue: queueView(others, inHand, origins, options.showFolder),
    notice,
  };
}
