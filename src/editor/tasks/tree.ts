import pLimit, { type LimitFunction } from 'p-limit';
import * as vscode from 'vscode';
import { FOLDERS } from '../../core/packet';
import { isClaimed } from '../../core/task';
import { CLAIMS, folderOf, TASKS } from '../../store/layout';
import { readTaskOverview, type TaskOverview } from '../../store/tasks/overview';
import type { FileChanges } from '../../store/watcher';
import { unreadable } from '../../util/errors';
import { branchIn } from '../../util/gitLayout';
import type { Project } from '../projects';
import type { Services } from '../services';
import { hasLivingTask, projectsWithTasks, type Queue } from './queue';
import { problemRow, type Row } from './rows';
import { groupRows, TaskRow } from './taskRows';

const SHOWN_FROM = [TASKS, CLAIMS, ...FOLDERS];
/** One change comes as events from several stores, and the panel should draw a new question first. */
const GATHER_MS = 100;
const CLAIM_CHECK_MS = 2000;

export class TasksTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed: vscode.EventEmitter<void> = new vscode.EventEmitter();
  private shown: boolean = false;
  private readonly inTurn: LimitFunction = pLimit(1);
  private gathering: NodeJS.Timeout | undefined;
  private claimCheck: NodeJS.Timeout | undefined;

  readonly onDidChangeTreeData: vscode.Event<void> = this.changed.event;

  constructor(private readonly services: Services) {}

  /** While there is no task, only a change to a tasks folder costs anything. */
  notice({ files, folders }: FileChanges): void {
    // A file that is saved in place does not change its folder.
    const touched = new Set([...folders, ...[...files].map(folderOf)]);
    if ((this.shown ? SHOWN_FROM : [TASKS]).some((folder) => touched.has(folder))) this.refreshSoon();
  }

  private refreshSoon(): void {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      void this.refresh();
    }, GATHER_MS);
  }

  /** Cheap: the tasks are read only when the view is visible and asks for them. */
  refresh(): Promise<void> {
    return this.inTurn(() => this.showOrHide());
  }

  private async showOrHide(): Promise<void> {
    // A queue that cannot be read is shown, with the reason.
    const living = projectsWithTasks(this.services.projects).map((each) => hasLivingTask(each).catch(() => true));
    const hasTasks = (await Promise.all(living)).includes(true);
    if (!hasTasks && !this.shown) return;
    clearInterval(this.claimCheck);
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
    const read = await Promise.all(
      projectsWithTasks(this.services.projects).map(async (project) => ({ project, ...(await this.read(project)) })),
    );
    const isNamed = read.filter(({ tasks }) => tasks.length > 0).length > 1;
    const queues = read.map(({ project, tasks }) => ({ project, tasks, isNamed }));
    this.followClaims(queues);
    return [
      ...read.flatMap(({ project, problems }) => problems.map((problem) => problemRow(project, problem))),
      ...groupRows(queues.flatMap((queue) => queue.tasks.map((task) => new TaskRow(queue, task)))),
    ];
  }

  private async read({ store }: Project): Promise<TaskOverview> {
    try {
      return await readTaskOverview(store);
    } catch (error) {
      this.services.log.error('Reading the tasks:', error);
      return { tasks: [], problems: [{ root: store.root, file: TASKS, cause: unreadable(error) }] };
    }
  }

  /** No file of ours changes when a claim lapses, or when its agent starts a branch for the task. */
  private followClaims(queues: Queue[]): void {
    clearInterval(this.claimCheck);
    const isOutdated = queues.flatMap(({ project: { store }, tasks }) => {
      const claimed = tasks.filter((task) => isClaimed(task, store.clock()));
      const checkouts = claimed.length > 0 ? store.checkouts() : [];
      return claimed.map((task) => {
        const gitDir = checkouts.find(({ root }) => root === task.claim?.checkout)?.checkout?.gitDir;
        return () => !isClaimed(task, store.clock()) || (!!gitDir && branchIn(gitDir) !== task.claim?.branch);
      });
    });
    if (isOutdated.length === 0) return;
    this.claimCheck = setInterval(() => {
      if (isOutdated.some((check) => check())) this.refreshSoon();
    }, CLAIM_CHECK_MS);
  }

  dispose(): void {
    clearTimeout(this.gathering);
    clearInterval(this.claimCheck);
    this.changed.dispose();
  }
}
