import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { decision } from '../support/historyShop';
import { expect, test } from './support/fixtures';
import { historyOf } from './support/history';

const browser = { viewport: { width: 1280, height: 1200 } };

test('long questions can be read whole at the default width', async ({ openEditor, project }) => {
  const titles = [
    'Where should the nightly export of abandoned carts be written, now that the old bucket is going away?',
    'Where should the nightly export of abandoned carts be read from?',
    'Ship it?',
  ];
  for (const [at, title] of titles.entries())
    project.writePacket('resolved', decision(title, ['A new bucket', 'B'], 0, { resolved_at: 1_700_000_000 - at }));
  const editor = await openEditor({ browser });
  const history = historyOf(editor);
  await editor.showSidebar();
  await history.lists(['November 2023', ...titles]);
  await expect(history.row('A new bucket')).toHaveCount(3);
  await expect(history.row(titles[0]!)).toHaveAccessibleName(/going away\? A new bucket/);
  const cut = await history.rows
    .locator('.monaco-icon-label-container')
    .evaluateAll((all) =>
      all.filter((label) => label.scrollWidth > label.clientWidth).map((label) => label.textContent),
    );
  expect(cut).toEqual([]);
  await history.row('away?').click();
  await history.shows(titles[0]!);
  await editor.setSetting('decisionPanel.history.width', 1000);
  await expect(history.rows).toHaveCount(7);
});

test('rules are seen, kept and retired in History, and each shows once', async ({ openEditor, project }) => {
  const prices = decision('How are prices held?', ['Whole cents', 'Decimals'], 0, { files: ['src/money.ts'] });
  project.initGit().writePacket('resolved', prices);
  project.commit('Start');
  const rule = decision('May we add dependencies?', ['No new ones', 'Yes'], 0, { standing: true });
  project.worktree('lean').writePacket('resolved', rule);
  const editor = await openEditor({ browser });
  const history = historyOf(editor);
  const confirm = () =>
    editor.page
      .locator('.monaco-dialog-box')
      .getByRole('button', { name: /Rule|Retire|Keep/ })
      .click();
  await history.show();
  await history.lists(['Rules', rule.title, 'January 2026', prices.title]);
  await expect(history.row(rule.title)).toHaveAccessibleName(/Rule for the whole project\. From the branch lean/);

  await history.row(prices.title).click({ button: 'right' });
  await expect(editor.page.getByRole('menuitem', { name: 'Retire This Rule' })).toHaveCount(0);
  await editor.page.getByRole('menuitem', { name: 'Keep as a Rule' }).hover();
  await editor.page.keyboard.press('Enter');
  await confirm();
  await history.lists(['Rules', prices.title, rule.title]);
  await expect(history.row('Rule for src/money.ts')).toBeVisible();
  project.commit('Keep the rule');

  await history.row(prices.title).hover();
  await history.row(prices.title).getByRole('button', { name: 'Retire This Rule' }).click();
  await confirm();
  await history.lists(['Rules', rule.title, 'Today', prices.title]);
  await expect(history.row('Retired rule · Whole cents')).toBeVisible();
  expect(project.names('resolved')).toHaveLength(3);
  await editor.command('decisionPanel.filterHistory', 'rules');
  await history.lists(['Rules', rule.title]);
});

test("the team's own records are listed with their status, open, and follow edits", async ({ openEditor, project }) => {
  const record = (heading: string, status: string) =>
    `# ${heading}\n\nDate: 2025-03-0${heading[0]}\n\n## Status\n\n${status}\n\n## Context\n\nCarts.\n\n## Decision\n\nWe will do so.\n`;
  project.write('doc/adr/0001-use-redis.md', record('1. Use Redis', 'Accepted'));
  const editor = await openEditor({ browser });
  const history = historyOf(editor);
  await history.show();
  await history.lists(['Decision records (ADRs)', '1. Use Redis']);
  await history.row('Accepted · We will do so').click();
  await expect(editor.page.getByRole('tab', { name: '0001-use-redis.md' })).toBeVisible();

  const next = record('2. Use Postgres', 'Accepted\n\nSupersedes [1. Use Redis](0001-use-redis.md)');
  // VS Code starts to watch a workspace some time after it has opened.
  await expect(async () => {
    project.write('doc/adr/0002-use-postgres.md', next);
    await expect(history.row('Superseded by')).toContainText('Use Postgres', { timeout: 3000 });
  }).toPass();
  rmSync(join(project.root, 'doc'), { recursive: true });
  await expect(history.pane).toContainText('No decisions yet');
});
