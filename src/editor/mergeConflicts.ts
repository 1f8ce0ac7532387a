// Merge conflicts in the editor: their words, and settling one.
import * as vscode from 'vscode';
import { isRule } from '../core/rule';
import { settleConflict } from '../operations/actions/conflicts';
import type { ConflictView, SideView } from '../protocol/conflict';
import type { Notice } from '../protocol/panel';
import {
  areTwoQuestions,
  digestOfConflict,
  haveSameOutcome,
  mayKeep,
  type Conflict,
  type Side,
} from '../review/conflicts/conflict';
import { settledText } from '../review/conflicts/notice';
import { attribution, closedDay, outcomeText } from '../review/facts';
import { oneLine } from '../util/text';
import { personAt } from './commands';
import type { Project } from './projects';

const STAGE = 'Stage Decisions';

export function conflictQuestion({ sides: [{ packet }] }: Conflict): string {
  return oneLine(packet.title, 300);
}

function sideOutcome(side: Side): string {
  if (!mayKeep(side)) return 'Still open';
  return `${oneLine(outcomeText(side.packet), 600)}${isRule(side.packet) ? ' (rule)' : ''}`;
}

/** Such as "main: Postgres". */
export function sideLine(side: Side): string {
  return `${side.from ? `${oneLine(side.from, 80)}: ` : ''}${sideOutcome(side)}`;
}

function explanationOf(conflict: Conflict): string {
  if (areTwoQuestions(conflict))
    return `Two different questions have the id ${conflict.id}. Keeping one drops the other: to keep both, give one another id by hand.`;
  if (!conflict.sides.every(mayKeep)) return 'One branch closed this question while the other changed it.';
  return haveSameOutcome(conflict)
    ? 'Both branches came to the same outcome. Keep either record of it.'
    : 'Two branches differ on this. Keep one.';
}

export function conflictView({ store }: Project, conflict: Conflict, folder?: string): ConflictView {
  const { sides, files } = conflict;
  const sideView = (side: Side): SideView => {
    const { packet, from } = side;
    return {
      from: from && oneLine(from, 80),
      question: sides[0].packet.title === sides[1].packet.title ? undefined : oneLine(packet.title, 300),
      outcome: sideOutcome(side),
      rationale: oneLine(packet.answer?.rationale ?? '', 600),
      byline: mayKeep(side) ? oneLine([attribution(packet), closedDay(packet)].filter(Boolean).join(' on '), 200) : '',
      action: !mayKeep(side) ? undefined : packet.answer ? 'Keep this answer' : 'Keep it unanswered',
    };
  };
  return {
    key: store.path(Object.keys(files)[0] ?? ''),
    shown: digestOfConflict(conflict),
    question: `${folder ? `${oneLine(folder)}: ` : ''}${conflictQuestion(conflict)}`,
    explanation: explanationOf(conflict),
    sides: sides.map(sideView),
  };
}

async function offerToStage({ root }: Project): Promise<void> {
  const message = 'No decision is in conflict any longer. Stage them, and then commit or continue in git.';
  if (await vscode.window.showInformationMessage(message, STAGE))
    await vscode.commands.executeCommand('decisionPanel.stageDecisions', { root });
}

export async function keepSide(
  project: Project,
  { id }: Conflict,
  { shown, side }: { shown: string; side: number },
  isLast: boolean,
): Promise<Notice> {
  const { kept, ruledOut } = await settleConflict(personAt(project), { id, shown, side });
  if (isLast) void offerToStage(project);
  return { tone: 'done', text: settledText(kept, ruledOut) };
}

/** The merge editor needs a merge in progress. Markers that were committed by mistake open as text. */
export async function gitSeesConflict(uri: vscode.Uri): Promise<boolean> {
  interface Git {
    enabled: boolean;
    getAPI(version: 1): {
      getRepository(
        uri: vscode.Uri,
      ): { status(): Promise<void>; state: { mergeChanges: { uri: vscode.Uri }[] } } | null;
    };
  }
  const git = await vscode.extensions.getExtension<Git>('vscode.git')?.activate();
  const repository = git?.enabled ? git.getAPI(1).getRepository(uri) : null;
  await repository?.status();
  return repository?.state.mergeChanges.some((change) => change.uri.fsPath === uri.fsPath) ?? false;
}
