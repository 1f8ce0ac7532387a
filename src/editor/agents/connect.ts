// "Connect an Agent" and "Disconnect an Agent": choose, preview, apply.
import * as vscode from 'vscode';
import type { Host } from '../../agents/hosts/host';
import type { Machine } from '../../agents/setup/machine';
import type { HostStatus, SetupRequest } from '../../agents/setup/plan';
import { plural } from '../../util/text';
import { plainLabel, requireTrust } from '../commands';
import type { Services } from '../services';

let previews = 0;

interface HostPick extends vscode.QuickPickItem {
  host?: Host;
}

async function pickHosts(
  statuses: HostStatus[],
  title: string,
  remove: boolean,
): Promise<Pick<SetupRequest, 'hosts' | 'blockEdits'> | undefined> {
  const items = statuses.map(({ host, connected, detected }) => ({
    host,
    label: host.name,
    description: connected ? 'connected' : detected && !remove ? 'detected' : undefined,
    picked: remove ? connected : detected,
  }));
  const guard: HostPick = {
    label: 'Refuse edits while a decision is pending',
    picked: statuses.some(({ blocksEdits }) => blocksEdits),
  };
  const options: HostPick[] = remove ? [] : [{ label: 'optional', kind: vscode.QuickPickItemKind.Separator }, guard];
  const placeHolder = 'Choose the agents. You will see the changes before they are made.';
  const picked = await vscode.window.showQuickPick([...items, ...options], { title, placeHolder, canPickMany: true });
  if (!picked) return undefined;
  const hosts = picked.flatMap(({ host }) => host ?? []);
  return { hosts, blockEdits: picked.includes(guard) };
}

/** Shows the preview in a read-only tab for as long as the question is open. */
async function confirmPreview(title: string, preview: string, action: string): Promise<boolean> {
  const scheme = `decision-panel-setup-${++previews}`;
  const provider = vscode.workspace.registerTextDocumentContentProvider(scheme, {
    // The blank lines keep the text clear of the picker.
    provideTextDocumentContent: () => `\n\n\n${preview}\n`,
  });
  try {
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme, path: `/${title}.diff` }));
    const picked = await vscode.window.showQuickPick([action, 'Cancel'], {
      title,
      placeHolder: 'Read the preview below. Nothing has been changed yet.',
      ignoreFocusOut: true,
    });
    return picked === action;
  } finally {
    const tabs = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.scheme === scheme);
    await vscode.window.tabGroups.close(tabs);
    provider.dispose();
  }
}

export async function runSetup({ projects, log }: Services, machine: Machine, remove: boolean): Promise<void> {
  requireTrust();
  const title = remove ? 'Disconnect an Agent' : 'Connect an Agent';
  const project = await projects.pick(`${title}: in which folder?`);
  if (!project) return;
  const setup = await import('../../agents/setup/setup.entry');
  const choice = await pickHosts(setup.survey(project.root, machine), title, remove);
  if (!choice) return;
  if (choice.hosts.length === 0)
    return void vscode.window.showInformationMessage('No agent was ticked, so nothing was changed.');

  const plan = setup.planSetup({ ...choice, root: project.root, remove }, machine);
  const problems = [...plan.leftAlone];
  const names = setup.namesOf(plan.hosts);
  let outcome = [`Nothing to change for ${names}.`];
  if (!setup.changesNothing(plan)) {
    const count = plural(plan.changes.length + (plan.launcher ? 1 : 0), 'change');
    if (!(await confirmPreview(title, setup.previewOf(plan), `Make ${count}`))) return;
    problems.push(...(await setup.applyPlan(plan)));
    const verb = remove ? 'Disconnected' : 'Connected';
    const steps =
      plan.hosts.length === 1 && !remove ? plan.hosts.map(({ firstRun }) => firstRun) : setup.nextSteps(plan);
    outcome = [`${verb} ${names}.`, ...steps, setup.localWarning(plan) ?? ''];
  }
  // A notification shows its whole text only if it has a button.
  if (problems.length === 0)
    return void vscode.window.showInformationMessage(plainLabel(outcome.join(' '), 1000), 'OK');
  const causes = problems.map(setup.describeLeftAlone);
  for (const cause of causes) log.warn(cause);
  void vscode.window.showWarningMessage(plainLabel(`Setup is not complete. ${causes.join(' ')}`, 1000), 'OK');
}
