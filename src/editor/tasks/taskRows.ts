// The rows of tasks, and the groups that they are in.
import * as vscode from 'vscode';
import type { Packet } from '../../core/packet';
import { publicTask } from '../../core/publicTask';
import { isClosedTask, type TaskState } from '../../core/task';
import { openPacketsOf, progressOf, quotedTitles, type Progress, type Stage } from '../../core/taskProgress';
import { plainLabel } from '../commands';
import type { Project } from '../projects';
import type { Queue } from './queue';
import { commentRow, hover, QuestionRow, Row } from './rows';

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** In the order shown: what waits for the user comes first. */
const STAGES: Record<Stage, { label: string; icon: string; colour?: string }> = {
  needs_input: { label: 'Needs input', icon: 'question', colour: 'list.warningForeground' },
  awaiting_approval: { label: 'Awaiting approval', icon: 'eye', colour: 'charts.blue' },
  in_progress: { label: 'In progress', icon: 'play-circle' },
  answered: { label: 'Answered', icon: 'comment' },
  todo: { label: 'To do', icon: 'circle-large' },
  done: { label: 'Done', icon: 'pass', colour: 'testing.iconPassed' },
};

function stageIcon(stage: Stage): vscode.ThemeIcon {
  const { icon, colour } = STAGES[stage];
  return new vscode.ThemeIcon(icon, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

/** The few words beside the title. */
function whoHasIt({ stage, asker, branch, waitsFor }: Progress): (string | undefined)[] {
  if (stage === 'todo' && waitsFor.length > 0) return [`waits for ${waitsFor.join(', ')}`];
  if (stage === 'answered') return ['waiting for an agent', branch];
  return [asker ?? (stage === 'in_progress' ? 'claimed' : undefined), branch];
}

function inSentences({ claim }: TaskState, { stage, asker, branch, waitsFor }: Progress): (string | false)[] {
  const where = branch === undefined ? '' : ` on ${branch}`;
  const who = `${asker ?? 'an agent'}${where}`;
  const until = (): string =>
    new Date(claim?.until ?? 0).toLocaleTimeString(vscode.env.language, { timeStyle: 'short' });
  return [
    stage === 'in_progress' && `Being worked on by ${who}. The claim lasts until ${until()}.`,
    stage === 'answered' && `Back in the queue with an answer, waiting for an agent. Asked by ${who}.`,
    stage === 'needs_input' && `Parked by ${who}.`,
    stage === 'awaiting_approval' && `Completed by ${who}.`,
    stage === 'done' && where !== '' && `Completed${where}.`,
    waitsFor.length > 0 && `Waits for ${quotedTitles(waitsFor)}.`,
  ];
}

export class TaskRow extends Row {
  readonly project: Project;
  readonly progress: Progress;

  constructor(
    { project, tasks, isNamed }: Queue,
    readonly task: TaskState,
  ) {
    super(task.title);
    this.project = project;
    this.progress = progressOf(task, tasks, project.store.clock());
    const { stage, asker, waitsFor } = this.progress;
    const { label } = STAGES[stage];
    const claimed = stage === 'in_progress';
    const [autoOk, queueName] = [task.autoOk && 'auto-OK', isNamed && project.name];
    const who = whoHasIt(this.progress);
    const asks = openPacketsOf(task).length > 0;

    this.id = `${project.root}/${task.file}`;
    this.iconPath = stage === 'todo' && waitsFor.length > 0 ? new vscode.ThemeIcon('watch') : stageIcon(stage);
    this.description = plainLabel([autoOk, queueName, ...who].filter(Boolean).join(' · '));
    this.tooltip = hover(
      task.title,
      `${label} · ${task.id}`,
      ...inSentences(task, this.progress),
      task.description && `\n${task.description}`,
    );
    const spoken = [task.title, label, autoOk, claimed && asker && 'claimed', ...who, queueName];
    this.accessibilityInformation = { label: plainLabel(spoken.filter(Boolean).join(', '), 600) };
    const hasChildren = task.packets.length > 0 || (stage === 'done' && task.summary !== undefined);
    this.collapsibleState = !hasChildren ? None : asks && stage !== 'awaiting_approval' ? Expanded : Collapsed;
    const gate = !isClosedTask(task) && (task.autoOk ? 'autoOk' : 'gated');
    const traits = [asks && 'asks', gate, claimed && 'claimed', this.signOff && 'signOff', task.holder && 'hasFile'];
    this.contextValue = ['task', ...traits].filter(Boolean).join(' ');
  }

  /** What the user should answer first. */
  get question(): Packet | undefined {
    const open = openPacketsOf(this.task);
    return open.find(({ blocking, kind }) => blocking || kind === 'approval') ?? open[0];
  }

  get signOff(): Packet | undefined {
    return openPacketsOf(this.task).find(({ kind }) => kind === 'approval');
  }

  override children(): Row[] {
    return [
      ...publicTask(this.task).comments.map((comment) => commentRow(this.project, comment)),
      ...openPacketsOf(this.task).map((packet) => new QuestionRow(this.project, packet)),
    ];
  }
}

class GroupRow extends Row {
  constructor(
    stage: Stage,
    private readonly rows: TaskRow[],
  ) {
    super(STAGES[stage].label);
    this.id = stage;
    this.iconPath = stageIcon(stage);
    this.description = String(rows.length);
    this.collapsibleState = stage === 'done' ? Collapsed : Expanded;
  }

  override children(): Row[] {
    return this.rows;
  }
}

export function groupRows(rows: TaskRow[]): Row[] {
  return (Object.keys(STAGES) as Stage[]).flatMap((stage) => {
    const members = rows.filter(({ progress }) => progress.stage === stage);
    if (stage === 'done') members.reverse();
    return members.length > 0 ? new GroupRow(stage, members) : [];
  });
}
