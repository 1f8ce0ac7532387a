// The real first release, connected to a real Claude Code and in use, is replaced by this one in the running editor.
import { join } from 'node:path';
import { FIRST_CLI, FIRST_VSIX } from '../../scripts/lib/firstRelease.mjs';
import { expect } from '../editor/support/fixtures';
import { panelOf } from '../editor/support/panel';
import { snapshot } from '../support/agents';
import { ROOT, start } from '../support/project';
import { CHECKOUT } from '../support/samples';
import { testInEditorsHome as test } from './hosts';
import { INTERACTIVE } from './interactive';
import type { Step } from './model';

const [SCOPE, STORAGE, AUTH, DOCS] = CHECKOUT.decisions;
const PARKED = { task: 'mail', question: 'Pay for a mail service?', recommendation: 'Take the smallest plan.' };

test.use({ vsix: FIRST_VSIX });

test('a project of the first release, with a list open, upgrades in place and loses nothing', async ({
  agents,
  project,
  openEditor,
}) => {
  test.setTimeout(400_000);
  project.write('CLAUDE.md', '');
  project.commit('Start');
  INTERACTIVE.claude.prepare(agents.home, project.root);
  async function session(script: Step[]) {
    const { model, exit } = await agents.run('claude', script);
    expect((await exit).code).toBe(0);
    return JSON.parse(model.results.at(-1)!);
  }
  const firstCli = (args: string[], input?: object) =>
    start(process.execPath, [FIRST_CLI, ...args], JSON.stringify(input), { cwd: project.root });

  const editor = await openEditor();
  const version = () =>
    editor.evaluate((vscode) => vscode.extensions.getExtension('decision-panel.decision-panel')!.packageJSON.version);
  const row = (text: string | RegExp) => editor.picks.filter({ hasText: text });
  expect(await version()).toBe('0.1.0');
  await editor.palette('Decisions: Connect an Agent');
  await expect(row('Gemini CLI')).toBeVisible();
  await editor.page.keyboard.press('Enter');
  await row(/Make \d+ changes/).click();
  await expect(editor.toast('Connected Claude Code')).toBeVisible();

  await editor.showSidebar();
  const waiting = session([{ tool: 'collect_decisions', input: CHECKOUT }]);
  const panel = panelOf(editor.panel);
  await expect(panel.heading).toHaveText(SCOPE.problem, { timeout: 90_000 });
  await panel.answer('Cart and payment');
  await panel.shows(STORAGE.problem);
  await panel.option('Redis').click();
  await panel.rationale.fill('We run it already.');
  expect((await firstCli(['task', 'add', 'Send receipts by email', '--id', 'mail'])).code).toBe(0);
  expect((await firstCli(['call', 'ask_decision'], PARKED)).code).toBe(0);
  await expect(editor.page.locator('.statusbar').getByText('4 decisions')).toBeVisible();
  // A window's presence and the index are made again.
  const before = Object.entries(snapshot(project.root)).filter(([path]) => !/\.local\/(editors|index)/.test(path));

  await editor.evaluate(
    (vscode, path) => vscode.commands.executeCommand('workbench.extensions.installExtension', vscode.Uri.file(path)),
    join(ROOT, 'decision-panel.vsix'),
  );
  await editor.reload();
  expect(await version()).not.toBe('0.1.0');
  await editor.showSidebar();
  await panel.shows(STORAGE.problem);
  await expect(panel.option('Redis')).toBeChecked();
  await expect(panel.rationale).toHaveValue('We run it already.');
  expect(snapshot(project.root)).toMatchObject(Object.fromEntries(before));

  for (const topic of [STORAGE, AUTH, DOCS]) {
    await panel.shows(topic.problem);
    await panel.button('Confirm').click();
  }
  // The agent's server is still the first release's process.
  expect((await waiting).answers).toMatchObject([
    { value: 'all' },
    { value: 'redis', rationale: 'We run it already.' },
    { value: 'guest' },
    { value: 'readme' },
  ]);
  await panel.button('Next').click();
  await panel.shows(PARKED.question);
  await panel.button('Confirm').click();
  await expect.poll(() => project.names('resolved')).toHaveLength(5);

  // A new session starts on the entries that the first release wrote, and another on the updated ones.
  expect(JSON.stringify(await session([{ tool: 'next_task', input: {} }]))).toMatch(/Send receipts.*smallest plan/);
  await editor.command('notifications.showList');
  await editor.page.getByRole('button', { name: 'Review Update' }).click();
  await row(/Make \d+ changes/).click();
  await expect(editor.page.getByText('Updated Claude Code').first()).toBeVisible();
  expect(JSON.stringify(await session([{ tool: 'search_decisions', input: { query: 'carts stored' } }]))).toContain(
    'We run it already.',
  );
  expect(await project.cli(['check'])).toMatchObject({ code: 0, stderr: '' });
});
