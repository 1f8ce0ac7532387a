// What a person does to tasks in the tree.
import * as vscode from 'vscode';
import { DecisionError } from '../../core/errors';
import { sameTask } from '../../core/ids';
import { isClosedTask, type TaskState } from '../../core/task';
import { effectsOfDropping } from '../../core/taskProgress';
import { dropTask, renameTask, setAutoOk } from '../../operations/actions/tasks';
import { addNewTask } from '../../operations/addTask';
import { Layout } from '../../store/layout';
import { readTaskOverview } from '../../store/tasks/overview';
import { findTask } from '../../store/tasks/state';
import { invalid } from '../../util/errors';
import { oneLine, plural, quote } from '../../util/text';
import { personAt, plainLabel, requireTrust } from '../commands';
import type { Projects } from '../projects';
import type { TaskRow } from './taskRows';

function nameOf([first, ...others]: [TaskRow, ...TaskRow[]]): string {
  return others.length === 0 ? plainLabel(quote(first.task.title)) : plural(others.length + 1, 'task');
}

/** A row can be older than a dialog that was left open. */
export async function currentTask({ project, task }: TaskRow): Promise<TaskState> {
  const current = await project.store.read((files) => findTask(files, task.id));
  if (current) return current;
  throw new DecisionError('not_found', `The task ${quote(task.title)} has been dropped.`);
}

/** False if the user cancels. */
export async function addTask(projects: Projects): Promise<boolean> {
  requireTrust();
  const project = await projects.pick('Add the task to which folder?');
  if (!project) return false;
  const title = await vscode.window.showInputBox({
    title: 'Add Task',
    prompt: 'An agent that calls next_task will take it.',
    placeHolder: 'What is to be done?',
    ignoreFocusOut: true,
  });
  if (!title?.trim()) return false;
  await addNewTask({ title }, personAt(project));
  return true;
}

/** The dialog is the proof of a person: a command can be aimed at a real row, but none can press its button. */
export async function markAutoOk(selected: TaskRow[]): Promise<void> {
  requireTrust();
  const [first, ...others] = selected.filter(({ task }) => !task.autoOk && !isClosedTask(task));
  if (!first) return;
  const confirmed = await vscode.window.showWarningMessage(
    `Mark ${nameOf([first, ...others])} auto-OK?`,
    { modal: true, detail: 'An auto-OK task is done as soon as its agent says so. You are not asked to sign it off.' },
    'Mark Auto-OK',
  );
  if (!confirmed) return;
  for (const row of [first, ...others]) await setAutoOk(personAt(row.project), (await currentTask(row)).id, true);
}

export async function rename(row: TaskRow): Promise<void> {
  const person = personAt(row.project);
  const value = oneLine(row.task.title);
  const title = await vscode.window.showInputBox({
    title: 'Rename Task',
    value,
    ignoreFocusOut: true,
    validateInput: (typed) => (typed.trim() === '' ? 'A task needs a title.' : undefined),
  });
  if (title !== undefined && title !== value) await renameTask(person, (await currentTask(row)).id, title);
}

async function effectsOf(rows: TaskRow[]): Promise<string[]> {
  const effects: string[] = [];
  for (const project of new Set(rows.map((row) => row.project))) {
    const { tasks } = await readTaskOverview(project.store);
    const dropped = tasks.filter(({ id }) => rows.some((row) => row.project === project && sameTask(row.task.id, id)));
    effects.push(...effectsOfDropping(dropped, tasks, project.store.clock()));
  }
  return effects;
}

export async function drop(rows: TaskRow[]): Promise<void> {
  requireTrust();
  const [first, ...others] = rows;
  if (!first) return;
  const detail = [...(await effectsOf(rows)), 'This cannot be undone. Answers stay on record.']
    .map((line) => plainLabel(line, 1000))
    .join('\n\n');
  const message = `Drop ${nameOf([first, ...others])}?`;
  if (!(await vscode.window.showWarningMessage(message, { modal: true, detail }, 'Drop'))) return;
  for (const row of rows) await dropTask(personAt(row.project), (await currentTask(row)).id);
}

export async function openFile(row: TaskRow): Promise<void> {
  const { holder, file, title } = await currentTask(row);
  if (holder === undefined) throw invalid(`Git has removed the file of ${quote(title)}. The task goes on without it.`);
  await vscode.window.showTextDocument(vscode.Uri.file(new Layout(holder).path(file)));
}
