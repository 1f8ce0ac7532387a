import * as vscode from 'vscode';
import { decidedOf } from '../../review/histories';
import type { Decided } from '../../store/closed/decided';
import { messageOf } from '../../util/errors';
import { plainLabel } from '../commands';
import type { Project } from '../projects';
import type { Services } from '../services';
import { forgetRowWidth, type TreeNode } from './entries';
import { FILTERS, type Filter } from './filters';
import type { GitActivity } from './gitAccess';
import { currentDecided } from './histories';
import { watchRecords } from './recordItems';
import { Sections, type Arrangement } from './sections';
import { branchNode, moreNode, warningNode } from './treeItems';

/** An entry takes several rows, and the editor converts all that are listed in one go. */
const PAGE_SIZE = 30;
const STATE_KEY = 'history.view';

interface ProjectRows {
  project: Project;
  nodes: TreeNode[];
  base?: string;
}

function setContext(name: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `decisionPanel.history.${name}`, value);
}

export class HistoryTree implements vscode.Disposable {
  arrangement: Arrangement;
  /** How many entries a node shows, where that is more than a page. */
  private readonly lengths: Map<string, number> = new Map();
  private listings: number = 0;
  private listedOn: string = '';
  /** From the first listing on. */
  private records: vscode.Disposable | undefined;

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
    const isUnsettled = ({ away, history }: Decided): boolean =>
      away.length + history.problems.length + history.twins.length > 0;
    return (
      this.filter.usesGit === true || this.services.projects.all.some(({ store }) => isUnsettled(decidedOf(store)))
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
    this.records ??= watchRecords(this.services.projects, this.redraw);
    forgetRowWidth();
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
    try {
      const decided = await currentDecided(project);
      const sections = new Sections(project, decided, this.arrangement, this.git, this.paged.bind(this));
      return { project, ...(await sections.list()) };
    } catch (error) {
      this.services.log.warn('Could not list the history:', error);
      return { project, nodes: [warningNode(`${project.root}/failure`, messageOf(error))] };
    }
  }

  private paged<T>(parentId: string, all: readonly T[], nodeOf: (each: T) => TreeNode | TreeNode[]): TreeNode[] {
    const length = this.lengths.get(parentId) ?? PAGE_SIZE;
    const nodes = all.slice(0, length).flatMap(nodeOf);
    return all.length > length ? [...nodes, moreNode(parentId, length, all.length - length)] : nodes;
  }

  dispose(): void {
    this.records?.dispose();
  }
}
