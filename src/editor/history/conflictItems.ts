import * as vscode from 'vscode';
import type { Conflict } from '../../review/conflicts/conflict';
import { blocks, inline } from '../../review/markdownExport';
import { conflictQuestion, sideLine } from '../mergeConflicts';
import { entryNodes, hoverLine, type TreeNode } from './entries';

const ADVICE = 'Select it to pick one in the panel.';

export function conflictNodes(conflict: Conflict, parentId: string): TreeNode[] {
  const question = conflictQuestion(conflict);
  const sides = (): string[] =>
    conflict.sides.flatMap((side) => [`**${inline(sideLine(side))}**`, hoverLine(side.packet.answer?.rationale ?? '')]);
  return entryNodes({
    id: `${parentId}/${conflict.id}`,
    icon: new vscode.ThemeIcon('git-merge', new vscode.ThemeColor('list.warningForeground')),
    question,
    details: conflict.sides.map(sideLine),
    spoken: `Merge conflict. ${ADVICE}`,
    hover: () => new vscode.MarkdownString(blocks(inline(question), ...sides(), ADVICE)),
    command: { title: 'Settle in the Panel', command: 'decisionPanel.open' },
  });
}
