import * as vscode from 'vscode';
import type { Packet, Problem } from '../../core/packet';
import { attribution, closedOn, outcomeText, recommendedOption, wentAgainstRecommendation } from '../../review/facts';
import { lineageOf } from '../../review/lineage';
import { blocks, inline, lineageLines } from '../../review/markdownExport';
import type { Decided } from '../../store/closed/decided';
import type { Decisions } from '../../store/closed/decisionSet';
import type { History } from '../../store/closed/history';
import { taskTitle } from '../../store/tasks/state';
import { oneLine, plural } from '../../util/text';
import { plainLabel } from '../commands';
import { openCommand } from '../fileLinks';
import type { DecisionRef } from './packetFiles';

/** About as many characters as a side bar of the usual width shows. */
const ROW_LENGTH = 32;
const ANSWER_IN_SIGHT = 14;

export interface TreeNode extends Partial<DecisionRef> {
  item: vscode.TreeItem;
  children?: () => TreeNode[];
  hover?: () => vscode.MarkdownString;
}

export function localTime(iso: string | undefined): string | undefined {
  return iso && new Date(iso).toLocaleString(vscode.env.language, { dateStyle: 'medium', timeStyle: 'short' });
}

export function mayChange(history: Decisions, packet: Packet): boolean {
  return !packet.rich && (!history.isReplaced(packet) || lineageOf(history, packet).inCycle);
}

export function decisionIcon(history: Decisions, packet: Packet): vscode.ThemeIcon {
  if (history.isReplaced(packet)) return new vscode.ThemeIcon('history', new vscode.ThemeColor('disabledForeground'));
  if (!packet.answer) return new vscode.ThemeIcon('circle-slash', new vscode.ThemeColor('disabledForeground'));
  return new vscode.ThemeIcon(packet.answer.via === 'agent' ? 'robot' : 'check');
}

/** The answer as a row shows it. */
export function answerLabel(decided: Decided, packet: Packet): string {
  if (!decided.isReplaced(packet)) return plainLabel(outcomeText(packet), 600);
  const [next] = decided.replacementsOf(packet.id);
  const branch = next && decided.branchOf(next);
  return plainLabel(`Replaced${branch ? ` on ${branch}` : ''} · ${outcomeText(packet)}`, 600);
}

function hoverOf(decided: Decided, packet: Packet): vscode.MarkdownString {
  const short = (text: string): string => inline(oneLine(text, 600));
  const advised = wentAgainstRecommendation(packet) ? recommendedOption(packet) : undefined;
  return new vscode.MarkdownString(
    blocks(
      short(packet.title),
      `**${short(outcomeText(packet))}**`,
      short(packet.answer?.rationale ?? ''),
      advised && `Recommended, but not chosen: ${short(advised.label)}`,
      packet.task && `Task: ${short(taskTitle(decided.history.store.peek(), packet.task))}`,
      ...lineageLines(decided, packet, ({ title }) => `“${short(title)}”`),
      short([attribution(packet), localTime(closedOn(packet))].filter(Boolean).join(' · ')),
    ),
  );
}

/** One row, or two where the question would push the answer out of sight. */
export function decisionNodes(decided: Decided, packet: Packet, parentId: string): TreeNode[] {
  const ref = { root: decided.history.store.root, id: packet.id };
  const id = `${parentId}/${packet.id}`;
  const [label, answer] = [plainLabel(packet.title, 300), answerLabel(decided, packet)];
  const row = (item: vscode.TreeItem, spoken: string): TreeNode => ({
    ...ref,
    hover: () => hoverOf(decided, packet),
    item: {
      ...item,
      contextValue: mayChange(decided, packet) ? 'decision.changeable' : 'decision',
      accessibilityInformation: { label: spoken },
      command: {
        title: 'Open Decision',
        command: 'decisionPanel.openDecision',
        arguments: [{ ...ref, preserveFocus: true }],
      },
    },
  });
  const question = { id, label, iconPath: decisionIcon(decided, packet) };
  const spoken = `${label} ${answer}. ${plainLabel(attribution(packet))}`;
  if (label.length + Math.min(answer.length, ANSWER_IN_SIGHT) <= ROW_LENGTH)
    return [row({ ...question, description: answer }, spoken)];
  const below = { id: `${id}/answer`, label: '', description: answer, iconPath: new vscode.ThemeIcon('blank') };
  return [row(question, spoken), row(below, `Answer: ${answer}`)];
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
