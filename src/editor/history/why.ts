// "Why is this so?" on a line or a file.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Place } from '../../review/commits';
import { decisionsBehind, type Reason } from '../../review/why';
import { invalid } from '../../util/errors';
import { contains, projectPath } from '../../util/paths';
import { plainLabel } from '../commands';
import type { Projects } from '../projects';
import { UNTRUSTED } from './gitAccess';
import { currentDecided } from './histories';
import type { DecisionRef } from './packetFiles';
import { decisionPick, type DecisionPick } from './pickers';

function noteOf({ link, commit }: Reason): string {
  if (commit) return `added in ${commit.hash.slice(0, 7)} ${commit.subject}`;
  if (link === 'uncommitted') return 'also not committed yet';
  return link === 'file' ? 'names this file' : 'replaces a decision listed here';
}

function selectedLines({ selection: { start, end }, document }: vscode.TextEditor): [number, number] {
  // Git counts no line after the final line feed, and a selection of whole lines ends at the start of the next.
  const count = document.lineCount - (document.lineAt(document.lineCount - 1).text === '' ? 1 : 0);
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  const within = (line: number): number => Math.max(1, Math.min(line, count));
  return [within(start.line + 1), within(last)];
}

function describePlace(uri: vscode.Uri, lines: Place['lines']): string {
  const name = basename(uri.fsPath);
  if (!lines) return name;
  return lines[0] === lines[1] ? `line ${lines[0]} of ${name}` : `lines ${lines.join('–')} of ${name}`;
}

async function pickReason(
  projects: Projects,
  uri: vscode.Uri,
  lines?: Place['lines'],
): Promise<DecisionRef | undefined> {
  const holders = projects.all.filter(({ root }) => uri.scheme === 'file' && contains(root, uri.fsPath));
  if (holders.length === 0) throw invalid('This is not a file in the workspace, so it has no decisions.');
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  const text = document?.isDirty ? document.getText() : undefined;
  const { isTrusted } = vscode.workspace;
  const items: DecisionPick[] = [];
  let why = isTrusted ? undefined : UNTRUSTED;
  for (const project of holders) {
    const decided = await currentDecided(project);
    const file = projectPath(project.root, uri.fsPath) ?? '.';
    const { reasons, gap } = await decisionsBehind(decided.history, { file, lines, text }, isTrusted);
    items.push(...reasons.map((reason) => decisionPick(decided, reason.packet, noteOf(reason))));
    why ??= gap;
  }
  const place = describePlace(uri, lines);
  if (items.length === 0) {
    const cause = why ?? 'None names the file, and none came with the commit that last changed it.';
    return void vscode.window.showInformationMessage(plainLabel(`No decision was found for ${place}. ${cause}`, 600));
  }
  const picked = await vscode.window.showQuickPick(items, {
    title: plainLabel(`Decisions behind ${place}`),
    placeHolder: why ? plainLabel(`There may be more. ${why}`) : 'Pick one to read it',
    matchOnDetail: true,
  });
  return picked?.ref;
}

export function pickBehindLine(projects: Projects): Promise<DecisionRef | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw invalid('Open a file, and put the cursor on the line that you wonder about.');
  return pickReason(projects, editor.document.uri, selectedLines(editor));
}

export function pickBehindFile(projects: Projects, given: unknown): Promise<DecisionRef | undefined> {
  const uri = given instanceof vscode.Uri ? given : vscode.window.activeTextEditor?.document.uri;
  if (!uri) throw invalid('Open the file that you wonder about.');
  return pickReason(projects, uri);
}
