// The npm package, installed as users install it.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { connectMcp } from '../support/agents';
import { scratchProject } from '../support/desk';
import { ROOT, start } from '../support/project';
import { CHECKOUT } from '../support/samples';

const MINUTES = 60_000;

/** The checkout's sources as they are now, in a repository of their own, so that a build cannot disturb other tests. */
function copyOfSources() {
  const copy = scratchProject();
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  for (const file of files.toString().split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy.root, file));
  copy.initGit().commit('Sources');
  return copy;
}

async function npm(cwd: string, ...args: string[]) {
  const { code, stderr } = await start('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], '', { cwd });
  expect(code, stderr).toBe(0);
}

/** Sets an agent up with the installed program, asks through what it wrote, and answers with the program. */
async function askAndAnswer(bin: string) {
  const [project, home] = [scratchProject().initGit(), scratchProject()];
  const env = { HOME: home.root, PATH: [bin, dirname(process.execPath)].join(delimiter) };
  const run = (...args: string[]) => start('decision-panel', args, '', { cwd: project.root, env });
  expect(await run('setup', 'claude')).toMatchObject({ code: 0, stderr: '' });
  expect(readdirSync(join(project.root, '.claude/skills'))).toEqual(readdirSync(join(ROOT, 'media/skills')));
  const entry = JSON.parse(readFileSync(join(project.root, '.mcp.json'), 'utf8')).mcpServers.decisions;
  const { client, call } = await connectMcp({ ...entry, cwd: project.root, env });
  onTestFinished(() => client.close());

  const { id, pending } = await call('collect_decisions', CHECKOUT);
  const waiting = call('wait_for_decisions', { id });
  for (const { decisionId, suggestions } of pending) await run('resolve', decisionId, suggestions[1].value);
  expect((await waiting).answers.map(({ value }: any) => value)).toEqual(['all', 'redis', 'required', 'site']);
  return entry.command;
}

test('installed from npm pack, it asks a list and gets its answers', { timeout: 10 * MINUTES }, async () => {
  const [sources, prefix] = [copyOfSources(), scratchProject()];
  symlinkSync(join(ROOT, 'node_modules'), join(sources.root, 'node_modules'), 'junction');
  await npm(sources.root, 'pack', '--pack-destination', prefix.root);
  const [tarball] = readdirSync(prefix.root);
  sources.remove();
  await npm(prefix.root, 'install', '--global', '--prefix', prefix.root, `./${tarball}`);
  expect(await askAndAnswer(join(prefix.root, 'bin'))).toBe('decision-panel');
  expect(readdirSync(join(prefix.root, 'lib/node_modules/decision-panel'))).not.toContain('src');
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
  expect(await askAndAnswer(join(prefix.root, 'bin'))).toBe('decision-panel');
});
