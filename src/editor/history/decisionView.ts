// A closed decision as its page shows it.
import type { Packet } from '../../core/packet';
import { previewAsMarkdown } from '../../core/preview';
import { ownContext } from '../../core/question';
import { isRule, reachOf, whyNoRule } from '../../core/rule';
import { optionView } from '../../inbox/optionView';
import { threadOf } from '../../inbox/thread';
import type { DecisionView, FileListView, FileView, LineageNotice, PastOption } from '../../protocol/decision';
import { remarkOn, type Origin } from '../../review/commits';
import {
  attribution,
  closedOn,
  isChosen,
  labelWithoutAdvice,
  outcomeText,
  recommendedOption,
} from '../../review/facts';
import { CYCLE_WARNING, type Lineage } from '../../review/lineage';
import { idOfKey } from '../../store/closed/keys';
import { splitFileLink } from '../../util/paths';
import { stripControls } from '../../util/text';
import type { ProjectMarkdown } from '../projectMarkdown';

const MOST_FILES = 300;

export const ONLY_KEPT = 'No checkout has its file: git has stashed or removed it, or it is on another branch.';

const NO_COMMIT = {
  uncommitted: 'Not committed yet.',
  ignored: 'Git is set to ignore this decision, so it will not be committed.',
  'beyond-clone': 'The history of this shallow clone does not reach back to it.',
};

/** All that the page shows and the packet does not hold. */
export interface PageFacts {
  lineage: Lineage;
  taskTitle?: string;
  /** The branch that has a decision, unless that is the window's. */
  branchOf: (packet: Packet) => string | undefined;
  /** The name of its checkout's folder, unless that is the window's. */
  checkout?: string;
  mayChange: boolean;
  /** A sentence where git cannot say. Absent while git is being asked. */
  origin?: Origin | string;
  isFile: (path: string) => boolean;
  localTime: (iso: string | undefined) => string | undefined;
  markdown: ProjectMarkdown;
}

