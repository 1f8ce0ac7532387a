// Answers whose file git has destroyed: their rows in History, and restoring or forgetting them.
import * as vscode from 'vscode';
import { lastClosedFirst, type Packet } from '../../core/packet';
import { outcomeText } from '../../review/facts';
import { forgettingWarning } from '../../review/forgetting';
import { blocks } from '../../review/markdownExport';
import type { Decided } from '../../store/closed/decided';
import { forgetLost, lostOutcomes, restoreLost } from '../../store/kept/lost';
import { invalid } from '../../util/errors';
import { isObject } from '../../util/json';
import { plainLabel } from '../commands';
import type { Project, Projects } from '../projects';
import { entryNodes, hoverLine, type TreeNode } from './entries';
import { requireGit } from './gitAccess';
import { currentDecided } from './histories';

export const LOST_LABEL = 'Removed by git';
const NOT_LOST = 'This decision is no longer among those that git has removed.';

/** Newest first. It runs git, and only if a kept copy has no file. */
export async function lostIn({ away, history }: Decided): Promise<Packet[]> {
  if (!vscode.workspace.isTrusted || away.length === 0) return [];
  return (await lostOutcomes(history.store, [...away])).sort(lastClosedFirst);
}

export function lostNodes({ root }: Project, packet: Packet): TreeNode[] {
  const [question, answer] = [packet.title, outcomeText(packet)];
  const advice = 'Its file is gone, and git has no copy. Select it to restore or forget it.';
  return entryNodes({
    id: `${root}/lost/${packet.id}`,
    icon: new vscode.ThemeIcon('diff-removed'),
    question,
    details: [answer],
    spoken: LOST_LABEL,
    hover: () => new vscode.MarkdownString(blocks(hoverLine(question), hoverLine(answer), advice)),
    command: {
      title: 'Restore or Forget',
      command: 'decisionPanel.recoverDecision',
      arguments: [{ root, id: packet.id }],
    },
  });
}

async function forget({ store }: Project, decided: Decided, packet: Packet): Promise<void> {
  const detail = ['This deletes the last copy of it.', forgettingWarning(decided, packet)].filter(Boolean).join(' ');
  const question = plainLabel(`Forget “${plainLabel(packet.title, 120)}”?`);
  const confirmed = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail: plainLabel(detail, 600) },
    'Forget',
  );
  if (confirmed && !(await forgetLost(store, packet.id))) throw invalid(NOT_LOST);
}

/** Any extension can call a command, so the argument only says what to offer. */
export async function recoverDecision(projects: Projects, given: unknown): Promise<void> {
  requireGit();
  const project = isObject(given) && typeof given.root === 'string' ? projects.at(given.root) : undefined;
  if (!project || !isObject(given)) throw invalid(`Select a decision under "${LOST_LABEL}" in History.`);
  const decided = await currentDecided(project);
  const lost = await lostIn(decided);
  const packet = lost.find(({ id }) => id === given.id);
  if (!packet) throw invalid(NOT_LOST);
  const restore = (packets: Packet[]): Promise<unknown> =>
    restoreLost(
      project.store,
      packets.map(({ id }) => id),
    );
  const read = (): unknown => vscode.commands.executeCommand('decisionPanel.openDecision', given);
  const choices = [
    { label: '$(discard) Restore', description: 'Write its file back', run: () => restore([packet]) },
    ...(lost.length > 1 ? [{ label: `$(discard) Restore all ${lost.length}`, run: () => restore(lost) }] : []),
    { label: '$(eye) Read', description: 'Open its page', run: read },
    {
      label: '$(trash) Forget',
      description: 'If you deleted it on purpose',
      run: () => forget(project, decided, packet),
    },
  ];
  const title = plainLabel(`${packet.title} → ${outcomeText(packet)}`);
  await (
    await vscode.window.showQuickPick(choices, { title, placeHolder: 'Its file is gone, and git has no copy' })
  )?.run();
}
