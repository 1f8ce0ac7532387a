// One project's groups in History: what needs attention, the rules, the team's records, and then the decisions.
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { isRule } from '../../core/rule';
import { standingRules } from '../../review/applying';
import { conflictsIn } from '../../review/conflicts/read';
import { groupsOf, type Group, type Grouping } from '../../review/groups';
import { recordsOf } from '../../review/records/records';
import { withoutRestated } from '../../review/restated';
import type { Decided } from '../../store/closed/decided';
import { plainLabel } from '../commands';
import type { Project } from '../projects';
import { conflictNodes } from './conflictItems';
import type { TreeNode } from './entries';
import { FILTERS, type Filter, type FilterName } from './filters';
import type { GitActivity } from './gitAccess';
import { LOST_LABEL, lostIn, lostNodes } from './lost';
import { recordNodes } from './recordItems';
import { branchNode, decisionNodes, problemNode, problemsLabel, warningNode } from './treeItems';

/** Groups start open until they hold this many decisions. */
const OPEN_ENTRIES = 30;
/** More rules than this start folded, or they would push the latest decisions out of sight. */
const OPEN_RULES = 5;

export interface Arrangement {
  filter: FilterName;
  grouping: Grouping;
}

export type Paged = <T>(parentId: string, all: readonly T[], nodeOf: (each: T) => TreeNode | TreeNode[]) => TreeNode[];

export class Sections {
  private readonly parentId: string;

  constructor(
    private readonly project: Project,
    private readonly decided: Decided,
    private readonly arrangement: Arrangement,
    private readonly git: GitActivity,
    private readonly paged: Paged,
  ) {
    this.parentId = `${project.root}/${arrangement.filter}`;
  }

  async list(): Promise<{ nodes: TreeNode[]; base?: string }> {
    const { project, decided, arrangement } = this;
    const { decisions } = decided.history;
    const filter: Filter = FILTERS[arrangement.filter];
    const nodes = [...(await this.troubles()), ...(await this.lost())];
    const rules = filter.withRules ? standingRules(decided) : [];
    if (rules.length > 0) {
      const id = `${this.parentId}/rules`;
      const expanded = !filter.select || rules.length <= OPEN_RULES;
      nodes.push(this.group({ id, label: 'Rules' }, expanded, rules, (rule) => decisionNodes(decided, rule, id)));
    }
    if (filter.withRecords) nodes.push(...(await this.records(!filter.select || decisions.length === 0)));
    if (!filter.select || decisions.length === 0) return { nodes };
    if (filter.usesGit) this.git.follow(project);
    const { selection, base } = await filter.select(project);
    // Loading, grouping and drawing a long history would together stall the editor.
    await nextTurn();
    const listed = new Set(rules);
    const selected = decisions.filter((packet) => selection(packet) && !(isRule(packet) && listed.has(packet)));
    const groups = groupsOf(withoutRestated(decided, selected, rules), arrangement.grouping);
    await nextTurn();
    return { base, nodes: [...nodes, ...this.timeline(groups)] };
  }

  private group<T>(
    item: vscode.TreeItem & { id: string },
    expanded: boolean,
    all: readonly T[],
    nodeOf: (each: T) => TreeNode | TreeNode[],
  ): TreeNode {
    return branchNode({ description: String(all.length), ...item }, expanded, () => this.paged(item.id, all, nodeOf));
  }

  private async troubles(): Promise<TreeNode[]> {
    const { history } = this.decided;
    const conflicts = await conflictsIn(history, vscode.workspace.isTrusted);
    const problems = history.problems.filter(({ file }) => !conflicts.some(({ files }) => file in files));
    const nodes: TreeNode[] = [];
    if (conflicts.length > 0) {
      // Git notes which branch it is merging only after it has written the files.
      this.git.follow(this.project);
      const id = `${this.project.root}/conflicts`;
      nodes.push(this.group({ id, label: 'Merge conflicts' }, true, conflicts, (each) => conflictNodes(each, id)));
    }
    if (problems.length > 0) {
      const id = `${this.project.root}/problems`;
      const item = { ...warningNode(id, problemsLabel(problems.length)).item, id, description: '' };
      nodes.push(this.group(item, false, problems, (problem) => problemNode(history, problem)));
    }
    return nodes;
  }

  private async lost(): Promise<TreeNode[]> {
    const { project, decided } = this;
    // Dropping a stash or deleting a branch loses an answer, and changes no file of the project.
    if (decided.away.length > 0) this.git.follow(project);
    const lost = await lostIn(decided);
    if (lost.length === 0) return [];
    const id = `${project.root}/lost`;
    return [
      this.group({ ...warningNode(id, LOST_LABEL).item, id }, true, lost, (packet) => lostNodes(project, packet)),
    ];
  }

  private async records(expanded: boolean): Promise<TreeNode[]> {
    const { all, problems } = await recordsOf(this.project.store).refresh();
    if (all.length + problems.length === 0) return [];
    const id = `${this.parentId}/records`;
    const item = { id, label: 'Decision records (ADRs)', description: String(all.length) };
    return [
      this.group(item, expanded, [...new Set(problems), ...all], (each) =>
        typeof each === 'string' ? warningNode(`${id}/problem/${each}`, each) : recordNodes(this.project, each, id),
      ),
    ];
  }

  private timeline(groups: Group[]): TreeNode[] {
    const parentId = `${this.parentId}/${this.arrangement.grouping}`;
    let entries = 0;
    return this.paged(parentId, groups, ({ key, label, packets }) => {
      const id = `${parentId}/${JSON.stringify(key)}`;
      const expanded = entries < OPEN_ENTRIES;
      entries += packets.length;
      return this.group({ id, label: plainLabel(label) }, expanded, packets, (packet) =>
        decisionNodes(this.decided, packet, id),
      );
    });
  }
}
