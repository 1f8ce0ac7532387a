import type { Command } from 'commander';
import type { Packet, Problem } from '../core/packet';
import { scanOpen } from '../store/packets';
import { allProblems } from '../store/problems';
import { plural, quote } from '../util/text';
import { callerOf } from './caller';
import { print, warn, warnOf } from './terminal';

function stillOpen({ file, title }: Packet): Problem {
  return { file, cause: `is still open: ${quote(title)}` };
}

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('fail if a packet or a task is unreadable or contradictory')
    .option('--no-pending', 'also fail while a question is open')
    .action(async ({ pending }: { pending: boolean }, command: Command) => {
      const problems = await callerOf(command).store.read((files) => [
        ...allProblems(files),
        ...(pending ? [] : scanOpen(files).packets.map(stillOpen)),
      ]);
      if (problems.length === 0) return print('No problems found.');
      warnOf(problems);
      warn(`${plural(problems.length, 'problem')} found.`);
      process.exitCode = 1;
    });
}
