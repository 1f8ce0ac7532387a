// A plan in words, for the terminal and for the editor.
import type { Host } from '../hosts/host';
import type { FileChange, LeftAlone, Plan } from './plan';

const CONTEXT_LINES = 2;
/** Past this many comparisons, the file is shown as replaced from its first change on. */
const MOST_CELLS = 4_000_000;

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
  const width = after.length + 1;
  const fits = (before.length + 1) * width <= MOST_CELLS;
  // For each pair of positions, how many lines the two rests have in common.
  const common = new Uint32Array(fits ? (before.length + 1) * width : 0);
  const at = (i: number, j: number): number => common[i * width + j] ?? 0;
  for (let i = fits ? before.length - 1 : -1; i >= 0; i--)
    for (let j = after.length - 1; j >= 0; j--)
      common[i * width + j] = before[i] === after[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
  const lines: string[] = [];
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    if (before[i] === after[j]) {
      lines.push(` ${before[i++]}`);
      j++;
    } else if (i < before.length && (j === after.length || at(i + 1, j) >= at(i, j + 1))) {
      lines.push(`-${before[i++]}`);
    } else {
      lines.push(`+${after[j++]}`);
    }
  }
  return lines;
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
