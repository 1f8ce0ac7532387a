import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { historyOf } from '../../review/histories';
import { userCommand } from '../commands';
import type { ProjectChange } from '../projects';
import type { Services } from '../services';
import { touchesHistory } from './histories';
import { PACKET_FILES, packetLenses } from './packetFiles';
import { Reviewing } from './reviewing';
import type { TreeNode } from './treeItems';

export function registerHistory(services: Services): vscode.Disposable[] {
  const { projects, log, startupGate } = services;
  const treeChanged = new vscode.EventEmitter<void>();
  const view: vscode.TreeView<TreeNode> = vscode.window.createTreeView<TreeNode>('decisionPanel.history', {
    treeDataProvider: {
      onDidChangeTreeData: treeChanged.event,
      getChildren: (node) => node?.children?.() ?? startupGate.over.then(() => reviewing.tree.roots()),
      getTreeItem: ({ item }) => item,
      resolveTreeItem: (item, { hover }) => Object.assign(item, { tooltip: hover?.() }),
    },
  });
  const reviewing: Reviewing = new Reviewing(services, view, () => treeChanged.fire());

  let present = false;
  /** Keeps "Why Is This So?" out of the context menus of a workspace that has no decisions. */
  function notePresence(): void {
    const found = projects.all.some(({ store }) => existsSync(store.path('resolved')));
    if (found !== present) void vscode.commands.executeCommand('setContext', 'decisionPanel.history.present', found);
    present = found;
  }
  notePresence();

  async function onChange(change: ProjectChange): Promise<void> {
    notePresence();
    historyOf(change.project.store).hint(change);
    await startupGate.over;
    await reviewing.onHistoryChange(change.project);
  }

  return [
    treeChanged,
    view,
    projects.onDidChangeSet(notePresence),
    projects.onDidChangeFiles((change) => {
      if (touchesHistory(change))
        onChange(change).catch((error: unknown) => log.error('Could not update the history:', error));
    }),
    projects.onDidChangeInReach((change) => {
      if (!touchesHistory(change)) return;
      startupGate.over
        .then(() => reviewing.onChangeInReach(change))
        .catch((error: unknown) => log.error('Could not update the history:', error));
    }),
    ...Object.entries(reviewing.commands).map(([name, run]) => userCommand(services, name, run)),
    vscode.languages.registerCodeLensProvider(PACKET_FILES, packetLenses(projects)),
    vscode.window.registerWebviewPanelSerializer('decisionPanel.decision', {
      deserializeWebviewPanel: (panel, state) => Promise.resolve(reviewing.page.restore(panel, state)),
    }),
    reviewing,
  ];
}
