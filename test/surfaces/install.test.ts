// The npm package, installed as users install it.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { connectMcp } from '../support/agents';
import { scratchProject } from '../support/desk';
import { ON_WINDOWS } from '../support/needs';
import { startProgram, SYSTEM_PATH } from '../support/programs';
import { ROOT } from '../support/project';
import { CHECKOUT } from '../support/samples';

const MINUTES = 60_000;
/** Where npm puts a global install, and what setup then writes. On Windows that is always the launcher. */
const GLOBAL = ON_WINDOWS
  ? { bin: '', packages: 'node_modules', entry: /\.decision-panel/ }
  : { bin: 'bin', packages: 'lib/node_modules', entry: /^decision-panel mcp/ };

/** The checkout's sources as they are now, in a repository of their own, so that a build cannot disturb other tests. */
function copyOfSources() {
  const copy = scratchProject().initGit();
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  for (const file of files.toString().split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy.root, file));
  copy.commit('Sources');
  return copy;
}

async function npm(cwd: string, ...args: string[]) {
  const { code, stderr } = await startProgram('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd });
  expect(code, stderr).toBe(0);
}

/** Sets an agent up with the installed program, asks through what it wrote, and answers with the program. */
async function askAndAnswer(bin: string) {
  const [project, home] = [scratchProject().initGit(), scratchProject()];
  const PATH = [bin, dirname(process.execPath), ...SYSTEM_PATH].join(delimiter);
  const env = { HOME: home.root, USERPROFILE: home.root, PATH };
  const run = (...args: string[]) => startProgram('decision-panel', args, { cwd: project.root, env });
  expect(await run('setup', 'claude')).toMatchObject({ code: 0, stderr: '' });
  expect(readdirSync(join(project.root, '.claude/skills'))).toEqual(readdirSync(join(ROOT, 'media/skills')));
  const entry = JSON.parse(readFileSync(join(project.root, '.mcp.json'), 'utf8')).mcpServers.decisions;
  const { client, call } = await connectMcp({ ...entry, cwd: project.root, env });
  onTestFinished(() => client.close());

  const { id, pending } = await call('collect_decisions', CHECKOUT);
  const waiting = call('wait_for_decisions', { id });
  for (const { decisionId, suggestions } of pending) await run('resolve', decisionId, suggestions[1].value);
  expect((await waiting).answers.map(({ value }: any) => value)).toEqual(['all', 'redis', 'required', 'site']);
  return [entry.command, ...entry.args].join(' ');
}

test('installed from npm pack, it asks a list and gets its answers', { timeout: 10 * MINUTES }, async () => {
  const [sources, prefix] = [copyOfSources(), scratchProject()];
  symlinkSync(join(ROOT, 'node_modules'), join(sources.root, 'node_modules'), 'junction');
  await npm(sources.root, 'pack', '--pack-destination', prefix.root);
  const [tarball] = readdirSync(prefix.root);
  sources.remove();
  await npm(prefix.root, 'install', '--global', '--prefix', prefix.root, `./${tarball}`);
  expect(await askAndAnswer(join(prefix.root, GLOBAL.bin))).toMatch(GLOBAL.entry);
  expect(readdirSync(join(prefix.root, GLOBAL.packages, 'decision-panel'))).not.toContain('src');
});

test('installed from a git URL, it asks a list and gets its answers', { timeout: 10 * MINUTES }, async () => {
  const [sources, user] = [copyOfSources(), scratchProject()];
  user.write('package.json', { private: true });
  await npm(user.root, 'install', `git+${pathToFileURL(sources.root)}`);
  sources.remove();
  expect(await askAndAnswer(join(user.root, 'node_modules/.bin'))).toContain('.decision-panel');
});

test('installed globally from a git URL, it outlasts the clone', { timeout: 10 * MINUTES }, async () => {
  const [sources, prefix] = [copyOfSources(), scratchProject()];
  await npm(prefix.root, 'install', '--global', '--prefix', prefix.root, `git+${pathToFileURL(sources.root)}`);
  sources.remove();
  expect(await askAndAnswer(join(prefix.root, GLOBAL.bin))).toMatch(GLOBAL.entry);
});
