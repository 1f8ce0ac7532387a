// The public types of Decision Panel. This file imports nothing, so another extension can copy it.

export type ErrorCode =
  | 'invalid_input'
  | 'too_large'
  | 'not_found'
  | 'already_closed'
  | 'blocking_question_open'
  | 'task_closed'
  | 'needs_human'
  | 'storage';

/** How an answer arrived. A label for reviewers, and no proof of identity. */
export type Via = 'panel' | 'cli' | 'host' | 'agent';

/** What stands on record. It comes with an `already_closed` error. */
export interface Outcome {
  status: 'resolved' | 'withdrawn';
  chosen?: string;
  answer?: string;
}

export interface Failure {
  error: { code: ErrorCode; message: string; outcome?: Outcome };
}

export interface Advice {
  /** What a model should do now. */
  next: string;
}

export interface Suggestion {
  value: string;
  label: string;
  description?: string;
  /** Markdown that shows the option: code, a diff, a table, an image from the project. */
  preview?: string;
}

/** A topic is asked only if the earlier `topic` is answered with one of these values, or in the user's own words. */
export interface Condition {
  topic: string;
  is: string[];
}

export interface Topic {
  id: string;
  label?: string;
  problem: string;
  suggestions: Suggestion[];
  allowCustom?: boolean;
  recommendation?: string;
  recommendationReason?: string;
  multiSelect?: boolean;
  /** The user orders the suggestions. The answer's `values` are in that order, best first. */
  rank?: boolean;
  when?: Condition;
  /** False keeps the answer on this machine, for 30 days. Default: as the list says. */
  record?: boolean;
  /** Proposes the answer as a rule that goes on applying, to `files` or else to the project. The user decides. */
  standing?: boolean;
  context?: string;
  category?: string;
  /** Paths, folders or globs. */
  files?: string[];
}

export interface InitialAnswer {
  id: string;
  value?: string;
  values?: string[];
  label?: string;
  wasCustom?: boolean;
  rationale?: string;
}

export interface CollectInput {
  title?: string;
  listId?: string;
  /** False keeps the answers out of git, history and search. */
  record?: boolean;
  decisions: Topic[];
  initialAnswers?: InitialAnswer[];
}

export interface Verdict {
  /** For a permission: whether the user picked its yes or its no. Absent if they typed or picked something else. */
  granted?: boolean;
  /** The answer is a rule, which goes on applying. */
  standing?: boolean;
  /** It was a rule, and the user has ended it. */
  retired?: boolean;
}

export interface ListAnswer extends Verdict {
  id: string;
  value: string;
  label: string;
  wasCustom: boolean;
  values?: string[];
  rationale?: string;
  via: Via;
  decisionId: string;
  /** False if the answer is off the record, so that there is no file to stage. */
  record?: boolean;
  /** The question as the user saw it, where the topic has since been sent in other words. */
  answeredQuestion?: string;
  /** For a sign-off: the summary that the user judged. */
  summary?: string;
}

export interface Feedback {
  topic: string;
  /** The id to send to `reply_to_decision`. */
  decisionId: string;
  text: string;
}

export interface ReplyInput {
  id: string;
  text: string;
  /** Each is added, or replaces the option with its value. */
  suggestions?: Suggestion[];
  recommendation?: string;
  recommendationReason?: string;
}

export interface Conflict {
  id: string;
  sent: string;
  recorded: string;
}

export type ListStatus = 'complete' | 'paused' | 'waiting' | 'unavailable';
export type ClosedReason = 'skipped' | 'withdrawn' | 'missing' | 'not_applicable';

export interface ListResult extends Advice {
  id: string;
  status: ListStatus;
  answers: ListAnswer[];
  pending: (Topic & { decisionId: string })[];
  closed: { id: string; reason: ClosedReason }[];
  paused: boolean;
  feedback?: Feedback;
  /** Notes written before `feedback` that had not reached the asker yet. */
  earlierFeedback?: Feedback[];
  conflicts?: Conflict[];
  /** For a clarify block, once answered: the user's next message. */
  reply?: string;
}

/** What a wait with `brief` gives while the user has not finished. */
export interface BriefResult extends Advice {
  id: string;
  status: 'waiting';
  answered: number;
  open: number;
}

export interface CreateInput {
  category?: string;
  title: string;
  context?: string;
  options: { option_key: string; label: string; description?: string; preview?: string }[];
  recommendation?: string;
  recommendationReason?: string;
  multiSelect?: boolean;
  standing?: boolean;
  files?: string[];
  supersedes?: string;
}

export interface CreateResult extends Advice {
  id: string;
  path: string;
}

export interface ResolveInput {
  id: string;
  chosen?: string;
  /** The picks of a multi-select, or a ranking's order. */
  selected?: string[];
  other?: string;
  rationale?: string;
}

export interface ResolveResult extends Advice {
  path: string;
  chosen: string;
  /** The answer is stored, but something beside it needs attention. */
  warning?: string;
}

export type TaskStatus = 'todo' | 'in_progress' | 'needs_input' | 'awaiting_approval' | 'done';

