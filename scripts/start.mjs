// Opens VS Code with the extension on a scratch project, asks a real list there, and prints the answers.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCodeServer, writeUserSettings } from './lib/codeServer.mjs';
import { askDemoList, makeDemoProject } from './lib/demo.mjs';
import { codeServer } from './lib/editors.mjs';
import { commandLine, installDependencies, ROOT, run, which } from './lib/project.mjs';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.enabled': false,
};
const vsix = join(ROOT, 'decision-panel.vsix');

/** A `code` inside a remote window's terminal only talks to that window, and cannot open a profile of its own. */
function desktopCode() {
  const code = which('code');
  if (!code) return undefined;
  const [file, args, options] = commandLine(code, ['--help']);
  return spawnSync(file, args, { encoding: 'utf8', ...options }).stdout?.includes('--user-data-dir') ? code : undefined;
}

/** A profile of its own leaves the user's settings and extensions as they are. */
function openDesktop(code, folder, project) {
  const profile = ['--user-data-dir', join(folder, 'user-data'), '--extensions-dir', join(folder, 'extensions')];
  writeUserSettings(join(folder, 'user-data'), SETTINGS);
  run(code, [...profile, '--install-extension', vsix]);
  run(code, [...profile, '--new-window', '--skip-welcome', project]);
}

async function serve(executable, folder, project) {
  const password = randomBytes(12).toString('hex');
  const { url } = await startCodeServer({ executable, folder, vsixFiles: [vsix], settings: SETTINGS, password });
  console.log(`\nOpen      ${url}/?folder=${encodeURIComponent(project)}\nPassword  ${password}`);
}

installDependencies();
console.log('Building the extension…');
run(process.execPath, ['scripts/package.mjs'], { stdio: ['ignore', 'ignore', 'inherit'] });

const code = desktopCode();
const server = code ? undefined : codeServer();
if (!code && !server) {
  console.error(
    'No editor was found. Put VS Code\'s "code" command on PATH, or install code-server or micromamba, and run this again.',
  );
  process.exit(1);
}
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'dp-demo-')));
const project = makeDemoProject(join(folder, 'shop'));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
if (code) openDesktop(code, folder, project);
else await serve(server, folder, project);

console.log('\nFour questions are waiting. Click "4 decisions" in the status bar to answer them.');
await askDemoList(project);
console.log(`\nThe record is in ${join(project, '.paqad', 'decisions', 'resolved')}`);
if (server) console.log('The editor keeps running. Press Ctrl+C to stop it.');
