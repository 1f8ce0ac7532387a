import * as vscode from 'vscode';
import type { DecisionPanelApi } from '../core/api';
import { registerAgents } from './agents/register';
import { registerChat } from './chat/register';
import { userCommand } from './commands';
import { openDoors } from './doors';
import { hidePendingFromGit } from './hidePending';
import { registerHistory } from './history/register';
import { Panel } from './panel/panel';
import { Presence } from './presence';
import { Problems } from './problems';
import { Projects } from './projects';
import type { Services } from './services';
import { StartupGate } from './startupGate';
import { registerTasks } from './tasks/register';

export function activate(context: vscode.ExtensionContext): DecisionPanelApi {
  const log = vscode.window.createOutputChannel('Decision Panel', { log: true });
  const projects = new Projects();
  const startupGate = new StartupGate();
  const problems = new Problems(projects, startupGate.over);
  const presence = new Presence(projects);
  const panel = new Panel({ context, log, projects, startupGate }, problems, presence);
  const services: Services = { context, log, projects, startupGate, panel };
  const { api, disposables: doors } = openDoors(services);
  const parts = [
    log,
    projects,
    startupGate,
    problems,
    panel,
    presence,
    hidePendingFromGit(projects),
    ...doors,
    userCommand(services, 'open', () => panel.reveal()),
    userCommand(services, 'openInTab', () => panel.openTab()),
    userCommand(services, 'showSample', () => panel.showSample()),
    userCommand(services, 'putOnRecord', async () => (await import('./later')).pickAnswersToRecord(services)),
    userCommand(services, 'showLog', () => log.show()),
  ];

  for (const register of [registerHistory, registerTasks, registerAgents, registerChat]) {
    try {
      parts.push(...register(services));
    } catch (error) {
      // An API that a fork lacks must not take the panel down.
      log.error('A part of the extension could not start:', error);
    }
  }
  // So that neither the first call nor the first answer waits for it.
  startupGate.over
    .then(() => import('./later'))
    .catch((error: unknown) => log.error('Could not load the rest of the extension:', error));
  context.subscriptions.push(vscode.Disposable.from(...parts.reverse()));
  return api;
}
