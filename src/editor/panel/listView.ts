// A list as the page shows it. Every text from an agent passes through `stripControls` or `renderMarkdown` here.
import type { TopicState } from '../../core/list';
import { labelsOf } from '../../core/option';
import type { Packet } from '../../core/packet';
import { ownContext, wordingOf } from '../../core/question';
import { optionView } from '../../inbox/optionView';
import { mayAcceptInBulk } from '../../operations/actions/answers';
import type { Draft, ListView, Recommendation, TopicSummary, TopicView } from '../../protocol/panel';
import { attribution } from '../../review/facts';
import { findTaskFile } from '../../store/tasks';
import { oneLine, stripControls } from '../../util/text';
import { isProjectFile } from '../fileLinks';
import type { renderMarkdown } from '../markdown';
import { isComplete, isParked, type Entry } from './queue';
import type { Cursor } from './session';
import { handOverText, offerText, outcomeText, presenceOf, titleOf } from './wording';

const FOLD_CHARACTERS = 600;
const FOLD_LINES = 9;

export interface Extras {
  draft?: Draft;
  precedents: TopicView['precedents'];
  showFolder: boolean;
  sample: boolean;
  render: typeof renderMarkdown;
}

function summaryOf(topic: TopicState, index: number): TopicSummary {
  const { id, state, packet } = topic;
  const fromId = /^[DQ]?-?\d*$|^D-/i.test(id)
    ? `Question ${index + 1}`
    : id.replace(/[-_]+/g, ' ').replace(/^./, (first) => first.toUpperCase());
  const label = oneLine(packet?.collection?.label ?? fromId, 60);
  const outcome = outcomeText(topic);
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

function taskTitle({ project }: Entry, task: string | undefined): string | undefined {
  return task && oneLine(findTaskFile(project.store.peek(), task)?.value?.title ?? task, 200);
}

function topicView(
  entry: Entry,
  topic: TopicState,
  changing: boolean,
  { draft, precedents, render }: Extras,
): TopicView {
  const { packet, decisionId, state } = topic;
  const base = { ...summaryOf(topic, entry.topics.indexOf(topic)), decisionId, precedents };
  if (!packet) {
    const nothing = { files: [], options: [], notes: [], allowCustom: false, multiSelect: false, longContext: false };
    return { ...base, ...nothing, wording: '', contextHtml: '', editing: false, canChange: false, draft: EMPTY_DRAFT };
  }
  const { answer, options, recommendationReason: reason } = packet;
  const context = ownContext(packet) ?? '';
  const contextHtml = context && render(context, (path) => isProjectFile(entry.project, path));
  const offer = entry.record.offers.find((candidate) => candidate.topic === topic.id);
  const canChange = state !== 'open' && !packet.rich;
  const outcome = outcomeText(topic);
  return {
    ...base,
    question: stripControls(packet.title),
    outcome: outcome && stripControls(outcome),
    wording: wordingOf(packet),
    closedAt: packet.closedAt,
    kind: packet.kind,
    task: taskTitle(entry, packet.task),
    contextHtml,
    longContext: context.length > FOLD_CHARACTERS || context.split('\n').length > FOLD_LINES,
    files: packet.files.filter((file) => !contextHtml.includes(`data-file="${file}`)).map((file) => oneLine(file)),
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

export function listView(entry: Entry, cursor: Cursor, extras: Extras): ListView {
  const { record, waiter, topics } = entry;
  const topic = topics.find(({ id }) => id === cursor.topic);
  const complete = isComplete(entry);
  const paused = record.pause !== undefined && !complete;
  const uncollected = complete ? record.id.startsWith('L-') && !record.finished : cursor.continued === true && !paused;
  return {
    key: entry.key,
    title: titleOf(entry),
    folder: extras.showFolder ? entry.project.name : undefined,
    sample: extras.sample,
    waiting: waiter !== undefined && !complete,
    presence: presenceOf(entry),
    paused,
    complete,
    canPause: !complete && !paused && !isParked(entry),
    canHandBack: record.origin === 'dialog' && waiter !== undefined && !complete,
    topics: topics.map(summaryOf),
    topic: topic && topicView(entry, topic, cursor.changing === true, extras),
    recommendations: topics.flatMap(recommendationOf),
    handOver: uncollected && !waiter && !extras.sample ? handOverText(entry) : undefined,
  };
}
