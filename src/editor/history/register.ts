import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { historyOf } from '../../review/histories';
import { userCommand } from '../commands';
import { OnFirstUse } from '../onFirstUse';
import type { ProjectChange } from '../projects';
import type { Services } from '../services';
import { HISTORY_COMMANDS } from './commandNames';
import type { TreeNode } from './entries';
import { FileLens } from './fileLens';
import { touchesHistory } from './histories';
import { PACKET_FILES, packetLenses } from './packetFiles';
import type { Reviewing } from './reviewing';

export function registerHistory(services: Services): vscode.Disposable[] {
  const { projects, log, startupGate } = services;
  const treeChanged = new vscode.EventEmitter<void>();
  const view: vscode.TreeView<TreeNode> = vscode.window.createTreeView<TreeNode>('decisionPanel.history', {
    treeDataProvider: {
      onDidChangeTreeData: treeChanged.event,
      getChildren: (node) => node?.children?.() ?? afterStartUp().then(({ tree }) => tree.roots()),
      getTreeItem: ({ item }) => item,
      resolveTreeItem: (item, { hover }) => Object.assign(item, { tooltip: hover?.() }),
    },
  });
  const activatedAt = Date.now();
  const reviewing: OnFirstUse<Reviewing> = new OnFirstUse(
    async () => new (await import('../later')).Reviewing(services, view, () => treeChanged.fire(), activatedAt),
  );
  const afterStartUp = (): Promise<Reviewing> => startupGate.over.then(() => reviewing.get());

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
    await (await afterStartUp()).onHistoryChange(change.project);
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
      afterStartUp()
        .then((loaded) => loaded.onChangeInReach(change))
        .catch((error: unknown) => log.error('Could not update the history:', error));
    }),
    ...HISTORY_COMMANDS.map((name) =>
      userCommand(services, name, async (given: unknown) => (await reviewing.get()).commands[name](given)),
    ),
    vscode.languages.registerCodeLensProvider(PACKET_FILES, packetLenses(projects)),
    ...new FileLens(services).register(),
    vscode.window.registerWebviewPanelSerializer('decisionPanel.decision', {
      deserializeWebviewPanel: async (panel, state) => (await reviewing.get()).page.restore(panel, state),
    }),
    reviewing,
  ];
}
