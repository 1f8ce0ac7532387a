import * as vscode from 'vscode';
import { CLOSED_FOLDERS } from '../../core/packet';
import type { Grouping } from '../../review/groups';
import { historyOf } from '../../review/histories';
import { isObject } from '../../util/json';
import type { ChangeInReach, Project } from '../projects';
import type { Services } from '../services';
import type { HistoryCommand } from './commandNames';
import { changeDecision, copyDecision, openJson, targetOf, type Target } from './decisionActions';
import { DecisionPage } from './decisionPage';
import type { TreeNode } from './entries';
import { FILTERS } from './filters';
import { GitActivity } from './gitAccess';
import { closedBy, currentDecided, currentHistory } from './histories';
import { recoverDecision } from './lost';
import type { DecisionRef } from './packetFiles';
import { pickKey, showSearch } from './pickers';
import { copyForPullRequest } from './pullRequest';
import { offerToSetRule } from './rules';
import { Staging } from './staging';
import { HistoryTree } from './tree';
import { pickBehindFile, pickBehindLine } from './why';

const GROUPINGS: Record<Grouping, { label: string }> = {
  date: { label: 'Date' },
  category: { label: 'Category' },
  list: { label: 'List' },
};

/** The history tree, the decision page and their commands. */
export class Reviewing implements vscode.Disposable {
  readonly tree: HistoryTree;
  readonly page: DecisionPage;
  private readonly staging: Staging;
  private readonly subscriptions: vscode.Disposable;
  private readonly drawn: WeakMap<Project, number> = new WeakMap();

  readonly commands: Record<HistoryCommand, (given: unknown) => unknown> = {
    openDecision: (given) => this.open(given),
    openDecisionJson: async (given) => openJson(await this.target(given)),
    copyDecision: async (given) => copyDecision(await this.target(given)),
    changeDecision: async (given) => changeDecision(this.services, await this.target(given)),
    keepAsRule: async (given) => offerToSetRule(await this.target(given), true),
    retireRule: async (given) => offerToSetRule(await this.target(given), false),
    stageDecision: async (given) => this.staging.stageOne(await this.target(given), this.services.projects),
    recoverDecision: (given) => recoverDecision(this.services.projects, given).finally(() => this.redraw()),
    searchHistory: (query) =>
      showSearch(this.services, (ref) => vscode.commands.executeCommand('decisionPanel.openDecision', ref), query),
    filterHistory: async (given) => {
      const filter = await pickKey('Filter History', FILTERS, this.tree.arrangement.filter, given);
      if (filter) await this.tree.arrange({ filter });
    },
    clearHistoryFilter: () => this.tree.arrange({ filter: 'all' }),
    groupHistory: async (given) => {
      const grouping = await pickKey('Group History By', GROUPINGS, this.tree.arrangement.grouping, given);
      if (grouping) await this.tree.arrange({ grouping });
    },
    refreshHistory: () => {
      for (const project of this.services.projects.all)
        historyOf(project.store).hint({ files: new Set(), folders: new Set(CLOSED_FOLDERS) });
      this.redraw();
    },
    showMoreHistory: (id) => this.tree.showMore(String(id)),
    explainLine: async () => this.openPicked(await pickBehindLine(this.services.projects)),
    explainFile: async (uri) => this.openPicked(await pickBehindFile(this.services.projects, uri)),
    stageDecisions: async (given) => this.staging.stageAll(await this.projectsFor(given), this.services.projects),
    copyForPullRequest: async (given) => copyForPullRequest(await this.projectsFor(given)),
  };

  constructor(
    private readonly services: Services,
    private readonly view: vscode.TreeView<TreeNode>,
    redrawTree: () => void,
    activatedAt: number,
  ) {
    const git = new GitActivity(() => {
      if (this.tree.dependsOnGit) this.tree.redraw();
      this.page.redraw();
    });
    this.tree = new HistoryTree(services, view, git, redrawTree);
    this.page = new DecisionPage(services, git);
    this.staging = new Staging(services.log, activatedAt);
    this.subscriptions = vscode.Disposable.from(
      git,
      this.tree,
      services.projects.onDidChangeSet(() => {
        git.dispose();
        this.redraw();
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.redraw()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('decisionPanel.git.baseBranch')) this.redraw();
        if (event.affectsConfiguration('decisionPanel.history.width')) this.tree.redraw();
      }),
      // "Today" may have become yesterday meanwhile.
      vscode.window.onDidChangeWindowState(({ focused }) => {
        if (focused && !this.tree.isOfToday) this.tree.redraw();
      }),
    );
  }

  async onHistoryChange(project: Project): Promise<void> {
    await this.redrawIfChanged([project]);
    await this.staging.stageFresh(project, async () => (await currentHistory(project)).decisions);
  }

  /** Another checkout, or the shared store, may have changed an answer that is shown here. */
  async onChangeInReach(change: ChangeInReach): Promise<void> {
    const { all } = this.services.projects;
    if (change.scope === 'checkout' && all.includes(change.project)) return;
    await this.redrawIfChanged(all);
    if (change.scope === 'checkout') await this.staging.stageFresh(change.project, () => closedBy(change));
  }

  private async redrawIfChanged(projects: Project[]): Promise<void> {
    // The editor asks for a hidden tree's rows only once it is shown again.
    if (!this.view.visible && !this.page.shown) return this.tree.redraw();
    for (const project of projects) {
      const { revision } = await currentDecided(project);
      if (revision !== this.drawn.get(project)) this.redraw();
      this.drawn.set(project, revision);
    }
  }

  private redraw(): void {
    this.tree.redraw();
    this.page.redraw();
  }

  /** With no argument, a command means the page in front, or the packet file being edited. */
  private target(given: unknown): Promise<Target> {
    const fromPage = !given || (given instanceof vscode.Uri && given.scheme === 'webview-panel');
    const meant = fromPage ? (this.page.active ?? vscode.window.activeTextEditor?.document.uri) : given;
    return targetOf(this.services.projects, meant);
  }

  private async open(given: unknown): Promise<void> {
    const { project, packet, decided } = await this.target(given);
    if (!decided) return this.services.panel.reveal({ project, id: packet.id });
    // The page outlasts the removal of the worktree that it was opened from.
    const ref = { root: decided.history.store.root, id: packet.id };
    this.page.show(ref, isObject(given) && given.preserveFocus === true);
  }

  private async openPicked(ref: DecisionRef | undefined): Promise<void> {
    if (ref) await this.open(ref);
  }

  /** The project that `{root}` names, else those that have decisions, else the active one. */
  private async projectsFor(given: unknown): Promise<Project[]> {
    const { projects } = this.services;
    if (isObject(given) && typeof given.root === 'string')
      return [projects.at(given.root) ?? projects.require(given.root)];
    const found: Project[] = [];
    for (const project of projects.all) {
      const { history, away } = await currentDecided(project);
      if (history.decisions.length + away.length > 0) found.push(project);
    }
    return found.length > 0 ? found : [projects.active()];
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
