import type { Command } from 'commander';
import type { SearchHit } from '../core/api';
import { runOperation } from '../operations/run';
import { searchDecisions } from '../operations/searchDecisions';
import { historyOf } from '../review/histories';
import { recordsOf } from '../review/records/records';
import { withSearchCache } from '../review/searchCache';
import { sparseGap } from '../review/sparseGap';
import { invalid } from '../util/errors';
import { oneLine } from '../util/text';
import { callerOf } from './caller';
import { print, printJson, warn, warnOf } from './terminal';

interface SearchFlags {
  json?: boolean;
  file?: string;
  limit?: string;
}

function describeHit(hit: SearchHit): string {
  const { id, title, answer, rationale, resolved_at, superseded_by, branch, standing, retired, source, status } = hit;
  const marks = [
    standing && 'rule',
    retired && 'retired rule',
    source && (superseded_by ? 'ADR' : `ADR, ${status}`),
    superseded_by && `${source ? 'superseded' : 'replaced'} by ${superseded_by}`,
    branch && `on ${branch}`,
  ].map((mark) => mark && `(${oneLine(mark)})`);
  return [
    [oneLine(id), resolved_at?.slice(0, 10), ...marks].filter(Boolean).join('  '),
    `  ${oneLine(title)}`,
    ...(answer ? [`  → ${oneLine(answer)}`] : []),
    ...(rationale ? [`    ${oneLine(rationale, 200)}`] : []),
  ].join('\n');
}

async function printSearch(words: string[], { json, file, limit }: SearchFlags, command: Command): Promise<void> {
  if (words.length === 0 && file === undefined) throw invalid('Give some words to search for, or --file.');
  const caller = callerOf(command);
  const { results, total, store } = await withSearchCache(caller.store, async (store) => ({
    ...(await runOperation(searchDecisions, { query: words.join(' '), file, limit }, { ...caller, store })),
    store,
  }));
  if (json) printJson({ results, total });
  else print(results.map(describeHit).join('\n\n') || 'No decision matches.');
  if (!json && total > results.length)
    print(`\n${total - results.length} more. Narrow the search${results.length < 100 ? ', or raise --limit' : ''}.`);
  warnOf(historyOf(store).problems);
  for (const problem of recordsOf(store).problems) warn(oneLine(problem));
  const gap = await sparseGap(store.root, store.layout().mayRepair());
  if (gap) warn(gap);
}

export function addSearchCommand(program: Command): void {
  program
    .command('search')
    .description('find answered decisions and decision records, best match first')
    .argument('[words...]')
    .option('--file <path>', "only decisions that name this file or folder, relative to the project's root")
    .option('--limit <count>', 'the most results to print (default: 10, at most 100)')
    .option('--json', 'print JSON')
    .action(printSearch);
}
