import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { groupsOf, type Group, type Grouping } from '../../review/groups';
import { decidedOf } from '../../review/histories';
import type { Decided } from '../../store/closed/decided';
import type { History } from '../../store/closed/history';
import { messageOf } from '../../util/errors';
import { plainLabel } from '../commands';
import type { Project } from '../projects';
import type { Services } from '../services';
import { FILTERS, type Filter, type FilterName } from './filters';
import type { GitActivity } from './gitAccess';
import { currentDecided } from './histories';
import { LOST_LABEL, lostIn, lostNode } from './lost';
import {
  branchNode,
  decisionNodes,
  moreNode,
  problemNode,
  problemsLabel,
  warningNode,
  type TreeNode,
} from './treeItems';

const PAGE_SIZE = 100;
/** Groups start open until they hold this many decisions. */
const OPEN_ROWS = 50;
const STATE_KEY = 'history.view';

interface Arrangement {
  filter: FilterName;
  grouping: Grouping;
}

interface ProjectRows {
  project: Project;
  nodes: TreeNode[];
  base?: string;
}

function setContext(name: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `decisionPanel.history.${name}`, value);
}

export class HistoryTree {
  arrangement: Arrangement;
  /** How many entries a node shows, where that is more than a page. */
  private readonly lengths: Map<string, number> = new Map();
  private listings: number = 0;
  private listedOn: string = '';

  constructor(
    private readonly services: Services,
    private readonly view: vscode.TreeView<TreeNode>,
    private readonly git: GitActivity,
    readonly redraw: () => void,
  ) {
    const saved = services.context.workspaceState.get<Arrangement>(STATE_KEY);
    this.arrangement = saved && Object.hasOwn(FILTERS, saved.filter) ? saved : { filter: 'all', grouping: 'date' };
  }

  get filter(): Filter {
    return FILTERS[this.arrangement.filter];
  }

  get dependsOnGit(): boolean {
    return (
      this.filter.usesGit === true || this.services.projects.all.some(({ store }) => decidedOf(store).away.length > 0)
    );
  }

  get isOfToday(): boolean {
    return this.listedOn === new Date().toDateString();
  }

  async arrange(change: Partial<Arrangement>): Promise<void> {
    this.arrangement = { ...this.arrangement, ...change };
    this.lengths.clear();
    this.redraw();
    await this.services.context.workspaceState.update(STATE_KEY, this.arrangement);
    if (!this.view.visible) await vscode.commands.executeCommand('decisionPanel.history.focus');
  }

  showMore(id: string): void {
    this.lengths.set(id, (this.lengths.get(id) ?? PAGE_SIZE) + PAGE_SIZE);
    this.redraw();
  }

  async roots(): Promise<TreeNode[]> {
    const turn = ++this.listings;
    this.listedOn = new Date().toDateString();
    const all = await Promise.all(this.services.projects.all.map((project) => this.list(project)));
    const listings = all.filter(({ nodes }) => nodes.length > 0);
    if (turn === this.listings) this.describe(all, listings.length === 0);
    if (listings.length <= 1 && (vscode.workspace.workspaceFolders?.length ?? 0) <= 1) return listings[0]?.nodes ?? [];
    return listings.map(({ project: { root, name }, nodes }) =>
      branchNode(
        { id: root, label: plainLabel(name), iconPath: new vscode.ThemeIcon('root-folder') },
        true,
        () => nodes,
      ),
    );
  }

  private describe(listings: ProjectRows[], empty: boolean): void {
    const filtered = this.arrangement.filter !== 'all';
    const bases = [...new Set(listings.flatMap(({ base }) => base ?? []))];
    const since = bases.length === 1 ? `, since ${bases[0]}` : '';
    this.view.description = filtered ? plainLabel(this.filter.label + since) : '';
    setContext('filtered', filtered);
    setContext('empty', empty);
  }

  private async list(project: Project): Promise<ProjectRows> {
    const { filter, arrangement } = this;
    try {
      const decided = await currentDecided(project);
      const { history } = decided;
      const problems = [...this.problemNodes(history), ...(await this.lostNodes(project, decided))];
      if (history.decisions.length === 0) return { project, nodes: problems };
      if (filter.usesGit) this.git.follow(project);
      const { selection, base } = await filter.select(project);
      // Loading, grouping and drawing a long history would together stall the editor.
      await nextTurn();
      const groups = groupsOf(history.decisions.filter(selection), arrangement.grouping);
      await nextTurn();
      return { project, base, nodes: [...problems, ...this.groupNodes(decided, groups, arrangement)] };
    } catch (error) {
      this.services.log.warn('Could not list the history:', error);
      return { project, nodes: [warningNode(`${project.root}/failure`, messageOf(error))] };
    }
  }

  private problemNodes(history: History): TreeNode[] {
    const { problems } = history;
    if (problems.length === 0) return [];
    const id = `${history.store.root}/problems`;
    const children = (): TreeNode[] => this.paged(id, problems, (problem) => problemNode(history, problem));
    return [branchNode(warningNode(id, problemsLabel(problems.length)).item, false, children)];
  }

  private async lostNodes(project: Project, decided: Decided): Promise<TreeNode[]> {
    // Dropping a stash or deleting a branch loses an answer, and changes no file of the project.
    if (decided.away.length > 0) this.git.follow(project);
    const lost = await lostIn(decided);
    if (lost.length === 0) return [];
    const id = `${project.root}/lost`;
    const item = { ...warningNode(id, LOST_LABEL).item, description: String(lost.length) };
    return [branchNode(item, true, () => this.paged(id, lost, (packet) => lostNode(project, packet)))];
  }

  private groupNodes(decided: Decided, groups: Group[], { filter, grouping }: Arrangement): TreeNode[] {
    const parentId = `${decided.history.store.root}/${filter}/${grouping}`;
    let rows = 0;
    return this.paged(parentId, groups, ({ key, label, packets }) => {
      const id = `${parentId}/${JSON.stringify(key)}`;
      const expanded = rows < OPEN_ROWS;
      rows += packets.length;
      return branchNode({ id, label: plainLabel(label), description: String(packets.length) }, expanded, () =>
        this.paged(id, packets, (packet) => decisionNodes(decided, packet, id)),
      );
    });
  }

  private paged<T>(parentId: string, all: readonly T[], nodeOf: (each: T) => TreeNode | TreeNode[]): TreeNode[] {
    const length = this.lengths.get(parentId) ?? PAGE_SIZE;
    const nodes = all.slice(0, length).flatMap(nodeOf);
    return all.length > length ? [...nodes, moreNode(parentId, length, all.length - length)] : nodes;
  }
}
