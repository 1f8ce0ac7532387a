// The messages between the extension and the decision page. The host pushes whole state; the page reports clicks.
import type { Images, OptionView, RemarkView } from './panel';
import type { IconName } from './icons';

export interface FileView {
  path: string;
  exists: boolean;
  /** The commit deleted it. */
  deleted?: boolean;
}

export interface FileListView {
  /** The first of them, where there are very many. */
  files: FileView[];
  total: number;
}

/** What the decision replaces, what has replaced it, or where it is. */
export interface LineageNotice {
  tone: 'info' | 'warning';
  icon: IconName;
  text: string;
  other?: { id: string; label: string; at?: string; branch?: string };
  /** The id of a replaced decision that is not in the project. */
  missing?: string;
}

export interface PastOption {
  option: OptionView;
  chosen: boolean;
  /** It is the user's own answer, and was never offered. */
  typed?: boolean;
  /** In a ranking, from 1. */
  place?: number;
  /** Safe to insert: see editor/markdown.ts. */
  previewHtml?: string;
  file?: FileView;
}

export interface CommitView {
  hash: string;
  subject: string;
  author: string;
  at?: string;
  files: FileListView;
  /** What the list of files leaves unsaid. */
  remark?: string;
}

export interface DecisionView {
  id: string;
  title: string;
  notices: LineageNotice[];
  answered: boolean;
  outcome: { stands: boolean; text: string; rationale?: string; byline: string };
  mayChange: boolean;
  /** Whether it is a rule. Absent where that cannot be changed. */
  standing?: boolean;
  mayStage: boolean;
  hasFile: boolean;
  /** One of paqad-ai's rich packets. */
  rich: boolean;
  /** Safe to insert: see editor/markdown.ts. */
  contextHtml?: string;
  options: PastOption[];
  /** Why the recommended option was recommended. */
  reason?: string;
  /** A recommendation that names no option. */
  advice?: string;
  remarks: RemarkView[];
  /** A sentence, where there is no commit to show. */
  commit: CommitView | string;
  asked: string;
  list?: string;
  /** The branch that it was asked on. */
  branch?: string;
  /** The task's title. */
  task?: string;
  files: FileListView;
  category: string;
}

export interface DecisionState {
  type: 'state';
  ref: { root: string; id: string };
  /** The decision, or why it cannot be shown. */
  view: DecisionView | { cause: string };
  images: Images;
}

export type DecisionCommand = 'changeDecision' | 'copyDecision' | 'openDecisionJson' | 'stageDecision';

export type DecisionRequest =
  | { type: 'ready' }
  | { type: 'openFile'; link: string }
  | { type: 'openDecision'; id: string }
  | { type: 'setRule'; standing: boolean }
  | { type: 'command'; command: DecisionCommand };
