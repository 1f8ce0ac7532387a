// Commands print through here, so that no text can drive the terminal. `answer` draws its own screen.
import type { Problem } from '../core/packet';
import { describeProblem } from '../store/packets';
import { describeProblemAt, type ProblemAt } from '../store/reach';
import { formatJson } from '../util/json';
import { oneLine, stripControls } from '../util/text';

export function print(text: string): void {
  process.stdout.write(`${stripControls(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${stripControls(text)}\n`);
}

export function warnOf(problems: Problem[]): void {
  for (const problem of problems) warn(oneLine(describeProblem(problem)));
}

export function warnOfAny(problems: ProblemAt[], ownRoot: string): void {
  for (const problem of problems) warn(oneLine(describeProblemAt(problem, ownRoot)));
}

export function printJson(value: unknown): void {
  // JSON leaves these controls unescaped.
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(formatJson(value).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escape));
}

/** Asks on stderr, so that stdout holds only a command's result. */
export async function userAgrees(question: string, byDefault: boolean): Promise<boolean> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`\n${question} ${byDefault ? '[Y/n]' : '[y/N]'} `).catch(() => 'no');
  terminal.close();
  return answer.trim() === '' ? byDefault : /^y(es)?$/i.test(answer.trim());
}
