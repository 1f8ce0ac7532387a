// Finds or installs the editor and the browser that the demo, the tests and the benchmark run.
import { join } from 'node:path';
import { CACHE, canInstallFromDebian, fromCondaForge, fromDebian, isInstalled } from './installs.mjs';
import { ROOT, run, which } from './project.mjs';

export const NEWEST = '1.114';
export const OLDEST = '1.99';

/** conda-forge's code-server release for each version of VS Code. */
const CODE_SERVER = { [NEWEST]: '4.114.0', [OLDEST]: '4.99.4' };
export const DESKTOP = { [NEWEST]: '1.114.0', [OLDEST]: '1.99.3' };

/** The code-server executable for a version of VS Code, installed on first use. Undefined if there is no way to get one. */
export function codeServer(version = NEWEST) {
  const name = `code-server-${CODE_SERVER[version]}`;
  if (which('micromamba') && process.platform !== 'win32') fromCondaForge(name, `code-server=${CODE_SERVER[version]}`);
  if (isInstalled(join(CACHE, name))) return join(CACHE, name, 'bin', 'code-server');
  return version === NEWEST ? which('code-server') : undefined;
}

function installedChromium() {
  return process.env.CHROMIUM_PATH ?? ['chromium', 'chromium-browser', 'google-chrome'].map(which).find(Boolean);
}

/** The browser for code-server, installed on first use. Undefined means Playwright's own build. */
export function chromium() {
  if (installedChromium()) return installedChromium();
  if (canInstallFromDebian()) fromDebian('chromium', 'fonts-dejavu-core');
  else run(process.execPath, [join(ROOT, 'node_modules/@playwright/test/cli.js'), 'install', 'chromium']);
  return installedChromium();
}
