import * as vscode from 'vscode';
import { exportable, type Exportable } from '../../review/exportable';
import { leftOutSentence, sectionAsMarkdown } from '../../review/pullRequest';
import { plural } from '../../util/text';
import { plainLabel } from '../commands';
import type { Project } from '../projects';
import { thisBranch } from './gitAccess';
import { currentDecided } from './histories';

const SHOW = 'Show Problems';

function outcomeOf({ packets, removed, rules, leftOut }: Exportable, since: string): string {
  const own = `${plural(packets.length, 'decision')} made${since}`;
  const earlier = `${plural(rules.length, 'earlier rule')} for the files that this branch changes`;
  const parts = [
    packets.length > 0 && own,
    removed.length > 0 && plural(removed.length, 'removed decision'),
    rules.length > 0 && earlier,
  ].filter(Boolean);
  if (parts.length > 0) return `Copied ${parts.join(', and ')}, as Markdown.`;
  return leftOut.length > 0
    ? 'Copied only a note of what is missing.'
    : `No decisions were made${since}, so nothing was copied.`;
}

export async function copyForPullRequest(projects: Project[]): Promise<void> {
  const items = projects.map((project) => ({ label: plainLabel(project.name), project }));
  const picked =
    items.length > 1 ? await vscode.window.showQuickPick(items, { title: 'Copy the Decisions Of' }) : items[0];
  if (!picked) return;
  const { base } = await thisBranch(picked.project);
  const decided = await currentDecided(picked.project);
  const found = await exportable(decided, base);
  const leftOut = leftOutSentence(found.leftOut);
  if (found.packets.length + found.removed.length + found.rules.length > 0 || leftOut)
    await vscode.env.clipboard.writeText(sectionAsMarkdown(found));
  const outcome = plainLabel(outcomeOf(found, base === undefined ? '' : ` since ${base}`));
  if (!leftOut) return void vscode.window.showInformationMessage(outcome);
  // The Problems view knows only the files that are on disk.
  const offered = decided.history.problems.length > 0 ? [SHOW] : [];
  void vscode.window
    .showWarningMessage(`${leftOut} ${outcome}`, ...offered)
    .then((choice) => choice && vscode.commands.executeCommand('workbench.actions.view.problems'));
}
