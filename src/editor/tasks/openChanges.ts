// Shows a sign-off's work in the editor's diff view. It needs neither the git extension nor the checkout in the workspace.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Packet } from '../../core/packet';
import { asShown, blobText, type Version } from '../../review/changedFiles';
import { workOf, type Work } from '../../review/work';
import { taskTitle } from '../../store/tasks/state';
import { oneLine } from '../../util/text';
import { plainLabel } from '../commands';
import { requireGit } from '../history/gitAccess';
import type { Project, Projects } from '../projects';
import { CHANGES_SCHEME } from './names';

/** The diff view loads all its files at once. */
const MOST_FILES = 300;

/** The address holds all that is needed, so that the view outlasts a reload. */
function uriOf(top: string, version: Version): vscode.Uri {
  const { path, blob, text } = asShown(top, version);
  const file = vscode.Uri.file(join(top, path));
  if (blob === undefined && text === undefined) return file;
  return file.with({ scheme: CHANGES_SCHEME, query: JSON.stringify({ top, blob, text }) });
}

export async function versionText(projects: Projects, { query }: vscode.Uri): Promise<string> {
  const { top, blob, text = '' } = JSON.parse(query) as Version & { top: string };
  if (blob === undefined) return text;
  requireGit();
  // Any extension can open such an address, so git runs only where the window already looks.
  const inReach = projects.inReach.some(({ store }) => store.checkout?.top === top);
  return inReach ? blobText(top, blob) : 'This checkout is no longer here.\n';
}

async function findWork({ root, store }: Project, packet: Packet): Promise<Work> {
  requireGit();
  const base = vscode.workspace.getConfiguration('decisionPanel', vscode.Uri.file(root)).get('git.baseBranch', '');
  return workOf(store.peek(), packet, base.trim() || undefined);
}

/** Returns what the user has to be told, if anything. `around` wraps the step that takes the focus. */
export async function showChanges(
  project: Project,
  packet: Packet,
  around: (open: () => Promise<void>) => Promise<void> = (open) => open(),
): Promise<string | undefined> {
  const { top, files, scope, whyEmpty } = await findWork(project, packet);
  if (files.length === 0) return whyEmpty;
  const subject = packet.task === undefined ? packet.title : taskTitle(project.store.peek(), packet.task);
  const title = plainLabel([oneLine(subject, 60), scope].filter(Boolean).join(' · '));
  const resources = files
    .slice(0, MOST_FILES)
    .map(({ path, before, after }) => [
      vscode.Uri.file(join(top, path)),
      before && uriOf(top, before),
      after && uriOf(top, after),
    ]);
  await around(async () => void (await vscode.commands.executeCommand('vscode.changes', title, resources)));
  return files.length > MOST_FILES
    ? `Only the first ${MOST_FILES} of ${files.length} changed files are shown.`
    : undefined;
}

/** For a command. `project` may be any checkout of the repository. Throws where there is no git or no trust. */
export async function openChanges(project: Project, packet: Packet): Promise<void> {
  const remark = await showChanges(project, packet);
  if (remark) void vscode.window.showInformationMessage(plainLabel(remark, 600));
}
