// "Connect an Agent" and "Disconnect an Agent": choose where, and which agents.
import * as vscode from 'vscode';
import type { Host } from '../../agents/hosts/host';
import type { Machine } from '../../agents/setup/machine';
import type { SetupRequest } from '../../agents/setup/plan';
import type { Target } from '../../agents/setup/scope';
import type { HostStatus } from '../../agents/setup/survey';
import { plainLabel, requireTrust } from '../commands';
import { workspaceFolders } from '../projects';
import type { Services } from '../services';
import { previewAndApply } from './apply';

interface HostPick extends vscode.QuickPickItem {
  host?: Host;
}

interface Place {
  target: Target;
  label: string;
  detail: string;
}

/** Where agents can be connected from this window, with the user's own configuration first. */
export function placesOf({ projects }: Services, { home }: Machine): Place[] {
  const folders = workspaceFolders();
  const inProjects = folders.map((folder) => ({
    target: { root: projects.require(folder).root, opened: folder.uri.fsPath },
    label: folders.length === 1 ? 'This project only' : plainLabel(`${folder.name} only`),
    detail: "Writes into the project's files. A new worktree has only those that are committed.",
  }));
  const everywhere = {
    target: {},
    label: 'All my projects',
    detail: "Once, for every repository and worktree. Writes into your agents' own settings, and no project file.",
  };
  // In the home folder, a project's files would be the user's own.
  return [everywhere, ...inProjects.filter(({ target }) => target.root !== home)];
}

async function pickHosts(
  statuses: HostStatus[],
  title: string,
  remove: boolean,
): Promise<Pick<SetupRequest, 'hosts' | 'blockEdits' | 'allowTools'> | undefined> {
  const items = statuses.map(({ host, connected, detected }) => ({
    host,
    label: host.name,
    description: connected ? 'connected' : detected && !remove ? 'detected' : undefined,
    picked: remove ? connected : detected,
  }));
  const allow: HostPick = {
    label: "Let agents use Decision Panel's tools without asking",
    picked: statuses.some(({ allowsTools }) => allowsTools),
  };
  const guard: HostPick = {
    label: 'Refuse edits while a decision is pending',
    picked: statuses.some(({ blocksEdits }) => blocksEdits),
  };
  const separator = { label: 'optional', kind: vscode.QuickPickItemKind.Separator };
  const options: HostPick[] = remove ? [] : [separator, allow, guard];
  const placeHolder = 'Choose the agents. You will see the changes before they are made.';
  const picked = await vscode.window.showQuickPick([...items, ...options], { title, placeHolder, canPickMany: true });
  if (!picked) return undefined;
  const hosts = picked.flatMap(({ host }) => host ?? []);
  // A box that was never ticked takes back no permission that the user wrote by hand.
  const allowTools = picked.includes(allow) || (allow.picked ? false : undefined);
  return { hosts, blockEdits: picked.includes(guard), allowTools };
}

export async function runSetup(services: Services, machine: Machine, remove: boolean): Promise<void> {
  requireTrust();
  const title = remove ? 'Disconnect an Agent' : 'Connect an Agent';
  const setup = await import('../../agents/setup/setup.entry');
  const places = placesOf(services, machine).map((place) => {
    const statuses = setup.survey(place.target, machine);
    const connected = statuses.flatMap(({ host, connected }) => (connected ? host : []));
    const description = connected.length > 0 ? `connected: ${setup.namesOf(connected)}` : undefined;
    return { ...place, statuses, description, detail: remove ? undefined : place.detail };
  });
  const inUse = places.filter(({ description }) => description);
  const offered = remove && inUse.length > 0 ? inUse : places;
  const placeHolder = remove ? 'Disconnect from where?' : 'Connect for which projects?';
  const place = offered.length === 1 ? offered[0] : await vscode.window.showQuickPick(offered, { title, placeHolder });
  const choice = place && (await pickHosts(place.statuses, `${title}: ${place.label}`, remove));
  if (!choice) return;
  if (choice.hosts.length === 0)
    return void vscode.window.showInformationMessage('No agent was ticked, so nothing was changed.');
  await previewAndApply(services, title, setup.planSetup({ ...choice, ...place.target, remove }, machine));
}
