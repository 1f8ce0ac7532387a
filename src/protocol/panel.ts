// The messages between the extension and the panel's page. The host pushes whole state; the page reports what the user did.

/** What the user has entered on a topic and not yet confirmed. */
export interface Draft {
  picks: string[];
  /** The labels that the picks had when the draft was saved. */
  labels?: string[];
  /** Whether "Your own answer" is selected. Its text is kept either way. */
  typing: boolean;
  text: string;
  rationale: string;
  discussing: boolean;
  note: string;
}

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

export interface TopicView extends TopicSummary {
  decisionId: string;
  wording: string;
  closedAt?: string;
  kind?: 'question' | 'permission' | 'input' | 'approval';
  task?: string;
  /** Safe to insert: see editor/markdown.ts. */
  contextHtml: string;
  longContext: boolean;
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
  precedents: { id: string; title: string; answer: string; replaced: boolean }[];
}

export interface Recommendation {
  id: string;
  wording: string;
  question: string;
  answer: string;
}

export interface ListView {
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
  topic?: TopicView;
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

export interface PanelState {
  trusted: boolean;
  windowFocused: boolean;
  list?: ListView;
  /** The other lists and lone questions that are open. */
  queue: QueueItem[];
  problems: ProblemView[];
  notice?: Notice;
}

export type HostMessage = {
  type: 'state';
  state: PanelState;
  /** The `serial` of the page's last request that the state reflects. */
  handled: number;
};

export type PanelCommand =
  'sample' | 'connectAgent' | 'trust' | 'stage' | 'showRecord' | 'copyHandOver' | 'chatHandOver';

/** Requests about a list name it, so that a page that lags behind cannot act on another one. */
export type PanelRequest =
  | {
      type: 'confirm';
      list: string;
      id: string;
      wording: string;
      closedAt?: string;
      picks: string[];
      text?: string;
      rationale: string;
    }
  | { type: 'acceptAll'; list: string; shown: { id: string; wording: string }[] }
  | { type: 'discuss'; list: string; id: string; note: string }
  | { type: 'setAside'; list: string; id: string }
  | { type: 'offer'; list: string; topic: string; shown: string; accept: boolean }
  | { type: 'pause'; list: string }
  | { type: 'continue'; list: string }
  | { type: 'handBack'; list: string }
  | { type: 'show'; list: string; topic?: string; changing?: boolean }
  | { type: 'step'; by: number }
  | { type: 'next' }
  | { type: 'openFile'; list: string; link: string }
  | { type: 'openDecision'; list: string; id: string }
  | { type: 'openProblem'; key: string }
  | { type: 'command'; command: PanelCommand };

export type PageMessage =
  { type: 'ready' } | { type: 'draft'; list: string; id: string; draft: Draft } | (PanelRequest & { serial: number });
