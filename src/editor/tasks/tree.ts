import * as vscode from 'vscode';
import { CLAIM_LIFE_MS, isClaimed } from '../../core/task';
import { TASKS } from '../../store/layout';
import { listFolder } from '../../store/packets';
import { scanTasks } from '../../store/tasks/state';
import { unreadable } from '../../util/errors';
import type { Project } from '../projects';
import type { Services } from '../services';
import { groupRows, problemRow, TaskRow, type Row } from './rows';

export class TasksTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed: vscode.EventEmitter<void> = new vscode.EventEmitter();
  private shown: boolean = false;
  private lapse: NodeJS.Timeout | undefined;

  readonly onDidChangeTreeData: vscode.Event<void> = this.changed.event;

  constructor(private readonly services: Services) {}

  /** Cheap: the tasks are read only when the view is visible and asks for them. */
  async refresh(): Promise<void> {
    const hasTasks = this.withTasks().length > 0;
    if (!hasTasks && !this.shown) return;
    this.changed.fire();
    if (hasTasks === this.shown) return;
    this.shown = hasTasks;
    await vscode.commands.executeCommand('setContext', 'decisionPanel.hasTasks', hasTasks);
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent) return parent.children();
    const projects = this.withTasks();
    const rows: TaskRow[] = [];
    const warnings: Row[] = [];
    for (const project of projects) {
      const { tasks, problems } = await this.read(project);
      rows.push(...tasks.map((task) => new TaskRow(project, task, projects.length > 1)));
      warnings.push(...problems.map((problem) => problemRow(project, problem)));
    }
    this.refreshAtLapse(rows);
    return [...warnings, ...groupRows(rows)];
  }

  private withTasks(): Project[] {
    return this.services.projects.all.filter(({ store }) => listFolder(store.peek(), TASKS, []).length > 0);
  }

  private async read({ store }: Project): Promise<ReturnType<typeof scanTasks>> {
    try {
      await store.index.catchUp();
      // A read may finish an interrupted write, and an untrusted workspace is never written to.
      return vscode.workspace.isTrusted ? await store.read(scanTasks) : scanTasks(store.peek());
    } catch (error) {
      this.services.log.error('Reading the tasks:', error);
      return { tasks: [], problems: [{ file: TASKS, cause: unreadable(error) }] };
    }
  }

  /** No file changes when a claim lapses. */
  private refreshAtLapse(rows: TaskRow[]): void {
    clearTimeout(this.lapse);
    const now = Date.now();
    const left = rows.flatMap(({ task }) => (isClaimed(task, now) ? (task.claim?.until ?? 0) - now : []));
    if (left.length > 0) this.lapse = setTimeout(() => this.changed.fire(), Math.min(CLAIM_LIFE_MS, ...left));
  }

  dispose(): void {
    clearTimeout(this.lapse);
    this.changed.dispose();
  }
}
