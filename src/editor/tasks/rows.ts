// The rows of the Tasks tree.
import * as vscode from 'vscode';
import type { TaskComment, TaskStatus } from '../../core/api';
import type { Packet, Problem } from '../../core/packet';
import { ownContext } from '../../core/question';
import { publicTask } from '../../core/publicTask';
import { isClaimed, isClosedTask, type TaskState } from '../../core/task';
import { describeProblem } from '../../store/packets';
import { stripControls } from '../../util/text';
import { plainLabel } from '../commands';
import { openCommand } from '../fileLinks';
import type { Project } from '../projects';

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const HOVER_LENGTH = 2000;

/** In the order shown: what waits for the user comes first. */
const STATES: Record<TaskStatus, { label: string; icon: string; colour?: string }> = {
  needs_input: { label: 'Needs input', icon: 'question', colour: 'list.warningForeground' },
  awaiting_approval: { label: 'Awaiting approval', icon: 'eye', colour: 'charts.blue' },
  in_progress: { label: 'In progress', icon: 'play-circle' },
  todo: { label: 'To do', icon: 'circle-large' },
  done: { label: 'Done', icon: 'pass', colour: 'testing.iconPassed' },
};

const COMMENT_ICONS: Record<TaskComment['kind'], string> = {
  answer: 'comment',
  withdrawal: 'circle-slash',
  approval: 'check',
  'send-back': 'discard',
  summary: 'note',
};

export class Row extends vscode.TreeItem {
  constructor(text: string, icon?: string) {
    super(plainLabel(text), None);
    this.iconPath = icon && new vscode.ThemeIcon(icon);
    this.tooltip = hover(text);
  }

  children(): Row[] {
    return [];
  }
}

/** A plain string, which a hover never reads as Markdown. */
function hover(...lines: (string | undefined)[]): string {
  const text = stripControls(lines.filter(Boolean).join('\n'));
  return text.length > HOVER_LENGTH ? `${text.slice(0, HOVER_LENGTH)}…` : text;
}

function statusIcon(status: TaskStatus): vscode.ThemeIcon {
  const { icon, colour } = STATES[status];
  return new vscode.ThemeIcon(icon, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

function openPackets({ packets }: TaskState): Packet[] {
  return packets.filter(({ state }) => state === 'open');
}

export class QuestionRow extends Row {
  constructor(
    readonly project: Project,
    readonly question: Packet,
  ) {
    const isSignOff = question.kind === 'approval';
    super(isSignOff ? 'Approve or send back' : question.title, 'comment-unresolved');
    this.description = isSignOff ? plainLabel(question.context) : question.blocking ? undefined : 'not blocking';
    const reasoning =
      question.recommendationReason &&
      `${question.recommendation === undefined ? 'The agent says' : 'Recommended'}: ${question.recommendationReason}`;
    this.tooltip = hover(question.title, ownContext(question), reasoning);
    this.command = { command: 'decisionPanel.answerTask', title: 'Answer in the Panel', arguments: [this] };
  }
}

function commentRow({ root }: Project, comment: TaskComment): Row {
  const { kind, text, at, question, answer, decisionId, context, summary } = comment;
  const row = new Row(kind === 'answer' ? (answer ?? text) : text, COMMENT_ICONS[kind]);
  if (kind === 'answer') row.description = plainLabel(question ?? '');
  row.tooltip = hover(text, summary ?? context, at && new Date(at).toLocaleString(vscode.env.language));
  if (decisionId)
    row.command = { command: 'decisionPanel.openDecision', title: 'Open', arguments: [{ root, id: decisionId }] };
  return row;
}

export class TaskRow extends Row {
  constructor(
    readonly project: Project,
    readonly task: TaskState,
    namesProject: boolean,
  ) {
    super(task.title);
    const { label } = STATES[task.status];
    const claimed = isClaimed(task, project.store.clock());
    const notes = [task.autoOk && 'auto-OK', claimed && 'claimed', namesProject && project.name].filter(Boolean);
    const until = (): string =>
      new Date(task.claim?.until ?? 0).toLocaleTimeString(vscode.env.language, { timeStyle: 'short' });
    const asks = openPackets(task).length > 0;

    this.id = `${project.root}/${task.file}`;
    this.iconPath = statusIcon(task.status);
    this.description = plainLabel(notes.join(' · '));
    this.tooltip = hover(
      task.title,
      `${label} · ${task.id}${claimed ? ` · claimed by an agent until ${until()}` : ''}`,
      task.description && `\n${task.description}`,
    );
    this.accessibilityInformation = { label: plainLabel([task.title, label, ...notes].join(', ')) };
    const hasChildren = task.packets.length > 0 || (task.status === 'done' && task.summary !== undefined);
    this.collapsibleState = !hasChildren ? None : asks && task.status !== 'awaiting_approval' ? Expanded : Collapsed;
    const gate = !isClosedTask(task) && (task.autoOk ? 'autoOk' : 'gated');
    this.contextValue = ['task', asks && 'asks', gate, claimed && 'claimed'].filter(Boolean).join(' ');
  }

  /** What the user should answer first. */
  get question(): Packet | undefined {
    const open = openPackets(this.task);
    return open.find(({ blocking, kind }) => blocking || kind === 'approval') ?? open[0];
  }

  override children(): Row[] {
    return [
      ...publicTask(this.task).comments.map((comment) => commentRow(this.project, comment)),
      ...openPackets(this.task).map((packet) => new QuestionRow(this.project, packet)),
    ];
  }
}

class GroupRow extends Row {
  constructor(
    status: TaskStatus,
    private readonly rows: TaskRow[],
  ) {
    super(STATES[status].label);
    this.id = status;
    this.iconPath = statusIcon(status);
    this.description = String(rows.length);
    this.collapsibleState = status === 'done' ? Collapsed : Expanded;
  }

  override children(): Row[] {
    return this.rows;
  }
}

export function groupRows(rows: TaskRow[]): Row[] {
  return (Object.keys(STATES) as TaskStatus[]).flatMap((status) => {
    const members = rows.filter(({ task }) => task.status === status);
    if (status === 'done') members.reverse();
    return members.length > 0 ? new GroupRow(status, members) : [];
  });
}

export function problemRow({ store }: Project, problem: Problem): Row {
  const row = new Row(problem.file, 'warning');
  row.description = plainLabel(problem.cause);
  row.tooltip = hover(describeProblem(problem));
  row.command = openCommand(store.path(problem.file));
  return row;
}
