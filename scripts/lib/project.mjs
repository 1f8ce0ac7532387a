import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The full path of a program on PATH, if there is one. */
export function which(name) {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((path) => existsSync(path));
}

/** Windows starts a .cmd file only through a shell, which needs each word quoted. */
export function commandLine(command, args) {
  if (!command.endsWith('.cmd')) return [command, args, {}];
  return [[command, ...args].map((word) => `"${word}"`).join(' '), [], { shell: true }];
}

/** Runs a program to its end, and throws if it fails. */
export function run(command, args, options = {}) {
  const [file, words, extra] = commandLine(which(command) ?? command, args);
  const { status, error, stderr } = spawnSync(file, words, { cwd: ROOT, stdio: 'inherit', ...extra, ...options });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed. ${error?.message ?? stderr ?? ''}`);
}

/** Node's arguments for one of Playwright's projects. */
export function playwright(project, args = []) {
  return ['node_modules/@playwright/test/cli.js', 'test', `--project=${project}`, ...args];
}

export function installDependencies() {
  const stamp = join(ROOT, 'node_modules', '.installed-lock');
  const wanted = createHash('sha256')
    .update(readFileSync(join(ROOT, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
  writeFileSync(stamp, wanted);
}
