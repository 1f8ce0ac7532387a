import * as vscode from 'vscode';
import { FOLDERS } from '../../core/packet';
import { isClosedTask } from '../../core/task';
import { releaseTask, setAutoOk } from '../../operations/actions/tasks';
import { addNewTask } from '../../operations/addTask';
import { CLAIMS, TASKS } from '../../store/layout';
import { invalid } from '../../util/errors';
import { plural, quote } from '../../util/text';
import { personAt, plainLabel, requireTrust, userCommand } from '../commands';
import type { Projects } from '../projects';
import type { Services } from '../services';
import { QuestionRow, TaskRow } from './rows';
import { TasksTree } from './tree';

const VIEW = 'decisionPanel.tasks';
const SHOWN_FROM = [TASKS, CLAIMS, ...FOLDERS];

/** Any extension can call a command, but cannot make one of our rows. */
function requireRow(row: unknown): TaskRow {
  if (row instanceof TaskRow) return row;
  throw invalid('Choose a task in the Tasks view.');
}

function selectedRows(row: unknown, selection: unknown): TaskRow[] {
  const rows: unknown[] = Array.isArray(selection)
    ? selection.filter((other: unknown) => other instanceof TaskRow)
    : [];
  return (rows.includes(row) ? rows : [row]).map(requireRow);
}

async function newTask(projects: Projects, tree: TasksTree): Promise<void> {
  requireTrust();
  const project = await projects.pick('Add the task to which folder?');
  if (!project) return;
  const title = await vscode.window.showInputBox({
    title: 'Add Task',
    prompt: 'An agent that calls next_task will take it.',
    placeHolder: 'What is to be done?',
    ignoreFocusOut: true,
  });
  if (!title?.trim()) return;
  await addNewTask({ title }, personAt(project));
  await tree.refresh();
  await vscode.commands.executeCommand(`${VIEW}.focus`);
}

/** The dialog is the proof of a person: a command can be aimed at a real row, but none can press its button. */
async function markAutoOk(selected: TaskRow[]): Promise<void> {
  requireTrust();
  const rows = selected.filter(({ task }) => !task.autoOk && !isClosedTask(task));
  const [first] = rows;
  if (!first) return;
  const which = rows.length === 1 ? plainLabel(quote(first.task.title)) : plural(rows.length, 'task');
  const confirmed = await vscode.window.showWarningMessage(
    `Mark ${which} auto-OK?`,
    { modal: true, detail: 'An auto-OK task is done as soon as its agent says so. You are not asked to sign it off.' },
    'Mark Auto-OK',
  );
  if (confirmed) for (const { project, task } of rows) await setAutoOk(personAt(project), task.id, true);
}

export function registerTasks(services: Services): vscode.Disposable[] {
  const { projects } = services;
  const tree = new TasksTree(services);
  setImmediate(() => void tree.refresh());
  return [
    tree,
    vscode.window.createTreeView(VIEW, { treeDataProvider: tree, canSelectMany: true }),
    projects.onDidChangeSet(() => void tree.refresh()),
    projects.onDidChangeFiles(({ folders }) => {
      if (SHOWN_FROM.some((folder) => folders.has(folder))) void tree.refresh();
    }),
    userCommand(services, 'newTask', () => newTask(projects, tree)),
    userCommand(services, 'markAutoOk', (row: unknown, all: unknown) => markAutoOk(selectedRows(row, all))),
    userCommand(services, 'requireSignOff', async (row: unknown, all: unknown) => {
      for (const { project, task } of selectedRows(row, all))
        if (task.autoOk && task.status !== 'done') await setAutoOk(personAt(project), task.id, false);
    }),
    userCommand(services, 'releaseTask', async (row: unknown, all: unknown) => {
      for (const { project, task } of selectedRows(row, all)) await releaseTask(personAt(project), task.id);
    }),
    userCommand(services, 'answerTask', async (row: unknown) => {
      const { project, question } = row instanceof QuestionRow ? row : requireRow(row);
      await services.panel.reveal(question && { project, id: question.id });
    }),
    userCommand(services, 'openTaskFile', async (row: unknown) => {
      const { project, task } = requireRow(row);
      await vscode.window.showTextDocument(vscode.Uri.file(project.store.path(task.file)));
    }),
  ];
}
