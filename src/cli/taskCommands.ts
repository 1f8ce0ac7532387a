import type { Command } from 'commander';
import { DecisionError } from '../core/errors';
import { requireTaskId } from '../core/ids';
import { publicTask } from '../core/publicTask';
import type { TaskState } from '../core/task';
import { effectsOfDropping, progressOf, quotedTitles, type Progress } from '../core/taskProgress';
import { dropTask, renameTask } from '../operations/actions/tasks';
import { addNewTask, type NewTask } from '../operations/addTask';
import { humanOnly } from '../operations/closing';
import { isPerson, type Caller } from '../operations/operation';
import { readTaskOverview } from '../store/tasks/overview';
import { findTask } from '../store/tasks/state';
import { invalid } from '../util/errors';
import { compact } from '../util/json';
import { oneLine, quote } from '../util/text';
import { callerOf } from './caller';
import { gather } from './flags';
import { print, printJson, userAgrees, warnOfAny } from './terminal';

function lineOf({ status, id, title, autoOk }: TaskState, progress: Progress, idWidth: number): string {
  const { stage, asker, branch, waitsFor } = progress;
  const who = [asker && `by ${asker}`, branch && `on ${branch}`].filter(Boolean).join(' ');
  const isAsking = stage === 'needs_input' || stage === 'awaiting_approval';
  const notes = [
    autoOk && 'auto-OK',
    stage === 'in_progress' && `claimed ${who}`,
    stage === 'answered' && 'answered',
    (isAsking || stage === 'answered') && who && `asked ${who}`,
    waitsFor.length > 0 && `waits for ${quotedTitles(waitsFor)}`,
  ].flatMap((note) => (note ? `[${oneLine(note)}]` : []));
  return [`${status.padEnd(17)} ${id.padEnd(idWidth)}`, oneLine(title), ...notes].join('  ');
}

function rowOf(task: TaskState, { stage }: Progress): object {
  const { claim, waitsFor } = task;
  return compact({
    ...publicTask(task),
    claim: stage === 'in_progress' && claim ? { ...claim, until: new Date(claim.until).toISOString() } : undefined,
    answered: stage === 'answered' || undefined,
    waitsFor: waitsFor?.length ? waitsFor : undefined,
  });
}

async function list({ json }: { json?: boolean }, command: Command): Promise<void> {
  const { store } = callerOf(command);
  const { tasks, problems } = await readTaskOverview(store);
  const progress = (task: TaskState): Progress => progressOf(task, tasks, store.clock());
  const idWidth = tasks.reduce((widest, { id }) => Math.max(widest, id.length), 0);
  if (json) printJson(tasks.map((task) => rowOf(task, progress(task))));
  else print(tasks.map((task) => lineOf(task, progress(task), idWidth)).join('\n') || 'No tasks.');
  warnOfAny(problems, store.root);
}

async function taskNamed({ store }: Caller, named: string): Promise<TaskState> {
  const task = await store.read((files) => findTask(files, requireTaskId(named, 'id')));
  if (task) return task;
  throw new DecisionError('not_found', `No task has the id ${quote(named)}. "decision-panel task list" shows the ids.`);
}

async function rename(named: string, words: string[], _flags: object, command: Command): Promise<void> {
  const caller = callerOf(command);
  const { id } = await taskNamed(caller, named);
  await renameTask(caller, id, words.join(' '));
  printJson({ task: publicTask(await taskNamed(caller, id)) });
}

async function drop(named: string, _flags: object, command: Command): Promise<void> {
  const caller = callerOf(command);
  if (!isPerson(caller.via)) throw humanOnly('drop a task');
  const task = await taskNamed(caller, named);
  const { tasks } = await readTaskOverview(caller.store);
  const effects = effectsOfDropping([task], tasks, caller.store.clock());
  const question = [...effects, `Drop ${quote(task.title)}?`].map((line) => oneLine(line));
  if (effects.length > 0 && !(await userAgrees(question.join('\n'), false))) throw invalid('Nothing was dropped.');
  await dropTask(caller, task.id);
  print(`Dropped ${oneLine(quote(task.title))}.`);
}

export function addTaskCommands(program: Command): void {
  const task = program.command('task').description('manage the queue of tasks for unattended agents');

  task
    .command('add')
    .description('add a task')
    .argument('<title...>')
    .option('--id <id>', 'its id (default: a new one)')
    .option('--description <text>', 'details for whoever takes it')
    .option('--depends-on <id>', 'a task that must be done first; can be repeated', gather)
    .option('--auto-ok', 'count it as done without a sign-off; needs a terminal')
    .action(async (words: string[], flags: Omit<NewTask, 'title'>, command: Command) => {
      printJson({ task: await addNewTask({ ...flags, title: words.join(' ') }, callerOf(command)) });
    });

  task.command('list').description('list tasks, oldest first').option('--json', 'print JSON').action(list);

  task.command('rename').description("change a task's title").argument('<id>').argument('<title...>').action(rename);

  task
    .command('drop')
    .description('take a task out of the queue, and close its open questions; needs a terminal')
    .argument('<id>')
    .action(drop);
}
