import * as vscode from 'vscode';
import { releaseTask, setAutoOk } from '../../operations/actions/tasks';
import { invalid } from '../../util/errors';
import { personAt, userCommand } from '../commands';
import type { Services } from '../services';
import { addTask, currentTask, drop, markAutoOk, openFile, rename } from './actions';
import { openChanges } from './openChanges';
import { homeProject } from './queue';
import { QuestionRow } from './rows';
import { TaskRow } from './taskRows';
import { TasksTree } from './tree';

const VIEW = 'decisionPanel.tasks';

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

export function registerTasks(services: Services): vscode.Disposable[] {
  const { projects } = services;
  const tree = new TasksTree(services);
  setImmediate(() => void tree.refresh());
  return [
    tree,
    vscode.window.createTreeView(VIEW, { treeDataProvider: tree, canSelectMany: true }),
    projects.onDidChangeInReach((change) => tree.notice(change)),
    userCommand(services, 'newTask', async () => {
      if (!(await addTask(projects))) return;
      await tree.refresh();
      await vscode.commands.executeCommand(`${VIEW}.focus`);
    }),
    userCommand(services, 'markAutoOk', (row: unknown, all: unknown) => markAutoOk(selectedRows(row, all))),
    userCommand(services, 'requireSignOff', async (row: unknown, all: unknown) => {
      for (const selected of selectedRows(row, all)) {
        const { id, autoOk, status } = await currentTask(selected);
        if (autoOk && status !== 'done') await setAutoOk(personAt(selected.project), id, false);
      }
    }),
    userCommand(services, 'releaseTask', async (row: unknown, all: unknown) => {
      for (const selected of selectedRows(row, all))
        await releaseTask(personAt(selected.project), (await currentTask(selected)).id);
    }),
    userCommand(services, 'renameTask', (row: unknown) => rename(requireRow(row))),
    userCommand(services, 'dropTask', (row: unknown, all: unknown) => drop(selectedRows(row, all))),
    userCommand(services, 'answerTask', async (row: unknown) => {
      const { project, question } = row instanceof QuestionRow ? row : requireRow(row);
      await services.panel.reveal(
        question && { project: homeProject(projects, project, question.id), id: question.id },
      );
    }),
    userCommand(services, 'openTaskChanges', async (row: unknown) => {
      const { project, signOff } = row instanceof QuestionRow ? row : requireRow(row);
      if (signOff) await openChanges(homeProject(projects, project, signOff.id), signOff);
    }),
    userCommand(services, 'openTaskFile', (row: unknown) => openFile(requireRow(row))),
  ];
}
