import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { writeRecords } from '../review/adrExport';
import { exportable } from '../review/exportable';
import { decidedOf } from '../review/histories';
import { sectionAsMarkdown } from '../review/pullRequest';
import { DECISIONS } from '../store/layout';
import { invalid } from '../util/errors';
import { projectPath } from '../util/paths';
import { quote } from '../util/text';
import { callerOf } from './caller';
import { checkPlace, writing } from './outPlace';
import { print, warn, warnOf } from './terminal';

const ADR_FOLDER = 'docs/decisions';

interface ExportFlags {
  format: 'markdown' | 'adr';
  since?: string;
  out?: string;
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
  if (out !== undefined) checkPlace(out, format === 'adr' ? 'folder' : 'file');
  // The branch's own decisions, each marked if it has been changed anywhere.
  const decided = await decidedOf(store).refresh();
  const found = await exportable(decided, since);
  warnOf(found.leftOut);
  if (format === 'adr') {
    const folder = out ?? defaultAdrFolder(store.root);
    const paths = writing(folder, () => writeRecords(decided, found.packets, folder, found.all));
    if (paths.length > 0) print(paths.join('\n'));
    else warn(`There are no ${found.leftOut.length > 0 ? 'readable ' : ''}decisions to export.`);
  } else if (out === undefined) {
    print(sectionAsMarkdown(found).trimEnd());
  } else {
    writing(out, () => {
      mkdirSync(dirname(out), { recursive: true });
      writeFileSync(out, sectionAsMarkdown(found));
    });
  }
}

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('write answered decisions as a section for a pull request, or as decision records')
    .addOption(new Option('--format <format>', 'what to write').choices(['markdown', 'adr']).default('markdown'))
    .option(
      '--since <git-ref>',
      'only the decisions added or changed since this branch, tag or commit, and the earlier rules for the files changed since',
    )
    .option('--out <path>', `a file for markdown (default: stdout), a folder for adr (default: ${ADR_FOLDER})`)
    .action(exportDecisions);
}
