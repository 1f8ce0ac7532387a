import { Command } from 'commander';
import { errnoOf, messageOf } from '../util/errors';
import { stripControls } from '../util/text';
import { VERSION } from '../util/version';
import { addAgentCommands } from './agentCommands';
import { addAnswerCommand } from './answerCommand';
import { addCallCommand } from './callCommand';
import { addCheckCommand } from './checkCommand';
import { addExportCommand } from './exportCommand';
import { addReadCommands } from './readCommands';
import { addSearchCommand } from './searchCommand';
import { addTaskCommands } from './taskCommands';
import { warn } from './terminal';
import { addWhyCommand } from './whyCommand';
import { addWriteCommands } from './writeCommands';

export function buildProgram(): Command {
  const program = new Command('decision-panel')
    .description('One place for coding agents to ask, and a record of every answer.')
    .version(VERSION)
    .option('--project-root <path>', 'the project (default: the nearest folder upwards with .paqad or .git)')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (message, write) => write(stripControls(message)) });
  for (const add of [
    addAnswerCommand,
    addWriteCommands,
    addReadCommands,
    addCheckCommand,
    addSearchCommand,
    addWhyCommand,
    addExportCommand,
    addTaskCommands,
    addCallCommand,
    addAgentCommands,
  ])
    add(program);
  return program;
}

export async function runProgram(argv: string[]): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error) => {
    if (errnoOf(error) !== 'EPIPE') throw error;
  });
  try {
    await buildProgram().parseAsync(argv);
  } catch (error) {
    warn(messageOf(error));
    process.exitCode = 1;
  }
}
