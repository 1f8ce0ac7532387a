// Runs at start-up, so it only registers. The work is in history.entry.ts, which loads on first use.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { setting, userCommand } from '../commands';
import type { ProjectChange } from '../projects';
import type { Services } from '../services';
import { historyAt, touchesHistory } from './histories';
import type { CommandName, Reviewing } from './history.entry';
import { PACKET_FILES, packetLenses } from './packetFiles';
import type { TreeNode } from './treeItems';

const COMMANDS: CommandName[] = [
  'openDecision',
  'openDecisionJson',
  'copyDecision',
  'changeDecision',
  'searchHistory',
  'filterHistory',
  'clearHistoryFilter',
  'groupHistory',
  'refreshHistory',
  'showMoreHistory',
  'explainLine',
  'explainFile',
  'stageDecisions',
  'copyForPullRequest',
];

export function registerHistory(services: Services): vscode.Disposable[] {
  const { projects, log, startupGate } = services;
  const treeChanged = new vscode.EventEmitter<void>();
  const startedAt = Date.now();
  let loading: Promise<Reviewing> | undefined;
  const load = (): Promise<Reviewing> =>
    (loading ??= import('./history.entry').then(
      ({ Reviewing }) => new Reviewing(services, view, () => treeChanged.fire(), startedAt),
    ));

  const view: vscode.TreeView<TreeNode> = vscode.window.createTreeView<TreeNode>('decisionPanel.history', {
    treeDataProvider: {
      onDidChangeTreeData: treeChanged.event,
      getChildren: async (node) => node?.children?.() ?? (await startupGate.over.then(load)).tree.roots(),
      getTreeItem: ({ item }) => item,
      resolveTreeItem: (item, { hover }) => Object.assign(item, { tooltip: hover?.() }),
    },
  });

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
    (await historyAt(change.project)).hint(change);
    if (loading || setting('git.alwaysStage', false)) await (await load()).onHistoryChange(change.project);
  }

  return [
    treeChanged,
    view,
    projects.onDidChangeSet(notePresence),
    projects.onDidChangeFiles((change) => {
      if (touchesHistory(change))
        onChange(change).catch((error: unknown) => log.error('Could not update the history:', error));
    }),
    ...COMMANDS.map((name) =>
      userCommand(services, name, async (argument?: unknown) => (await load()).commands[name](argument)),
    ),
    vscode.languages.registerCodeLensProvider(PACKET_FILES, packetLenses(projects)),
    vscode.window.registerWebviewPanelSerializer('decisionPanel.decision', {
      deserializeWebviewPanel: async (panel, state) => (await (await load()).loadPage()).restore(panel, state),
    }),
    { dispose: () => void loading?.then((reviewing) => reviewing.dispose()) },
  ];
}
