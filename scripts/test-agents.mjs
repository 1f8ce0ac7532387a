// Drives the real agent hosts against a scripted model. Arguments go to Playwright.
import { spawnSync } from 'node:child_process';
import { AGENT_HOSTS, agentHost } from './lib/agentHosts.mjs';
import { chromium, codeServer } from './lib/editors.mjs';
import { buildFirstRelease } from './lib/firstRelease.mjs';
import { installDependencies, playwright, run } from './lib/project.mjs';

installDependencies();
run(process.execPath, ['scripts/package.mjs']);
Object.keys(AGENT_HOSTS).forEach(agentHost);
buildFirstRelease();
if (codeServer()) chromium();

const tests = playwright('agents', process.argv.slice(2));
const loopbackOnly = [process.getuid?.() === 0 ? '-n' : '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
if (codeServer() && spawnSync('unshare', [...loopbackOnly, 'true']).status === 0) {
  run('unshare', [...loopbackOnly, process.execPath, ...tests]);
} else {
  console.warn('No network namespace is available, so the hosts are kept offline only by their own settings.');
  run(process.execPath, tests);
}
