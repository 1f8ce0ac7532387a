import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { invalid } from '../util/errors';
import { projectRootOf } from './caller';

function requireTerminal(): void {
  if (!isatty(0))
    throw invalid(
      'stdin is not a terminal, and only a terminal counts as a person. Run "decision-panel answer" yourself, ' +
        'over SSH with "ssh -t". A script can use "list --open" and "resolve".',
    );
  if (!isatty(1)) throw invalid('stdout is not a terminal, so the questions cannot be shown. Do not redirect it.');
  if (process.env.TERM === 'dumb')
    throw invalid(
      'TERM is "dumb", so this terminal cannot draw the questions. Use "list --open", "show" and "resolve".',
    );
}

export function addAnswerCommand(program: Command): void {
  program
    .command('answer')
    .description('walk through the open questions at this terminal, and wait for new ones')
    .action(async (_flags: object, command: Command) => {
      const root = projectRootOf(command);
      requireTerminal();
      const { runAnswer } = await import('./answer/answering');
      await runAnswer(root);
    });
}
