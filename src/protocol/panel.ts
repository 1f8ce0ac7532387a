// What the panel shows. The extension pushes it whole, and the page reports what the user did: see panelMessages.ts.
import type { Condition } from '../core/api';
import type { ConflictView } from './conflict';
import type { Draft } from './panelMessages';

export interface OptionView {
  key: string;
  label: string;
  recommended: boolean;
  /** The description, and for paqad-ai's packets the preview, trade-off and evidence. */
  details: string[];
  file?: string;
  /** What a reply in the thread has done to it. */
  mark?: 'New' | 'Changed' | 'Now recommended';
}

/** One turn of a thread. */
export interface RemarkView {
  by: string;
  at?: string;
  /** An agent's is Markdown. The user's is text, in which a line that starts with `>` is a quote. */
  text: string;
  fromAgent: boolean;
  /** An agent's text, safe to insert: see editor/markdown.ts. */
  html?: string;
  /** What it did to the options, one phrase each. */
  changes: string[];
}

/** The project's images that a page shows, as `data:` URLs by the key in an `img`'s `data-image`. */
export type Images = Record<string, string>;

export type TopicStatus = 'open' | 'answered' | 'closed';

export interface TopicSummary {
  id: string;
  label: string;
  question: string;
  wording: string;
  status: TopicStatus;
  /** The answer, or why there is none. */
  outcome?: string;
  rationale?: string;
  /** The id of the open topic whose answer decides whether this one is asked. */
  awaits?: string;
  /** An earlier answer has ruled it out. */
  ruledOut?: boolean;
  offRecord?: boolean;
  /** Says that its answer is a rule. */
  rule?: string;
}

/** What the rules of a form need to know of a topic. */
export interface Offering {
  options: { key: string; label: string }[];
  allowCustom: boolean;
  multiSelect: boolean;
  /** The picks are all the options, in the user's order. */
  rank?: boolean;
  /** It is being talked over, so words that are typed outside a box go on with that. */
  talking?: boolean;
  /** What the form holds until the user says otherwise: the recommendation, or the answer on record. */
  preset: { picks: string[]; typing: boolean; text: string; rationale: string; standing?: boolean };
  /** What it would apply to as a rule. Absent where it cannot be one. */
  ruleFor?: string;
  /** The option that a note amounts to: Send back, on a sign-off. */
  noteOption?: string;
  /** The form changes an outcome that is on record. */
  closed?: boolean;
  /** That outcome is an answer, so the preset is a choice and no mere default. */
  answered?: boolean;
}

export interface Reply {
  picks: string[];
  text?: string;
  rationale: string;
  standing?: boolean;
}

/** A topic as the inbox gives it to whatever draws it. */
export interface TopicContent extends TopicSummary, Offering {
  decisionId: string;
  closedAt?: string;
  kind?: 'question' | 'permission' | 'input' | 'approval';
  task?: string;
  /** Markdown. */
  context: string;
  longContext: boolean;
  /** Markdown, one for each option. Empty where no option has one. */
  previews: string[];
  /** On a follow-up that is not being asked: after which answers it is. */
  condition?: string;
  files: string[];
  options: OptionView[];
  recommendationReason?: string;
  thread: RemarkView[];
  /** The key of the option to look at after the last reply. */
  latestChange?: string;
  /** Whether the form shows: the topic is open, or its answer is being changed. */
  editing: boolean;
  canChange: boolean;
  draft: Draft;
  answeredBy?: string;
  /** A different answer that an agent reported. */
  offer?: string;
}

/** A topic on any screen, however that draws Markdown. */
export type Shown = Omit<TopicContent, 'context' | 'previews'>;

export interface TopicView extends Shown {
  /** Safe to insert: see editor/markdown.ts. */
  contextHtml: string;
  previewsHtml: string[];
  /** One with `record` is one of the team's own decision records. */
  precedents: {
    id: string;
    title: string;
    answer: string;
    branch?: string;
    rule?: boolean;
    /** It is a rule on this same question, which the answer will not replace. */
    outlasts?: boolean;
    /** If it answered this same question: the keys of the options that were picked. */
    picks?: string[];
    record?: { path: string; status: string };
  }[];
}

/** An open topic as the overview of its list shows it. */
export interface OverviewRow extends Offering {
  id: string;
  topic: string;
  wording: string;
  question: string;
  recommendation?: string;
  /** Only while the topic that it names is open too. Its values are keys. */
  when?: Condition;
  draft: Draft;
  /** Why it must be answered by itself. */
  barred?: string;
}

/** A lone question that gave way to the next without a summary of its own. */
export interface EarlierTopic extends TopicSummary {
  list: string;
}

/** Where a list was asked, as far as that needs saying. */
export interface Origin {
  branch?: string;
  folder?: string;
  /** The checkout is no longer on that branch. */
  left?: boolean;
}

export interface ListView<Topic = TopicView> {
  key: string;
  title: string;
  folder?: string;
  origin?: Origin;
  sample: boolean;
  waiting: boolean;
  presence: string;
  paused: boolean;
  complete: boolean;
  canPause: boolean;
  canHandBack: boolean;
  /** Says that the agent's own dialog shows the same. */
  alsoInDialog?: string;
  canOpenChanges: boolean;
  /** In any topic, so that a wide page keeps one width through the list. */
  hasPreviews: boolean;
  topics: TopicSummary[];
  /** Absent while the summary shows. */
  topic?: Topic;
  overview: OverviewRow[];
  /** On a summary. */
  earlier: EarlierTopic[];
  /** The user made the list from pasted text, and takes its answers back by the clipboard. */
  canCopyAnswers: boolean;
  /** The message that tells an agent that has stopped waiting to go on. */
  handOver?: string;
}

export interface QueueItem {
  key: string;
  title: string;
  detail: string;
  waiting: boolean;
  /** It starts a group: the lists of one asker in one checkout. Absent where all are of one. */
  heading?: Origin & { asker: string };
  /** Where its heading does not say it. */
  branch?: string;
}

export interface ProblemView {
  key: string;
  file: string;
  cause: string;
  conflict: boolean;
}

export interface Notice {
  tone: 'error' | 'info' | 'done';
  text: string;
  /** The list whose answer a receipt reports, so that the user can go back to it. */
  list?: string;
  /** It asks the user to fetch the agent, so it goes once an agent has come. */
  untilAgentComes?: boolean;
}

export interface InboxView<Topic = TopicContent> {
  list?: ListView<Topic>;
  /** The other lists and lone questions that are open. */
  queue: QueueItem[];
  notice?: Notice;
  /** The workspace is not trusted, so nothing can be answered. */
  readOnly?: boolean;
}

export interface PanelState extends InboxView<TopicView> {
  windowFocused: boolean;
  problems: ProblemView[];
  conflicts: ConflictView[];
  /** Git has all that the summary shows, staged or committed. */
  staged: boolean;
}

export type HostMessage = {
  type: 'state';
  state: PanelState;
  /** The `serial` of the page's last message that the state reflects. */
  handled: number;
  /** Absent while the page has them already. */
  images?: Images;
};