/** What tells two questions with one sentence apart. A long text is cut short. */
export interface Particulars {
  /** The title of its list, and its label there. */
  listTitle?: string;
  label?: string;
  context?: string;
  /** What the asker advised, in its own words. */
  recommendation?: string;
  files?: string[];
  askedBy?: string;
  /** The description of the option that was picked. */
  answerDescription?: string;
}

export interface TaskComment extends Verdict, Particulars {
  kind: 'answer' | 'withdrawal' | 'approval' | 'send-back' | 'summary';
  text: string;
  at?: string;
  via?: Via;
  decisionId?: string;
  question?: string;
  answer?: string;
  rationale?: string;
  /** The answer that the user has changed to this one. */
  previous_answer?: string;
  /** For a sign-off: the summary that the user judged. */
  summary?: string;
  /** What the user wrote with Discuss. None of it is an answer. */
  notes?: string[];
}

export interface Task {
  id: string;
  title: string;
  description?: string;
  status: TaskStatus;
  autoOk: boolean;
  dependsOn?: string[];
  /** The folder of the checkout in which it was last parked, where the work so far is. */
  checkout?: string;
  /** The branch on which it was last parked or completed. */
  branch?: string;
  comments: TaskComment[];
}

export interface AskInput {
  question: string;
  recommendation: string;
  kind?: 'question' | 'permission' | 'input';
  options?: (string | { label?: string; description?: string; preview?: string; value?: string })[];
  recommendedOption?: string;
  blocking?: boolean;
  task?: string;
  standing?: boolean;
  context?: string;
  files?: string[];
}

export interface IdWithTask extends Advice {
  id: string;
  task?: { id: string; status: TaskStatus };
}

export interface OpenDecision extends Particulars {
  id: string;
  question: string;
  task?: string;
  kind?: string;
  blocking?: boolean;
  listId?: string;
  /** What the user wrote with Discuss. None of it is an answer. */
  notes?: string[];
  branch?: string;
  /** The folder of the checkout that it was asked in, where that is not the caller's. */
  checkout?: string;
}

export interface AnsweredDecision extends OpenDecision, Verdict {
  answer: string;
  rationale?: string;
  via?: Via;
  resolved_at?: string;
  supersedes?: string;
  previous_answer?: string;
}

export interface OpenDecisionsResult extends Advice {
  open: OpenDecision[];
  answered: AnsweredDecision[];
  /** With `limit`: how many of each were left out. */
  more?: { open: number; answered: number };
}

export interface SearchInput {
  query?: string;
  file?: string;
  limit?: number;
}

export interface SearchHit extends Verdict {
  id: string;
  title: string;
  answer: string;
  rationale: string;
  resolved_at: string | null;
  superseded_by?: string;
  /** The branch that has the decision, where the caller's does not. */
  branch?: string;
  /** A rule that goes on applying. */
  standing?: true;
  /** The user has retired this rule, so its answer no longer applies. */
  retired?: true;
  /** On one of the team's own decision records. */
  source?: 'adr';
  /** That record's file, relative to the project, and its status in its own words. */
  path?: string;
  status?: string;
}

export interface SearchResult extends Advice {
  results: SearchHit[];
  /** How many match, beyond the limit too. */
  total: number;
}

export interface CallOptions {
  /** How long to wait for the user. Without it, a call waits until the list is complete or paused. */
  waitSeconds?: number;
  /** A workspace folder: its path, name or Uri, or a `vscode.WorkspaceFolder`. Default: the first. */
  folder?: string | { fsPath: string } | { uri: { fsPath: string } };
  /** A `vscode.CancellationToken`. Cancelling ends the wait and leaves the questions open. */
  token?: { isCancellationRequested: boolean; onCancellationRequested(listener: () => void): { dispose(): unknown } };
  /** The name that the panel shows as the asker. */
  askedBy?: string;
  /** Any text that is the same for one conversation's calls, and differs between conversations. */
  session?: string;
}

type Call<Input, Result> = (input: Input, options?: CallOptions) => Promise<Result>;

/** The extension's exports. Each method is also the command `decisionPanel.<method>`. */
export interface DecisionPanelApi {
  collectDecisions: Call<CollectInput, ListResult>;
  waitForDecisions: Call<{ id: string; brief?: false }, ListResult> &
    Call<{ id: string; brief?: boolean }, ListResult | BriefResult>;
  replyToDecision: Call<ReplyInput, ListResult>;
  createDecision: Call<CreateInput, CreateResult>;
  resolveDecision: Call<ResolveInput, ResolveResult>;
  withdrawDecision: Call<{ id: string; reason?: string }, IdWithTask>;
  clarify: Call<{ text: string }, ListResult>;
  readQuestions: Call<{ text: string }, { decisions: Topic[] }>;
  askDecision: Call<AskInput, IdWithTask>;
  listOpenDecisions: Call<{ task?: string; limit?: number } | void, OpenDecisionsResult>;
  addTask: Call<{ title: string; id?: string; description?: string; dependsOn?: string[] }, Advice & { task: Task }>;
  nextTask: Call<Record<string, never> | void, Advice & { task: Task | null }>;
  completeTask: Call<{ id: string; summary: string }, Advice & { task: Task; approvalId?: string }>;
  searchDecisions: Call<SearchInput, SearchResult>;
}
