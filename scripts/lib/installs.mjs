// Installs the programs that tests need, once for each machine.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { run, which } from './project.mjs';

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'decision-panel');

export function isInstalled(folder) {
  return existsSync(join(folder, '.complete'));
}

/** An install that was cut short starts again. */
export function installedOnce(folder, install) {
  if (isInstalled(folder)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(dirname(folder), { recursive: true });
  install(folder);
  writeFileSync(join(folder, '.complete'), '');
  return folder;
}

/** Returns the folder of that name in the cache. */
export function fromCondaForge(name, ...wanted) {
  return installedOnce(join(CACHE, name), (prefix) =>
    run('micromamba', ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...wanted]),
  );
}

/** Returns the `node_modules` in the cache's folder of that name. */
export function fromNpm(name, ...wanted) {
  const folder = installedOnce(join(CACHE, name), (prefix) =>
    run('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', ...wanted]),
  );
  return join(folder, 'node_modules');
}

export function canInstallFromDebian() {
  return process.getuid?.() === 0 && which('apt-get') !== undefined;
}

export function fromDebian(...wanted) {
  run('apt-get', ['update', '-qq']);
  run('apt-get', ['install', '-y', '-qq', ...wanted], { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}
