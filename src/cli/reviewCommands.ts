import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type { SearchHit } from '../core/api';
import { runOperation } from '../operations/run';
import { searchDecisions } from '../operations/searchDecisions';
import { writeRecords } from '../review/adrExport';
import { addedSince } from '../review/branch';
import { decidedOf, historyOf } from '../review/histories';
import { exported, sectionAsMarkdown } from '../review/markdownExport';
import { DECISIONS } from '../store/layout';
import { invalid } from '../util/errors';
import { projectPath } from '../util/paths';
import { oneLine, quote } from '../util/text';
import { callerOf } from './caller';
import { print, printJson, warn, warnOf } from './terminal';

const ADR_FOLDER = 'docs/decisions';

interface SearchFlags {
  json?: boolean;
  file?: string;
  limit?: string;
}

interface ExportFlags {
  format: 'markdown' | 'adr';
  since?: string;
  out?: string;
}

function describeHit({ id, title, answer, rationale, resolved_at, superseded_by, branch }: SearchHit): string {
  const marks = [superseded_by && `(replaced by ${superseded_by})`, branch && `(on ${oneLine(branch)})`];
  return [
    [id, resolved_at?.slice(0, 10), ...marks].filter(Boolean).join('  '),
    `  ${oneLine(title)}`,
    `  → ${oneLine(answer)}`,
    ...(rationale ? [`    ${oneLine(rationale, 200)}`] : []),
  ].join('\n');
}

async function printSearch(words: string[], { json, file, limit }: SearchFlags, command: Command): Promise<void> {
  if (words.length === 0 && file === undefined) throw invalid('Give some words to search for, or --file.');
  const caller = callerOf(command);
  const { results } = await runOperation(searchDecisions, { query: words.join(' '), file, limit }, caller);
  if (json) printJson({ results });
  else print(results.map(describeHit).join('\n\n') || 'No decision matches.');
  warnOf(historyOf(caller.store).problems);
}

/** A cloned repository can hold a link that points anywhere, so only a path that the user names may lead through one. */
function defaultAdrFolder(root: string): string {
  for (const part of [dirname(ADR_FOLDER), ADR_FOLDER])
    if (existsSync(join(root, part)) && !projectPath(realpathSync(root), realpathSync(join(root, part))))
      throw invalid(`${part} leads out of the project. Name a folder with --out.`);
  return join(root, ADR_FOLDER);
}

async function exportDecisions({ format, since, out }: ExportFlags, command: Command): Promise<void> {
  const { store } = callerOf(command);
  if (out !== undefined && `${projectPath(store.root, resolve(out))}/`.startsWith(`${DECISIONS}/`))
    throw invalid(`--out: ${quote(out)} is in ${DECISIONS}, which holds packets only. Name another place.`);
  const selection = since === undefined ? undefined : await addedSince(store.root, since);
  // The branch's own decisions, each marked if it has been changed anywhere.
  const decided = await decidedOf(store).refresh();
  const { history } = decided;
  const packets = exported(history, selection);
  warnOf(history.problems);
  if (format === 'adr') {
    const paths = writeRecords(decided, packets, out ?? defaultAdrFolder(store.root));
    if (paths.length > 0) print(paths.join('\n'));
    else warn('There are no decisions to export.');
  } else if (out === undefined) {
    print(sectionAsMarkdown(decided, packets).trimEnd());
  } else {
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, sectionAsMarkdown(decided, packets));
  }
}

export function addReviewCommands(program: Command): void {
  program
    .command('search')
    .description('find answered decisions, best match first')
    .argument('[words...]')
    .option('--file <path>', "only decisions that name this file or folder, relative to the project's root")
    .option('--limit <count>', 'the most results to print (default: 10, at most 100)')
    .option('--json', 'print JSON')
    .action(printSearch);

  program
    .command('export')
    .description('write answered decisions as a section for a pull request, or as decision records')
    .addOption(new Option('--format <format>', 'what to write').choices(['markdown', 'adr']).default('markdown'))
    .option('--since <git-ref>', 'only the decisions added since this branch, tag or commit')
    .option('--out <path>', `a file for markdown (default: stdout), a folder for adr (default: ${ADR_FOLDER})`)
    .action(exportDecisions);
}
