// The launcher in the home folder, and the copy of the command line that it runs. An extension's folder is named after
// its version and deleted on update, and npx's is a cache, so no configuration file may point into either.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestOf } from '../../util/digest';
import { namesIn, retryIfBusy } from '../../util/fs';
import { ownedName } from '../../util/processes';
import { VERSION } from '../../util/version';
import { replaceFile } from './hostFiles';
import { quoteForSh } from './launch';
import { launcherPath, ownFolder, type Machine } from './machine';
import { SKILLS } from './parts';
import { flatpakOf, lastingRuntime } from './runtime';

/** A server that is still running may yet load a bundle of the copy that it started from. */
const COPIES_KEPT = 3;
const COPY_NAME = /^\d+\.\d+\.\d+.*_[0-9a-f]{12}$/;

function copiesFolder(machine: Machine): string {
  return join(ownFolder(machine), 'versions');
}

/** The command line's files, by their path in the package. */
function commandLineFiles(packageRoot: string): Map<string, string> {
  const files = new Map([['package.json', '{ "type": "commonjs" }\n']]);
  const add = (file: string): void => {
    if (files.has(file)) return;
    const text = readFileSync(join(packageRoot, file), 'utf8');
    files.set(file, text);
    for (const [, bundle] of text.matchAll(/require\("\.\/(\w+\.js)"\)/g)) add(`dist/${bundle}`);
  };
  add('dist/cli.js');
  for (const name of namesIn(join(packageRoot, SKILLS)).sort())
    if (!name.startsWith('.')) add(`${SKILLS}/${name}/SKILL.md`);
  return files;
}

function compareVersions(a: string, b: string): number {
  const release = (name: string): string => /^[\d.]+/.exec(name)?.[0] ?? '';
  return release(a).localeCompare(release(b), 'en', { numeric: true });
}

function shellScript(machine: Machine, cli: string): string {
  const { runtime } = machine;
  const flatpak = flatpakOf(machine);
  const inSandbox = (id: string): string =>
    `command -v "$runtime" >/dev/null || exec flatpak run --env=ELECTRON_RUN_AS_NODE=1 --command=${[runtime, id, cli].map(quoteForSh).join(' ')} "$@"`;
  return [
    '#!/bin/sh',
    '# Written by Decision Panel, which keeps it up to date. Agents start the command line through it.',
    `runtime=${quoteForSh(runtime)}`,
    '[ -x "$runtime" ] || runtime=node',
    ...(flatpak === undefined ? [] : [inSandbox(flatpak)]),
    `ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${quoteForSh(cli)} "$@"`,
    '',
  ].join('\n');
}

function batchFile({ runtime, home }: Machine, copy: string): string {
  // cmd reads the file in the console's code page, so the user's name is better kept out of it.
  const inHome = runtime.toLowerCase().startsWith(`${home.toLowerCase()}\\`);
  const path = (inHome ? '%USERPROFILE%' : '') + runtime.slice(inHome ? home.length : 0).replaceAll('%', '%%');
  return [
    '@echo off',
    'rem Written by Decision Panel, which keeps it up to date. Agents start the command line through it.',
    'setlocal',
    ...(/[^ -~]/.test(path) ? ['chcp 65001 <nul >nul'] : []),
    'set ELECTRON_RUN_AS_NODE=1',
    `set "runtime=${path}"`,
    'if not exist "%runtime%" set runtime=node',
    // One line, because cmd would read the next from a file that an update may have replaced.
    `"%runtime%" "%~dp0..\\versions\\${copy}\\dist\\cli.js" %* & call exit /b %%errorlevel%%`,
    '',
  ].join('\r\n');
}

export function launcherText(machine: Machine, copy: string): string {
  if (machine.windows) return batchFile(machine, copy);
  return shellScript(machine, join(copiesFolder(machine), copy, 'dist', 'cli.js'));
}

export class Launcher {
  readonly path: string;
  private readonly folder: string;
  private readonly files: Map<string, string>;
  private readonly copy: string;
  private readonly text: string;

  constructor(machine: Machine) {
    this.path = launcherPath(machine);
    this.folder = copiesFolder(machine);
    this.files = commandLineFiles(machine.packageRoot);
    const own = `${VERSION}_${digestOf([...this.files.values()].join('')).slice(0, 12)}`;
    // An editor with an older extension must not undo another's update.
    const newest = this.copies().sort(compareVersions).at(-1);
    this.copy = newest !== undefined && compareVersions(newest, own) > 0 ? newest : own;
    this.text = launcherText({ ...machine, runtime: lastingRuntime(machine) }, this.copy);
  }

  get isCurrent(): boolean {
    return this.hasCopy && existsSync(this.path) && readFileSync(this.path, 'utf8') === this.text;
  }

  async install(): Promise<void> {
    if (!this.hasCopy) await this.makeCopy();
    await replaceFile(this.path, this.text, 0o755);
    const madeAt = (name: string): number => statSync(join(this.folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const others = this.copies()
      .filter((name) => name !== this.copy)
      .sort((a, b) => madeAt(b) - madeAt(a));
    for (const name of others.slice(COPIES_KEPT - 1)) rmSync(join(this.folder, name), { recursive: true, force: true });
  }

  private get hasCopy(): boolean {
    return existsSync(join(this.folder, this.copy));
  }

  private copies(): string[] {
    return namesIn(this.folder).filter((name) => COPY_NAME.test(name));
  }

  private async makeCopy(): Promise<void> {
    const staged = join(this.folder, `.${ownedName()}`);
    try {
      for (const [file, text] of this.files) {
        mkdirSync(dirname(join(staged, file)), { recursive: true });
        writeFileSync(join(staged, file), text);
      }
      await retryIfBusy(() => renameSync(staged, join(this.folder, this.copy)));
    } catch (error) {
      // Another window may have made the same copy meanwhile.
      if (!this.hasCopy) throw error;
    } finally {
      rmSync(staged, { recursive: true, force: true });
    }
  }
}
