import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { launcherPath, thisMachine, type Machine } from '../../agents/setup/machine';
import { EDITOR_VARIABLE } from '../../util/editorVariable';
import { userCommand } from '../commands';
import type { Services } from '../services';

/** After an update of the extension or the editor. Whoever never connected an agent has no launcher, and gets none. */
async function refreshLauncher(machine: Machine): Promise<void> {
  if (!existsSync(launcherPath(machine))) return;
  const { Launcher } = await import('../../agents/setup/setup.entry');
  const launcher = new Launcher(machine);
  if (!launcher.isCurrent) await launcher.install();
}

export function registerAgents(services: Services): vscode.Disposable[] {
  const { context, log } = services;
  process.env[EDITOR_VARIABLE] = vscode.env.appName;
  const machine = (): Machine => thisMachine(context.extensionPath);
  const offer = (): void =>
    void services.startupGate.over
      .then(async () => (await import('../later')).offerUpdates(services, machine()))
      .catch((error: unknown) => log.error('Could not update the agents:', error));
  const setUp = async (remove: boolean): Promise<void> =>
    (await import('../later')).runSetup(services, machine(), remove);
  const afterStartUp = setTimeout(() => {
    // A build that is being debugged must not take over the developer's own launcher.
    if (context.extensionMode !== vscode.ExtensionMode.Production) return;
    refreshLauncher(machine()).catch((error: unknown) => log.error('Could not update the launcher:', error));
    offer();
  }, 500);
  return [
    userCommand(services, 'connectAgent', () => setUp(false)),
    userCommand(services, 'disconnectAgent', () => setUp(true)),
    vscode.workspace.onDidGrantWorkspaceTrust(offer),
    { dispose: () => clearTimeout(afterStartUp) },
  ];
}
