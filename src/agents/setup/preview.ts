// A plan in words, for the terminal and for the editor.
import { diffArrays } from 'diff';
import type { Host } from '../hosts/host';
import type { FileChange, LeftAlone, Plan } from './plan';

const CONTEXT_LINES = 2;
/** Past this many changed lines, the file is shown as replaced. */
const MOST_EDITS = 2000;

export function namesOf(hosts: readonly Host[]): string {
  return new Intl.ListFormat('en-GB').format(hosts.map(({ name }) => name));
}

export function describeLeftAlone({ file, cause }: LeftAlone): string {
  return `${file} is left alone: it ${cause}.`;
}

function linesOf(text: string = ''): string[] {
  return text === '' ? [] : text.replace(/^\ufeff|\r?\n$/g, '').split(/\r?\n/);
}

/** Every line with its sign: a space, - or +. */
function signedLines(before: string[], after: string[]): string[] {
  const changes = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!changes) return [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  return changes.flatMap(({ value, added, removed }) =>
    value.map((line) => (added ? '+' : removed ? '-' : ' ') + line),
  );
}

function diffOf({ file, before, after }: FileChange, _index: number, all: FileChange[]): string {
  const first = all.find((other) => other.before === before && other.after === after);
  if (first && first.file !== file) return `=== ${file}\n The same as ${first.file}.`;
  const lines = signedLines(linesOf(before), linesOf(after));
  const isShown = (index: number): boolean =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some((line) => !line.startsWith(' '));
  const shown = lines.flatMap((line, index) => {
    if (isShown(index)) return line;
    return index === 0 || isShown(index - 1) ? ' …' : [];
  });
  return [`=== ${file}`, ...shown].join('\n');
}

function planSummary({ hosts, remove, changes, launcher }: Plan): string {
  const rows = changes.map(({ file, kinds, before, after }) => {
    const verb = before === undefined ? 'create' : after === undefined ? 'delete' : 'change';
    return `  ${verb}  ${file} (${kinds.join(', ')})`;
  });
  if (launcher) rows.push(`  write   ${launcher.path} (launcher, with a copy of the command line)`);
  return [`${remove ? 'Disconnect' : 'Connect'} ${namesOf(hosts)}:`, ...rows].join('\n');
}

export function localWarning({ local }: Plan): string | undefined {
  if (local.length === 0) return undefined;
  return `Do not commit these, which are specific to this machine:\n  ${local.join(',\n  ')}`;
}

export function previewOf(plan: Plan): string {
  const diffs = plan.changes.filter(({ kinds }) => !kinds.includes('skill')).map(diffOf);
  return [planSummary(plan), plan.leftAlone.map(describeLeftAlone).join('\n'), localWarning(plan), ...diffs]
    .filter(Boolean)
    .join('\n\n');
}

export function nextSteps({ hosts, remove }: Plan): string[] {
  return remove ? [] : hosts.map(({ name, firstRun }) => `${name}: ${firstRun}`);
}
