// Installs Wine and Windows' own Node, and runs scripts on them.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { forwardingDll } from './forwardingDll.mjs';
import { CACHE, canInstallFromDebian, fromCondaForge, fromDebian, fromNpm, installedOnce } from './installs.mjs';
import { ROOT, run, which } from './project.mjs';

const NODE = '20.20.0';
const PREFIX = join(CACHE, 'wine');
/** What Vitest and the tests load that is built for each system. */
const NATIVE_PACKAGES = ['@esbuild/win32-x64', '@rolldown/binding-win32-x64-msvc'];

const WINE = {
  WINEPREFIX: PREFIX,
  WINEDEBUG: '-all',
  // Or Wine would offer to download Mono and Gecko, and add entries to the user's menus.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  // File names are read in this encoding.
  LC_ALL: 'C.UTF-8',
};

/** Wine shows the whole file system as this drive. */
function onWindows(path) {
  return `Z:${path.replaceAll('/', '\\')}`;
}

/** What the user has to install first, if anything. */
export function missingForWine() {
  if (process.platform !== 'linux' || process.arch !== 'x64')
    return 'This needs Linux on x64. On Windows itself, run npm run test:quick.';
  if (!which('wine') && !canInstallFromDebian())
    return 'Wine is not installed. On Debian or Ubuntu: sudo apt-get install --no-install-recommends wine wine64';
  if (!which('micromamba')) return "micromamba is not on the PATH. It installs Windows' Node from conda-forge.";
}

function makePrefix() {
  run('wine', ['winecfg', '-v', 'win10'], { env: { ...process.env, ...WINE, DISPLAY: '' }, stdio: 'ignore' });
  // Programs in Rust and Go take their random numbers from this library, which Wine 8.0 lacks. Node does not use it.
  const library = 'bcryptprimitives.dll';
  const path = join(PREFIX, 'drive_c/windows/system32', library);
  if (!existsSync(path)) writeFileSync(path, forwardingDll(library, 'ProcessPrng', 'advapi32.SystemFunction036'));
}

/** The folder with Windows' builds, at the lockfile's versions. The project's own node_modules stays as it is. */
function nativePackages() {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  const versions = NATIVE_PACKAGES.map((name) => packages[`node_modules/${name}`].version);
  const wanted = NATIVE_PACKAGES.map((name, index) => `${name}@${versions[index]}`);
  // Without --force, npm refuses a package for another system.
  return fromNpm(`win32-packages-${versions.join('-')}`, '--force', '--loglevel=error', ...wanted);
}

/** With random addresses, Debian's Wine fails to start one process in some thousands. A container may forbid fixed ones. */
function wineCommand() {
  const fixed = '--addr-no-randomize';
  return spawnSync('setarch', [fixed, 'true']).status === 0 ? ['setarch', fixed, 'wine'] : ['wine'];
}

/** Prints what is added to a file, until the function that it returns is called. */
function follow(file) {
  const descriptor = openSync(file, 'r');
  const print = () => {
    const chunk = Buffer.alloc(64 * 1024);
    const size = readSync(descriptor, chunk);
    if (size > 0) process.stdout.write(chunk.subarray(0, size));
    if (size === chunk.length) print();
  };
  const timer = setInterval(print, 200);
  return () => {
    clearInterval(timer);
    print();
    closeSync(descriptor);
  };
}

/** Installs what is missing. Returns the function that runs Windows' Node in the project, and gives its exit status. */
export function windowsNode() {
  if (!which('wine')) fromDebian('--no-install-recommends', 'wine', 'wine64');
  const node = fromCondaForge(`win64-nodejs-${NODE}`, '--platform', 'win-64', `nodejs=${NODE}`);
  installedOnce(PREFIX, makePrefix);
  // Wine passes on every variable, and those of this system would mislead a program that believes it is on Windows.
  const env = { ...WINE, PATH: process.env.PATH, WINEPATH: onWindows(node), NODE_PATH: onWindows(nativePackages()) };
  return async (args) => {
    // Under Wine, Node cannot write to a pipe of this system.
    const log = join(PREFIX, `output-${process.pid}.log`);
    const output = openSync(log, 'w');
    const stopFollowing = follow(log);
    const options = { cwd: ROOT, env: { ...env, NO_COLOR: '1' }, stdio: ['ignore', output, output] };
    const [program, ...first] = wineCommand();
    const [status] = await once(spawn(program, [...first, join(node, 'node.exe'), ...args], options), 'exit');
    stopFollowing();
    closeSync(output);
    rmSync(log);
    return status;
  };
}
