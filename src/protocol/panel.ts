// What the panel shows. The extension pushes it whole, and the page reports what the user did: see panelMessages.ts.
import type { Draft } from './panelMessages';

export interface OptionView {
  key: string;
  label: string;
  recommended: boolean;
  /** The description, and for paqad-ai's packets the preview, trade-off and evidence. */
  details: string[];
  file?: string;
}

export type TopicStatus = 'open' | 'answered' | 'closed';

export interface TopicSummary {
  id: string;
  label: string;
  question: string;
  status: TopicStatus;
  /** The answer, or why there is none. */
  outcome?: string;
}

/** A topic as the inbox gives it to whatever draws it. */
export interface TopicContent extends TopicSummary {
  decisionId: string;
  wording: string;
  closedAt?: string;
  kind?: 'question' | 'permission' | 'input' | 'approval';
  task?: string;
  /** Markdown. */
  context: string;
  files: string[];
  options: OptionView[];
  recommendationReason?: string;
  allowCustom: boolean;
  multiSelect: boolean;
  notes: string[];
  /** Whether the form shows: the topic is open, or its answer is being changed. */
  editing: boolean;
  canChange: boolean;
  draft: Draft;
  rationale?: string;
  answeredBy?: string;
  /** A different answer that an agent reported. */
  offer?: string;
}

export interface TopicView extends Omit<TopicContent, 'context'> {
  /** Safe to insert: see editor/markdown.ts. */
  contextHtml: string;
  longContext: boolean;
  precedents: { id: string; title: string; answer: string; replaced: boolean }[];
}

export interface Recommendation {
  id: string;
  wording: string;
  question: string;
  answer: string;
}

export interface ListView<Topic = TopicView> {
  key: string;
  title: string;
  folder?: string;
  sample: boolean;
  waiting: boolean;
  presence: string;
  paused: boolean;
  complete: boolean;
  canPause: boolean;
  canHandBack: boolean;
  topics: TopicSummary[];
  /** Absent while the summary shows. */
  topic?: Topic;
  recommendations: Recommendation[];
  /** The message that tells an agent that has stopped waiting to go on. */
  handOver?: string;
}

export interface QueueItem {
  key: string;
  title: string;
  detail: string;
  waiting: boolean;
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
}

export interface InboxView<Topic = TopicContent> {
  list?: ListView<Topic>;
  /** The other lists and lone questions that are open. */
  queue: QueueItem[];
  notice?: Notice;
}

export interface PanelState extends InboxView<TopicView> {
  trusted: boolean;
  windowFocused: boolean;
  problems: ProblemView[];
}

export type HostMessage = {
  type: 'state';
  state: PanelState;
  /** The `serial` of the page's last request that the state reflects. */
  handled: number;
};
