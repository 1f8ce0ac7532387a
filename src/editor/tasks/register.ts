import * as vscode from 'vscode';
import { userCommand } from '../commands';
import type { Services } from '../services';
import { CHANGES_SCHEME, ROW_COMMANDS } from './names';
import { TasksTree } from './tree';

const VIEW = 'decisionPanel.tasks';

export function registerTasks(services: Services): vscode.Disposable[] {
  const { projects } = services;
  const tree = new TasksTree(services);
  setImmediate(() => void tree.refresh());
  return [
    tree,
    vscode.window.createTreeView(VIEW, { treeDataProvider: tree, canSelectMany: true }),
    projects.onDidChangeInReach((change) => tree.notice(change)),
    userCommand(services, 'newTask', async () => {
      if (!(await (await import('../later')).addTask(projects))) return;
      await tree.refresh();
      await vscode.commands.executeCommand(`${VIEW}.focus`);
    }),
    ...ROW_COMMANDS.map((name) =>
      userCommand(services, name, async (row: unknown, all: unknown) =>
        (await import('../later')).rowCommands(services)[name](row, all),
      ),
    ),
    vscode.workspace.registerTextDocumentContentProvider(CHANGES_SCHEME, {
      provideTextDocumentContent: async (uri) => (await import('../later')).versionText(projects, uri),
    }),
  ];
}
