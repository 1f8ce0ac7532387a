// The rows below a task, and those of files that cannot be read.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { TaskComment } from '../../core/api';
import type { Packet } from '../../core/packet';
import { ownContext } from '../../core/question';
import { Layout } from '../../store/layout';
import { describeProblem } from '../../store/packets';
import type { ProblemAt } from '../../store/reach';
import { stripControls } from '../../util/text';
import { plainLabel } from '../commands';
import { openCommand } from '../fileLinks';
import type { Project } from '../projects';
import { rootOfDecision } from './queue';

const HOVER_LENGTH = 2000;

const COMMENT_ICONS: Record<TaskComment['kind'], string> = {
  answer: 'comment',
  withdrawal: 'circle-slash',
  approval: 'check',
  'send-back': 'discard',
  summary: 'note',
};

export class Row extends vscode.TreeItem {
  constructor(text: string, icon?: string) {
    super(plainLabel(text), vscode.TreeItemCollapsibleState.None);
    this.iconPath = icon && new vscode.ThemeIcon(icon);
    this.tooltip = hover(text);
  }

  children(): Row[] {
    return [];
  }
}

/** A plain string, which a hover never reads as Markdown. */
export function hover(...lines: (string | false | undefined)[]): string {
  const text = stripControls(lines.filter(Boolean).join('\n'));
  return text.length > HOVER_LENGTH ? `${text.slice(0, HOVER_LENGTH)}…` : text;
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
    this.contextValue = isSignOff ? 'question signOff' : 'question';
    this.command = { command: 'decisionPanel.answerTask', title: 'Answer in the Panel', arguments: [this] };
  }

  get signOff(): Packet | undefined {
    return this.question.kind === 'approval' ? this.question : undefined;
  }
}

export function commentRow(project: Project, comment: TaskComment): Row {
  const { kind, text, at, question, answer, decisionId, context, summary } = comment;
  const row = new Row(kind === 'answer' ? (answer ?? text) : text, COMMENT_ICONS[kind]);
  if (kind === 'answer') row.description = plainLabel(question ?? '');
  row.tooltip = hover(text, summary ?? context, at && new Date(at).toLocaleString(vscode.env.language));
  const decision = decisionId && { root: rootOfDecision(project, decisionId), id: decisionId };
  if (decision) row.command = { command: 'decisionPanel.openDecision', title: 'Open', arguments: [decision] };
  return row;
}

export function problemRow({ store }: Project, problem: ProblemAt): Row {
  const { file, cause, root } = problem;
  const isElsewhere = root !== store.root;
  const row = new Row(file, 'warning');
  row.description = plainLabel(isElsewhere ? `in ${basename(root)} ${cause}` : cause);
  row.tooltip = hover(describeProblem(problem), isElsewhere && `In ${root}`);
  row.command = openCommand(new Layout(root).path(file));
  return row;
}
