// A plan in words, for the terminal and for the editor.
import { diffArrays } from 'diff';
import type { Host } from '../hosts/host';
import type { FileChange, LeftAlone, Plan } from './plan';

const CONTEXT_LINES = 2;
const LONGEST_LINE = 4000;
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

/** What setup adds to a line comes at its end. */
function shortened(line: string): string {
  return line.length > LONGEST_LINE + 80 ? `${line.slice(0, 80)} … ${line.slice(-LONGEST_LINE)}` : line;
}

function diffOf({ file, before, after }: FileChange, _index: number, all: FileChange[]): string {
  const first = all.find((other) => other.before === before && other.after === after);
  if (first && first.file !== file) return `=== ${file}\n The same as ${first.file}.`;
  const lines = signedLines(linesOf(before), linesOf(after));
  const isShown = (index: number): boolean =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some((line) => !line.startsWith(' '));
  const shown = lines.flatMap((line, index) => {
    if (isShown(index)) return shortened(line);
    return index === 0 || isShown(index - 1) ? ' …' : [];
  });
  return [`=== ${file}`, ...shown].join('\n');
}

function planSummary({ hosts, remove, update, scope, changes, launcher }: Plan): string {
  const rows = changes.map(({ file, kinds, before, after }) => {
    const verb = before === undefined ? 'create' : after === undefined ? 'delete' : 'change';
    return `  ${verb}  ${file} (${kinds.join(', ')})`;
  });
  if (launcher) rows.push(`  write   ${scope.nameOf(launcher.path)} (launcher, with a copy of the command line)`);
  const verb = remove ? 'Disconnect' : update ? 'Update' : 'Connect';
  return [`${verb} ${namesOf(hosts)}${scope.level === 'user' ? ', for all your projects' : ''}:`, ...rows].join('\n');
}

export function localWarning({ local }: Plan): string | undefined {
  if (local.length === 0) return undefined;
  return `Do not commit these, which are specific to this machine:\n  ${local.join(',\n  ')}\nSetup for all projects touches none of them.`;
}

function permissionNote({ hosts, allowTools, remove }: Plan): string | undefined {
  const others = allowTools && !remove ? hosts.filter(({ permission }) => !permission) : [];
  if (others.length === 0) return undefined;
  return `Setup cannot allow the tools in ${namesOf(others)}. Allow them there, when you are first asked.`;
}

export function previewOf(plan: Plan): string {
  // A skill that is rewritten may lose the user's edits.
  const diffs = plan.changes
    .filter(({ kinds, before, after }) => !kinds.includes('skill') || (before && after))
    .map(diffOf);
  const leftAlone = plan.leftAlone.map(describeLeftAlone).join('\n');
  return [planSummary(plan), leftAlone, localWarning(plan), permissionNote(plan), ...diffs]
    .filter(Boolean)
    .join('\n\n');
}

/** What became of a plan, once it is applied. */
export function describeWritten({ changes, launcher, scope }: Plan, failed: LeftAlone[]): string {
  const done = [...(launcher ? [{ file: scope.nameOf(launcher.path), after: '' }] : []), ...changes].filter(
    ({ file }) => !failed.some((problem) => problem.file === file),
  );
  const list = (verb: string, files: { file: string }[]): string[] =>
    files.length === 0 ? [] : [`${verb}:\n  ${files.map(({ file }) => file).join(',\n  ')}`];
  const written = done.filter(({ after }) => after !== undefined);
  const deleted = done.filter(({ after }) => after === undefined);
  return [...list('Wrote', written), ...list('Deleted', deleted)].join('\n') || 'No file was written.';
}

export function nextSteps({ hosts, remove, scope }: Plan): string[] {
  return remove ? [] : hosts.map(({ name, firstRun }) => `${name}: ${firstRun[scope.level]}`);
}
