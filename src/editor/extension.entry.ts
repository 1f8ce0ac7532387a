import * as vscode from 'vscode';
import type { DecisionPanelApi } from '../core/api';
import { registerAgents } from './agents/register';
import { registerChat } from './chat/register';
import { openDoors } from './doors';
import { registerHistory } from './history/register';
import { announcePresence } from './presence';
import { Projects } from './projects';
import type { Services } from './services';
import { registerTasks } from './tasks/register';

export function activate(context: vscode.ExtensionContext): DecisionPanelApi {
  const log = vscode.window.createOutputChannel('Decision Panel', { log: true });
  const projects = new Projects();
  const services: Services = {
    context,
    log,
    projects,
    panel: { reveal: (): Promise<void> => Promise.resolve(), inHand: (): undefined => undefined },
  };
  const { api, disposables: doors } = openDoors(services);
  const parts = [log, projects, announcePresence(projects), ...doors];

  for (const register of [registerHistory, registerTasks, registerAgents, registerChat]) {
    try {
      parts.push(...register(services));
    } catch (error) {
      // An API that a fork lacks must not take the panel down.
      log.error('A part of the extension could not start:', error);
    }
  }
  context.subscriptions.push(vscode.Disposable.from(...parts.reverse()));
  return api;
}
