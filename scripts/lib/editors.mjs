// Finds or installs the editor and the browser that the demo, the tests and the benchmark run.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ROOT, run, which } from './project.mjs';

export const NEWEST = '1.114';
export const OLDEST = '1.99';

/** conda-forge's code-server release for each version of VS Code. */
const CODE_SERVER = { [NEWEST]: '4.114.0', [OLDEST]: '4.99.4' };
export const DESKTOP = { [NEWEST]: '1.114.0', [OLDEST]: '1.99.3' };

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'decision-panel');

/** The code-server executable for a version of VS Code, installed on first use. Undefined if there is no way to get one. */
export function codeServer(version = NEWEST) {
  const prefix = join(CACHE, `code-server-${CODE_SERVER[version]}`);
  const done = join(prefix, '.complete');
  if (!existsSync(done) && which('micromamba') && process.platform !== 'win32') {
    rmSync(prefix, { recursive: true, force: true });
    run('micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      `code-server=${CODE_SERVER[version]}`,
    ]);
    writeFileSync(done, '');
  }
  if (existsSync(done)) return join(prefix, 'bin', 'code-server');
  return version === NEWEST ? which('code-server') : undefined;
}

function installedChromium() {
  return process.env.CHROMIUM_PATH ?? ['chromium', 'chromium-browser', 'google-chrome'].map(which).find(Boolean);
}

/** The browser for code-server, installed on first use. Undefined means Playwright's own build. */
export function chromium() {
  if (installedChromium()) return installedChromium();
  if (process.getuid?.() === 0 && which('apt-get')) {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', 'chromium', 'fonts-dejavu-core'], {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  } else {
    run(process.execPath, [join(ROOT, 'node_modules/@playwright/test/cli.js'), 'install', 'chromium']);
  }
  return installedChromium();
}
