import { existsSync, readFileSync, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import type { Place } from '../review/blame/blame';
import { closedDay, closedOn, outcomeText } from '../review/facts';
import { decidedOf } from '../review/histories';
import { ruleMarkOf } from '../review/ruleMarks';
import { decisionsBehind, NO_REASON, noteOn, type Reason } from '../review/why';
import type { Decided } from '../store/closed/decided';
import { idOfKey } from '../store/closed/keys';
import { invalid } from '../util/errors';
import { realPathOf } from '../util/fs';
import { contains } from '../util/paths';
import { oneLine, plural, quote } from '../util/text';
import { callerOf } from './caller';
import { print, printJson, warn, warnOf } from './terminal';

/** As compilers, grep and code hosts write them. A column is passed over. */
const LINES = /^(?::|#L)(\d+)(?:[-,]L?(\d+)|:\d+)?:?$/;

function linesIn(path: string, suffix: string): Place['lines'] {
  const [, first, last = first] = LINES.exec(suffix) ?? [];
  const lines: [number, number] = [Number(first), Number(last)];
  if (!(lines[0] >= 1 && lines[1] >= lines[0]))
    throw invalid(`${quote(suffix)} names no lines. Write FILE:12 or FILE:12-20, counting from 1.`);
  if (!statSync(path).isFile()) throw invalid('Only a file has lines. Name the folder alone.');
  const text = readFileSync(path, 'latin1');
  const count = text.split('\n').length - (text.endsWith('\n') || text === '' ? 1 : 0);
  if (lines[1] > count) throw invalid(`There is no line ${last}: the file has ${plural(count, 'line')}.`);
  return lines;
}

/** A path is taken from the working folder, or else from the project's root, as search and exports print it. */
function placeOf(root: string, given: string): Place {
  const [, name = given, suffix = ''] = /^(.+?)((?::|#L)[^/\\]*)$/.exec(given) ?? [];
  const readings = [given, name].flatMap((each) =>
    [resolve(each), resolve(root, each)].map((path) => ({ path, hasLines: each !== given })),
  );
  const found = given.trim() ? readings.filter(({ path }) => existsSync(path)) : [];
  if (found.length === 0) throw invalid(`There is no file ${quote(name)}.`);
  const inside = found.find(({ path }) => contains(realPathOf(root), realPathOf(path)));
  if (!inside) throw invalid(`${quote(name)} is outside the project, ${root}.`);
  const file = relative(realPathOf(root), realPathOf(inside.path)).replaceAll(sep, '/') || '.';
  return { file, lines: inside.hasLines ? linesIn(inside.path, suffix) : undefined };
}

function replacementOf(decided: Decided, { packet }: Reason): string | undefined {
  const [next] = decided.replacementsOf(packet.id);
  return next && idOfKey(next.id);
}

function asJson(decided: Decided, reason: Reason): object {
  const { packet, link, commit } = reason;
  const mark = ruleMarkOf(decided, packet);
  return {
    id: packet.id,
    title: packet.title,
    answer: outcomeText(packet),
    rationale: packet.answer?.rationale || undefined,
    resolved_at: closedOn(packet),
    link,
    commit,
    standing: mark === 'rule' || undefined,
    retired: (mark && mark !== 'rule') || undefined,
    superseded_by: replacementOf(decided, reason),
  };
}

function asText(decided: Decided, reason: Reason): string {
  const { packet } = reason;
  const [next, rationale] = [replacementOf(decided, reason), packet.answer?.rationale];
  const head = [packet.id, closedDay(packet), oneLine(noteOn(decided, reason)), next && `(replaced by ${next})`];
  return [
    head.filter(Boolean).join('  '),
    `  ${oneLine(packet.title)}`,
    `  → ${oneLine(outcomeText(packet))}`,
    ...(rationale ? [`    ${oneLine(rationale, 200)}`] : []),
  ].join('\n');
}

async function printWhy(given: string, { json }: { json?: boolean }, command: Command): Promise<void> {
  const { store } = callerOf(command);
  const place = placeOf(resolve(store.root), given);
  const decided = await decidedOf(store).refresh();
  const { reasons, gap } = await decisionsBehind(decided.history, place, true);
  const none = `No decision was found for ${oneLine(given)}.${gap ? '' : ` ${NO_REASON}`}`;
  if (json) printJson(reasons.map((reason) => asJson(decided, reason)));
  else print(reasons.map((reason) => asText(decided, reason)).join('\n\n') || none);
  if (gap) warn(`There may be more. ${gap}`);
  warnOf(decided.history.problems);
}

export function addWhyCommand(program: Command): void {
  program
    .command('why')
    .description('list the decisions behind a line, a file or a folder, the surest first')
    .argument('<file[:line]>', 'such as src/cart.ts, src/cart.ts:12 or src/cart.ts:12-20')
    .option('--json', 'print JSON')
    .action(printWhy);
}
