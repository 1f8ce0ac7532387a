// Offers to bring up to date the entries that an earlier release wrote. They work without it, so the user may decline.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { HOSTS } from '../../agents/hosts/all';
import { launcherPath, type Machine } from '../../agents/setup/machine';
import type { Target } from '../../agents/setup/scope';
import { plainLabel } from '../commands';
import type { Services } from '../services';
import { previewAndApply } from './apply';
import { placesOf } from './connect';

const DECLINED = 'declinedAgentUpdates';
const REVIEW = 'Review Update';
const DECLINE = 'Keep As Is';

/** Spares most windows the setup bundle. */
function mayBeConnected({ root, opened = root }: Target, machine: Machine): boolean {
  if (root === undefined || opened === undefined) return existsSync(launcherPath(machine));
  return HOSTS.some(({ hooks }) => [root, opened].some((folder) => existsSync(join(folder, hooks.file))));
}

async function offerUpdate(services: Services, target: Target, machine: Machine): Promise<void> {
  const setup = await import('../../agents/setup/setup.entry');
  const state = target.root === undefined ? services.context.globalState : services.context.workspaceState;
  const declined = state.get<string[]>(DECLINED, []);
  const outdated = setup.outdatedIn(target, machine).filter(({ id }) => !declined.includes(id));
  if (outdated.length === 0) return;
  const hosts = outdated.map(({ host }) => host);
  const where = target.root === undefined ? 'for all your projects' : `in ${basename(target.root)}`;
  const text = `Decision Panel has a newer setup for ${setup.namesOf(hosts)} ${where}. The present one keeps working.`;
  const picked = await vscode.window.showInformationMessage(plainLabel(text, 400), REVIEW, DECLINE);
  if (picked === DECLINE) await state.update(DECLINED, [...declined, ...outdated.map(({ id }) => id)]);
  if (picked === REVIEW)
    await previewAndApply(services, 'Update Agents', setup.planSetup({ ...target, hosts, update: true }, machine));
}

export async function offerUpdates(services: Services, machine: Machine): Promise<void> {
  if (!vscode.workspace.isTrusted) return;
  const targets = placesOf(services, machine)
    .map(({ target }) => target)
    .filter((target) => mayBeConnected(target, machine));
  // In turn, since two folders of one repository share most of their files.
  for (const target of targets) await offerUpdate(services, target, machine);
}
