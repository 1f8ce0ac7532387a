import type { Command } from 'commander';
import { toFailure } from '../core/errors';
import { CATALOGUE } from '../operations/catalogue';
import type { Operation } from '../operations/operation';
import { findOperation, runOperation } from '../operations/run';
import { invalid } from '../util/errors';
import { callerOf } from './caller';
import { readStdin } from './stdin';
import { printJson, warn } from './terminal';

function secondsOf(wait: string | undefined): number | undefined {
  if (wait !== undefined && !/^\d+(\.\d+)?$/.test(wait)) throw invalid('--wait takes a number of seconds, 0 or more.');
  return wait === undefined ? undefined : Number(wait);
}

async function inputFor({ schema }: Operation): Promise<string> {
  if (!process.stdin.isTTY) return readStdin();
  if (!schema.required) return '';
  warn('Type the input as JSON, then press Ctrl+D on a new line.');
  return readStdin();
}

export function addCallCommand(program: Command): void {
  program
    .command('call')
    .description('run an operation, with its JSON input on stdin and its result on stdout')
    .argument('<name>', CATALOGUE.map(({ name }) => name).join(', '))
    .option(
      '--wait <seconds>',
      'how long to wait for the user; 0 returns at once (default: until they finish or pause)',
    )
    .option('--asked-by <name>', 'the name that the panel shows as the asker')
    .option('--session <id>', "any text that tells this conversation's calls from another's")
    .action(async (name: string, { wait }: { wait?: string }, command: Command) => {
      try {
        const operation = findOperation(name);
        const caller = { ...callerOf(command), waitSeconds: secondsOf(wait) };
        printJson(await runOperation(operation, await inputFor(operation), caller));
      } catch (error) {
        printJson(toFailure(error));
        throw error;
      }
    });
}
