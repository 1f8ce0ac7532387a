import * as vscode from 'vscode';
import type { Packet, Problem } from '../../core/packet';
import { isRule, reachOf, whyNoRule } from '../../core/rule';
import { attribution, closedOn, outcomeText, recommendedOption, wentAgainstRecommendation } from '../../review/facts';
import { lineageOf } from '../../review/lineage';
import { blocks, lineageLines } from '../../review/markdownExport';
import { restatementOf } from '../../review/restated';
import type { Decided } from '../../store/closed/decided';
import type { Decisions } from '../../store/closed/decisionSet';
import type { History } from '../../store/closed/history';
import { taskTitle } from '../../store/tasks/state';
import { plural } from '../../util/text';
import { plainLabel } from '../commands';
import { openCommand } from '../fileLinks';
import { entryNodes, hoverLine, type TreeNode } from './entries';

export function localTime(iso: string | undefined): string | undefined {
  return iso && new Date(iso).toLocaleString(vscode.env.language, { dateStyle: 'medium', timeStyle: 'short' });
}

export function mayChange(history: Decisions, packet: Packet): boolean {
  return !packet.rich && (!history.isReplaced(packet) || lineageOf(history, packet).inCycle);
}

export function decisionIcon(history: Decisions, packet: Packet): vscode.ThemeIcon {
  if (history.isReplaced(packet)) return new vscode.ThemeIcon('history', new vscode.ThemeColor('disabledForeground'));
  if (!packet.answer) return new vscode.ThemeIcon('circle-slash', new vscode.ThemeColor('disabledForeground'));
  if (isRule(packet)) return new vscode.ThemeIcon('law');
  if (packet.retired) return new vscode.ThemeIcon('archive', new vscode.ThemeColor('disabledForeground'));
  return new vscode.ThemeIcon(packet.answer.via === 'agent' ? 'robot' : 'check');
}

function answerText(decided: Decided, packet: Packet): string {
  const outcome = outcomeText(packet);
  if (!decided.isReplaced(packet)) return packet.retired ? `Retired rule · ${outcome}` : outcome;
  const [next] = decided.replacementsOf(packet.id);
  const branch = next && decided.branchOf(next);
  const restated = restatementOf(decided, packet);
  const fate = !restated ? 'Replaced' : restated.standing ? 'Made a rule' : 'Retired';
  return `${fate}${branch ? ` on ${branch}` : ''} · ${outcome}`;
}

/** The answer as a row shows it. */
export function answerLabel(decided: Decided, packet: Packet): string {
  return plainLabel(answerText(decided, packet), 600);
}

function isRestatement(decided: Decided, packet: Packet): boolean {
  const older = packet.supersedes === undefined ? undefined : decided.get(packet.supersedes);
  return older !== undefined && restatementOf(decided, older)?.id === packet.id;
}

/** What a rule that stands applies to, and the branch that has it if this one does not. */
function scopeLines(decided: Decided, packet: Packet): string[] {
  if (!isRule(packet) || decided.isReplaced(packet)) return [];
  const branch = decided.branchOf(packet);
  return [`Rule for ${reachOf(packet)}`, ...(branch ? [`From the branch ${branch}`] : [])];
}

function hoverOf(decided: Decided, packet: Packet): vscode.MarkdownString {
  const advised = wentAgainstRecommendation(packet) ? recommendedOption(packet) : undefined;
  return new vscode.MarkdownString(
    blocks(
      hoverLine(packet.title),
      `**${hoverLine(answerText(decided, packet))}**`,
      hoverLine(packet.answer?.rationale ?? ''),
      advised && `Recommended, but not chosen: ${hoverLine(advised.label)}`,
      ...scopeLines(decided, packet).map(hoverLine),
      packet.task && `Task: ${hoverLine(taskTitle(decided.history.store.peek(), packet.task))}`,
      ...(isRestatement(decided, packet) && !decided.isReplaced(packet)
        ? []
        : lineageLines(decided, packet, ({ title }) => `“${hoverLine(title)}”`)),
      hoverLine([attribution(packet), localTime(closedOn(packet))].filter(Boolean).join(' · ')),
    ),
  );
}

/** The menus in package.json go by this. */
function contextOf(decided: Decided, packet: Packet): string {
  if (!mayChange(decided, packet)) return 'decision';
  if (!packet.answer || whyNoRule(packet)) return 'decision.changeable';
  return isRule(packet) ? 'decision.changeable.rule' : 'decision.changeable.mayBeRule';
}

export function decisionNodes(decided: Decided, packet: Packet, parentId: string): TreeNode[] {
  const ref = { root: decided.history.store.root, id: packet.id };
  return entryNodes({
    id: `${parentId}/${packet.id}`,
    ref,
    icon: decisionIcon(decided, packet),
    question: packet.title,
    details: [answerText(decided, packet), ...scopeLines(decided, packet)],
    spoken: attribution(packet),
    hover: () => hoverOf(decided, packet),
    contextValue: contextOf(decided, packet),
    command: {
      title: 'Open Decision',
      command: 'decisionPanel.openDecision',
      arguments: [{ ...ref, preserveFocus: true }],
    },
  });
}

export function branchNode(item: vscode.TreeItem, expanded: boolean, children: () => TreeNode[]): TreeNode {
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  return { item: { ...item, collapsibleState: expanded ? Expanded : Collapsed }, children };
}

export function warningNode(id: string, text: string): TreeNode {
  const label = plainLabel(text, 600);
  return { item: { id, label, tooltip: label, iconPath: new vscode.ThemeIcon('warning') } };
}

export function problemNode({ store }: History, { file, cause }: Problem): TreeNode {
  const { item } = warningNode(`${store.root}/problems/${file}`, `${file} ${cause}`);
  // A path with no folder names a folder, or a file that stands in its place.
  return { item: { ...item, command: file.includes('/') ? openCommand(store.path(file)) : undefined } };
}

export function problemsLabel(count: number): string {
  return `${plural(count, 'file')} cannot be read`;
}

export function moreNode(parentId: string, shown: number, hidden: number): TreeNode {
  return {
    item: {
      id: `${parentId}/more/${shown}`,
      label: 'Show more',
      description: `${hidden} left`,
      iconPath: new vscode.ThemeIcon('ellipsis'),
      command: { title: 'Show More', command: 'decisionPanel.showMoreHistory', arguments: [parentId] },
    },
  };
}
