// The one form of everything that History lists: an icon, the question in as many rows as it needs, and dim rows below.
import * as vscode from 'vscode';
import { inline } from '../../review/markdownExport';
import { oneLine } from '../../util/text';
import { wrapLabel } from '../../util/wrapLabel';
import { plainLabel, setting } from '../commands';
import type { DecisionRef } from './packetFiles';

/** What the indent, the icon and the scroll bar take of a row. */
const MARGINS_PX = 56;
const USUAL_WIDTH_PX = 300;
const LEAST_WIDTH_PX = 150;
const MOST_ROWS = 4;

export interface TreeNode extends Partial<DecisionRef> {
  item: vscode.TreeItem;
  children?: () => TreeNode[];
  hover?: () => vscode.MarkdownString;
}

export interface Entry extends Pick<vscode.TreeItem, 'command' | 'contextValue'> {
  id: string;
  icon: vscode.ThemeIcon;
  question: string;
  /** A row each: the answer, and whatever else must be seen. */
  details: string[];
  /** What a screen reader says after these. */
  spoken: string;
  hover: () => vscode.MarkdownString;
  ref?: DecisionRef;
}

/** A text in a hover's Markdown, where it can only be read. */
export function hoverLine(text: string): string {
  return inline(oneLine(text, 600));
}

let rowWidth: number | undefined;

/** The setting is read once, and not for each of hundreds of entries. */
export function forgetRowWidth(): void {
  rowWidth = undefined;
}

export function entryNodes({
  id,
  icon,
  question,
  details,
  spoken,
  hover,
  ref,
  command,
  contextValue,
}: Entry): TreeNode[] {
  rowWidth ??=
    Math.max(LEAST_WIDTH_PX, Number(setting('history.width', USUAL_WIDTH_PX)) || USUAL_WIDTH_PX) - MARGINS_PX;
  const blank = new vscode.ThemeIcon('blank');
  const row = (item: vscode.TreeItem, label: string): TreeNode => ({
    ...ref,
    hover,
    item: { iconPath: blank, command, contextValue, accessibilityInformation: { label }, ...item },
  });
  const [first, ...rest] = wrapLabel(plainLabel(question, 300), rowWidth, MOST_ROWS);
  const below = details.map((detail) => plainLabel(detail, 600));
  return [
    row(
      { id, label: first, iconPath: icon },
      `${plainLabel(question, Infinity)} ${plainLabel([...details, spoken].join('. '), Infinity)}`,
    ),
    ...rest.map((label, at) => row({ id: `${id}/line/${at}`, label }, `Continued: ${label}`)),
    ...below.map((description, at) => row({ id: `${id}/detail/${at}`, label: '', description }, description)),
  ];
}
