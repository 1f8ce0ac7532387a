import type { Command } from 'commander';
import { publicTask } from '../core/publicTask';
import type { TaskState } from '../core/task';
import { addNewTask, type NewTask } from '../operations/addTask';
import { scanTasks } from '../store/tasks/state';
import { oneLine } from '../util/text';
import { callerOf } from './caller';
import { print, printJson, warnOf } from './terminal';

export function addTaskCommands(program: Command): void {
  const task = program.command('task').description('manage the queue of tasks for unattended agents');

  task
    .command('add')
    .description('add a task')
    .argument('<title...>')
    .option('--id <id>', 'its id (default: a new one)')
    .option('--description <text>', 'details for whoever takes it')
    .option('--auto-ok', 'count it as done without a sign-off; needs a terminal')
    .action(async (words: string[], flags: Omit<NewTask, 'title'>, command: Command) => {
      printJson({ task: await addNewTask({ ...flags, title: words.join(' ') }, callerOf(command)) });
    });

  task
    .command('list')
    .description('list tasks, oldest first')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }, command: Command) => {
      const { tasks, problems } = await callerOf(command).store.read(scanTasks);
      const line = ({ status, id, title, autoOk }: TaskState): string =>
        `${status.padEnd(17)} ${id}  ${oneLine(title)}${autoOk ? '  [auto-OK]' : ''}`;
      if (json) printJson(tasks.map(publicTask));
      else print(tasks.map(line).join('\n') || 'No tasks.');
      warnOf(problems);
    });
}