function joinPresent(separator: string, ...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

function fileView(file: Omit<FileView, 'exists'>, { isFile }: PageFacts): FileView {
  return { ...file, exists: isFile(splitFileLink(file.path).path) };
}

function fileListView(files: Omit<FileView, 'exists'>[], around: PageFacts): FileListView {
  return { files: files.slice(0, MOST_FILES).map((file) => fileView(file, around)), total: files.length };
}

function placeNotices(packet: Packet, { branchOf, checkout }: PageFacts): LineageNotice[] {
  const branch = branchOf(packet);
  const text = packet.onlyKept
    ? joinPresent(' ', branch && `Decided on ${branch}.`, ONLY_KEPT)
    : checkout && `${branch ? `On ${branch}, in` : 'In'} the checkout ${checkout}. Its files open there.`;
  return text ? [{ tone: 'info', icon: 'git-branch', text }] : [];
}

function ruleNotices(packet: Packet, { lineage }: PageFacts): LineageNotice[] {
  if (lineage.replacedBy.length > 0) return [];
  if (packet.retired)
    return [{ tone: 'info', icon: 'archive', text: 'A retired rule. Agents are no longer told of it.' }];
  const when = packet.files.length > 0 ? 'when they read or edit such a file' : 'when a session starts';
  return isRule(packet)
    ? [{ tone: 'info', icon: 'law', text: `A rule for ${reachOf(packet)}. Agents are told of it ${when}.` }]
    : [];
}

function lineageNotices({ title }: Packet, { lineage, localTime, branchOf }: PageFacts): LineageNotice[] {
  const { replaces, replacedBy, current, inCycle } = lineage;
  const linkTo = (other: Packet): LineageNotice['other'] => ({
    id: other.id,
    // A changed decision asks the same question, so its answer is what tells the two apart.
    label: other.title === title ? outcomeText(other) : `${other.title} → ${outcomeText(other)}`,
    at: localTime(closedOn(other)),
    branch: branchOf(other),
  });
  const notices: LineageNotice[] = [];
  if (inCycle) notices.push({ tone: 'warning', icon: 'warning', text: CYCLE_WARNING });
  for (const next of replacedBy)
    notices.push({ tone: 'warning', icon: 'history', text: 'Replaced by', other: linkTo(next) });
  if (current)
    notices.push({ tone: 'warning', icon: 'arrow-right', text: 'What stands now is', other: linkTo(current) });
  if (replaces?.packet)
    notices.push({ tone: 'info', icon: 'history', text: 'Replaces', other: linkTo(replaces.packet) });
  else if (replaces) notices.push({ tone: 'info', icon: 'warning', text: 'Replaces', missing: idOfKey(replaces.id) });
  return notices;
}

function pastOptions(packet: Packet, around: PageFacts): PastOption[] {
  const offered = packet.options.map((source) => {
    const advice = source === recommendedOption(packet) && { recommended: true, label: labelWithoutAdvice(source) };
    // Nothing is new any more, and the thread says what was added.
    const option = { ...optionView(source, packet), ...advice, mark: undefined };
    const file = option.file ? fileView({ path: option.file }, around) : undefined;
    const place = (packet.rank && (packet.answer?.picks.indexOf(source.key) ?? -1) + 1) || undefined;
    const previewHtml = source.preview && around.markdown.html(previewAsMarkdown(source.preview));
    return { option, chosen: !place && isChosen(packet, source), file, place, previewHtml };
  });
  offered.sort((a, b) => (a.place ?? 0) - (b.place ?? 0));
  const label = packet.answer?.typed;
  if (!label || offered.length === 0) return offered;
  return [...offered, { option: optionView({ key: '', label }, packet), chosen: true, typed: true }];
}

function commitView(around: PageFacts): DecisionView['commit'] {
  const { origin = 'Asking git…', localTime } = around;
  if (typeof origin === 'string') return origin;
  if (origin.state !== 'committed') return NO_COMMIT[origin.state];
  const { commit, author, at } = origin;
  const files = fileListView(
    origin.files.map(({ path, deleted }) => ({ path, deleted })),
    around,
  );
  const hash = commit.hash.slice(0, 7);
  return { hash, subject: commit.subject, author, at: localTime(at), files, remark: remarkOn(origin) };
}

/** Strips every string at once, so that no field can be forgotten. */
function withoutControls(view: DecisionView): DecisionView {
  const json = JSON.stringify(view, (_key, value: unknown) =>
    typeof value === 'string' ? stripControls(value) : value,
  );
  return JSON.parse(json) as DecisionView;
}

export function decisionView(packet: Packet, around: PageFacts): DecisionView {
  const { lineage, taskTitle, localTime, markdown } = around;
  const { answer, collection, task, askedBy, recommendationReason } = packet;
  const context = ownContext(packet);
  const files = packet.files.map((path) => ({ path }));
  return withoutControls({
    id: idOfKey(packet.id),
    title: packet.title,
    notices: [...ruleNotices(packet, around), ...lineageNotices(packet, around), ...placeNotices(packet, around)],
    answered: answer !== undefined,
    outcome: {
      stands: answer !== undefined && lineage.replacedBy.length === 0 && !packet.retired,
      text: outcomeText(packet),
      rationale: answer?.rationale,
      byline: joinPresent(' · ', attribution(packet), localTime(closedOn(packet))),
    },
    mayChange: around.mayChange,
    standing: around.mayChange && answer && !whyNoRule(packet) ? isRule(packet) : undefined,
    mayStage: typeof around.origin === 'object' && around.origin.state === 'uncommitted',
    hasFile: !packet.onlyKept,
    rich: packet.rich,
    contextHtml: context && markdown.html(context),
    options: pastOptions(packet, around),
    reason: recommendationReason,
    advice: recommendedOption(packet) ? undefined : recommendationReason,
    remarks: markdown.thread(threadOf(packet)).map((remark) => ({ ...remark, at: localTime(remark.at) })),
    commit: commitView(around),
    asked: joinPresent(' · ', askedBy && `by ${askedBy}`, localTime(packet.createdAt)),
    list: collection && joinPresent(', ', collection.title, `topic ${collection.position} of ${collection.size}`),
    branch: packet.branch,
    task: taskTitle ?? task,
    files: fileListView(files, around),
    category: packet.category,
  });
}
