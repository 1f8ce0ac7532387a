// The README's steps, with a real Claude Code and a real Codex that only the editor has connected.
import { join } from 'node:path';
import { expect } from '../editor/support/fixtures';
import { panelOf, SHORTCUT } from '../editor/support/panel';
import { CHECKOUT } from '../support/samples';
import { RECIPES, testInEditorsHome as test } from './hosts';
import type { Step } from './model';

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
  agents,
  project,
  openEditor,
}) => {
  test.setTimeout(300_000);
  project.write('package.json', '{}');
  project.commit('Start');
  const [carts, importer] = [project.worktree('carts'), project.worktree('importer')];
  const ask = (topic: object) => ({ tool: 'collect_decisions', input: { decisions: [topic] } });
  const claude = await agents.install('claude', [ask(STORAGE), reply], { folder: carts.root });
  const codex = await agents.install('codex', [ask(DEPENDENCIES)], { folder: importer.root });
  const openClaude = claude.forTerminal();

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
  const terminal = await openClaude('Plan the next feature, and ask me what you need to know.');
  await waiting('1 decision');
  const codexEnded = codex.run();
  await waiting('2 decisions');
  // An agent's own git takes no open question away.
  for (const worktree of [carts, importer]) worktree.git('stash', '--include-untracked');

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

  const later = await agents.install('claude', [RECIPES.claude.read(join(project.root, 'package.json'))]);
  expect((await later.run()).code).toBe(0);
  expect(later.model.requests.at(-1)).toMatch(new RegExp(`Rule for \\S+package.json.{0,200}${RULE}`));
});
