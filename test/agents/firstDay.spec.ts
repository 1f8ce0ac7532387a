// The README's steps, with a real Claude Code and a real Codex that only the editor has connected.
import { dirname, join } from 'node:path';
import { agentHost } from '../../scripts/lib/agentHosts.mjs';
import { expect, test } from '../editor/support/fixtures';
import { panelOf, SHORTCUT } from '../editor/support/panel';
import { Project, start } from '../support/project';
import { CHECKOUT } from '../support/samples';
import { RECIPES, type HostId } from './hosts';
import { INTERACTIVE } from './interactive';
import { startModel, type Step } from './model';
import { openTerminal } from './terminal';

const STORAGE = CHECKOUT.decisions[1];
const RULE = 'No new runtime dependencies';
const DEPENDENCIES = {
  id: 'dependencies',
  problem: 'May the importer use a CSV library?',
  suggestions: [RULE, 'Only small ones'],
  recommendation: RULE,
  files: ['package.json'],
};
const reply: Step = (result) => ({
  tool: 'reply_to_decision',
  input: { id: JSON.parse(result).feedback.decisionId, text: 'About $15 a month.' },
});

test('connect once, answer two agents in two worktrees, commit, and a later session hears the rule', async ({
  launcher,
  project,
  openEditor,
}) => {
  test.setTimeout(300_000);
  project.write('package.json', '{}');
  project.initGit().commit('Start');
  const [carts, importer] = [project.worktree('carts'), project.worktree('importer')];
  const home = new Project(launcher.home);
  async function installed(host: HostId, folder: Project, script: Step[]) {
    const model = await startModel(script);
    const { args, env } = RECIPES[host].prepare(home, model.url, project.root);
    const options = {
      cwd: folder.root,
      env: { HOME: home.root, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...env },
    };
    const [program, ...first] = agentHost(host);
    return { model, options, run: () => start(program, [...first, ...args], '', options) };
  }
  const ask = (topic: object) => ({ tool: 'collect_decisions', input: { decisions: [topic] } });
  const claude = await installed('claude', carts, [ask(STORAGE), reply]);
  const codex = await installed('codex', importer, [ask(DEPENDENCIES)]);
  const claudeArgs = INTERACTIVE.claude.prepare(home, project.root);

  const editor = await openEditor();
  const { keyboard } = editor.page;
  const row = (text: string | RegExp) => editor.picks.filter({ hasText: text });
  await editor.palette('Decisions: Connect an Agent');
  await row('All my projects').click();
  await expect(row('Codex')).toBeVisible();
  await keyboard.press('Enter');
  await row(/Make \d+ changes/).click();
  await expect(editor.toast('Connected Claude Code and Codex')).toBeVisible();
  expect(project.git('status', '--porcelain')).toBe('');

  const waiting = (count: string) =>
    expect(editor.page.locator('.statusbar').getByText(count)).toBeVisible({ timeout: 90_000 });
  const terminal = openTerminal([...agentHost('claude'), ...claudeArgs], carts.root, claude.options.env);
  try {
    await terminal.shows(INTERACTIVE.claude.ready);
    // A prompt that is sent before the server has started goes without its tools.
    await terminal.type('/mcp');
    await terminal.shows(/decisions.*(connected|\d+ tools)/);
    terminal.keys('Escape');
    await expect.poll(terminal.screen).not.toMatch(/esc to close/);
    await terminal.type('Plan the next feature, and ask me what you need to know.');
    await waiting('1 decision');
    const codexEnded = codex.run();
    await waiting('2 decisions');

    const panel = panelOf(editor.panel);
    await keyboard.press(SHORTCUT);
    await panel.shows(STORAGE.problem);
    await panel.discuss('What does Redis cost?');
    await expect(panel.frame.getByText('About $15 a month.')).toBeVisible({ timeout: 60_000 });
    await panel.answer('Redis');
    await terminal.shows('Finished.');
    await panel.shows(DEPENDENCIES.problem);
    await keyboard.press('Alt+R');
    await keyboard.press('Enter');
    expect((await codexEnded).code).toBe(0);
    await panel.button('Stage decisions').click();
    for (const branch of ['carts', 'importer'])
      await expect(editor.toast(`Staged 1 decision on ${branch}.`)).toBeVisible();
  } finally {
    terminal.close();
  }
  expect(JSON.parse(claude.model.results[1]).answers).toMatchObject([{ value: 'redis' }]);
  expect(codex.model.results[0]).toContain(RULE);

  for (const worktree of [carts, importer]) {
    await expect.poll(() => worktree.git('status', '--porcelain')).toMatch(/^A {2}\.paqad\/decisions\/resolved\/\S+$/);
    worktree.git('commit', '-m', 'Build it');
    project.git('merge', '--no-edit', worktree.git('branch', '--show-current'));
  }
  expect(project.packets('resolved')).toMatchObject([
    { chosen: 'redis', discussion: [{ text: 'What does Redis cost?' }, { role: 'agent' }] },
    { title: DEPENDENCIES.problem, standing: true },
  ]);

  const later = await installed('claude', project, [RECIPES.claude.read(join(project.root, 'package.json'))]);
  expect((await later.run()).code).toBe(0);
  expect(later.model.requests.at(-1)).toMatch(new RegExp(`Rule for \\S+package.json.{0,200}${RULE}`));
  for (const { model } of [claude, codex, later]) model.stop();
});
