// "Why is this so?" on a line or a file.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Place } from '../../review/blame/blame';
import { decisionsBehind, NO_REASON, noteOn } from '../../review/why';
import { invalid } from '../../util/errors';
import { contains, projectPath } from '../../util/paths';
import { plainLabel } from '../commands';
import type { Projects } from '../projects';
import { UNTRUSTED } from './gitAccess';
import { currentDecided } from './histories';
import type { DecisionRef } from './packetFiles';
import { decisionPick, type DecisionPick } from './pickers';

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
  const edited = vscode.workspace.textDocuments.filter((open) => open.isDirty && open.uri.scheme === 'file');
  const unsaved = new Map(edited.map((open) => [open.uri.fsPath, open.getText()]));
  const { isTrusted } = vscode.workspace;
  const items: DecisionPick[] = [];
  let why = isTrusted ? undefined : UNTRUSTED;
  for (const project of holders) {
    const decided = await currentDecided(project);
    const file = projectPath(project.root, uri.fsPath) ?? '.';
    const { reasons, gap } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Looking for decisions' },
      () => decisionsBehind(decided.history, { file, lines, unsaved }, isTrusted),
    );
    items.push(...reasons.map((reason) => decisionPick(decided, reason.packet, noteOn(decided, reason))));
    why ??= gap;
  }
  const place = describePlace(uri, lines);
  if (items.length === 0) {
    const cause = why ?? NO_REASON;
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
