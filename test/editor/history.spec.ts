import { join } from 'node:path';
import { decision, shopHistory } from '../support/historyShop';
import { Project } from '../support/project';
import { openPacket } from '../support/samples';
import { expect, test } from './support/fixtures';
import { historyOf } from './support/history';
import { panelOf } from './support/panel';

const browser = { viewport: { width: 1280, height: 1200 } };

test('a reviewer goes from a branch and a line to a decision, and changes it', async ({ openEditor, project }) => {
  const { storage, guests, prices } = shopHistory(project);
  const editor = await openEditor({ browser });
  const history = historyOf(editor);
  const page = editor.tab;
  await history.show();
  await expect(history.row(prices.title)).toHaveAccessibleName(/^How are prices held\? Whole cents/);

  await history.pick('Filter History', 'This branch');
  await history.lists(['Past week', guests.title, storage.title]);
  await expect(history.pane.locator('.pane-header')).toContainText('This branch, since main');
  await history.row(guests.title).click();
  await history.shows(guests.title);
  await expect(page.getByRole('listitem').filter({ hasText: 'Chosen' })).toContainText('No, allow guests');
  await expect(page.getByRole('listitem').filter({ hasText: 'Recommended' })).toContainText('Yes');

  await editor.openFile(join(project.root, 'src/cart.ts'), 2);
  await editor.palette('Decisions: Why Is This So?');
  await expect(editor.picks).toHaveText([/carts stored.*Keep carts in Postgres/, /sign in.*names this file/]);
  await editor.page.keyboard.press('Enter');
  await history.shows(storage.title);
  await expect(page.locator('section', { hasText: 'Keep carts in Postgres' }).getByRole('link')).toHaveText([
    'db/carts.sql',
    'src/cart.ts',
  ]);

  await page.getByRole('button', { name: 'Change this decision' }).click();
  await panelOf(editor.panel).answer('Redis');
  await page.locator('.notice', { hasText: 'Replaced by' }).getByRole('link', { name: 'Redis' }).click();
  await expect(page.locator('.notice')).toContainText('Replaces Postgres');
  await expect(page.getByText('Not committed yet.')).toBeVisible();
  await history.lists(['Today', storage.title, 'Past week', guests.title, storage.title]);
  await expect(history.row('Replaced · Postgres')).toBeVisible();
  const changed = project.packets('resolved').find(({ supersedes }) => supersedes === storage.id);
  expect(changed.chosen).toBe('o1');

  await page.getByRole('button', { name: 'Copy as Markdown' }).click();
  await expect.poll(() => editor.clipboard()).toContain('**Answer:** Redis');
  await editor.palette("Decisions: Copy This Branch's Decisions");
  await expect(editor.toast('Copied 3 decisions made since main')).toBeVisible();
  expect(await editor.clipboard()).toBe((await project.cli(['export', '--since', 'main'])).stdout);

  await history.pick('Filter History', 'Uncommitted');
  await history.lists(['Today', storage.title]);
  await editor.command('decisionPanel.stageDecisions', { root: project.root });
  expect(project.git('diff', '--cached', '--name-only')).toBe(`.paqad/decisions/resolved/${changed.id}.json`);
  project.git('commit', '-q', '-m', 'Move carts to Redis');
  await expect(history.pane).toContainText('No decision passes this filter');
  await expect(page.getByText('Move carts to Redis')).toBeVisible();

  await history.pane.getByRole('button', { name: 'Show All Decisions' }).click();
  await history.pick('Group History By', 'Category');
  await history.lists([
    'data',
    storage.title,
    storage.title,
    prices.title,
    'infra',
    'Which job queue?',
    'product',
    guests.title,
  ]);
  await editor.command('decisionPanel.filterHistory', 'relayed');
  await history.lists(['infra', 'Which job queue?']);
  await editor.command('decisionPanel.filterHistory', 'against');
  await history.lists(['data', storage.title, 'product', guests.title]);

  project.git('checkout', '-q', 'main');
  await expect(page.getByText('or it is on another branch.')).toBeVisible();
  await editor.command('decisionPanel.searchHistory');
  await expect(editor.page.getByPlaceholder('Words from a question')).toBeFocused();
  await editor.page.keyboard.type('roundnig erors');
  await expect(editor.picks).toHaveText([/How are prices held/]);
  await editor.page.keyboard.press('Enter');
  await history.shows(prices.title);
});

test('the tree follows several folders, pages long groups, and names unreadable files', async ({
  openEditor,
  project,
}) => {
  const [api, web] = ['api', 'web'].map((name) => new Project(join(project.root, name)).initGit());
  project.write('both.code-workspace', { folders: [{ path: 'api' }, { path: 'web' }] });
  const settings = { 'decisionPanel.git.alwaysStage': true };
  const editor = await openEditor({ path: join(project.root, 'both.code-workspace'), settings, browser });
  const history = historyOf(editor);
  await history.show();
  await expect(history.pane).toContainText('No decisions yet');

  const open = openPacket();
  const long = 'A long question, which another tool brought';
  web.writePacket('pending', open);
  web.writePacket('pending', openPacket({ title: 'Still open?' }));
  web.writePacket('resolved', decision(long, ['Its answer', 'B']));
  web.write('.paqad/decisions/resolved/D-9.json', '{ "id": ');
  await web.call('resolve_decision', { id: open.id, chosen: 'rabbit' });
  await history.lists(['web', '1 file cannot be read', 'Today', open.title, 'January 2026', long]);
  await history.row('Its answer').click();
  await history.shows(long);
  await expect.poll(() => web.git('diff', '--cached', '--name-only')).toBe(`.paqad/decisions/resolved/${open.id}.json`);

  web.git('rm', '-q', '--cached', web.path(`resolved/${open.id}.json`));
  const next = openPacket();
  web.writePacket('pending', next);
  await web.call('withdraw_decision', { id: next.id });
  await expect
    .poll(() => web.git('diff', '--cached', '--name-only'))
    .toBe(`.paqad/decisions/withdrawn/${next.id}.json`);

  for (let count = 0; count < 35; count++)
    api.writePacket('resolved', decision(`Question ${count}`, ['A', 'B'], 0, { resolved_at: 1_700_000_000 - count }));
  await expect(history.row('November 2023')).toContainText('35');
  await history.row('November 2023').click();
  await history.row('November 2023').click();
  await expect(history.row('Question 0')).toBeVisible();
  await editor.page.keyboard.press('End');
  await expect(history.row('Question 29')).toBeVisible();
  await history.row('Show more').click();
  await expect(history.row('Question 30')).toBeVisible();
  await expect(history.row('Show more')).toHaveCount(0);
});

test('the panel shows a close precedent, and no other', async ({ openEditor, project }) => {
  shopHistory(project);
  const editor = await openEditor();
  await editor.showSidebar();
  const options = ['Redis', 'Postgres'];
  await project.call('ask_decision', {
    question: 'Where should saved carts be stored?',
    recommendation: 'Redis',
    options,
  });
  await expect(editor.panel.getByText('Where are carts stored?')).toBeVisible();
  await expect(editor.panel.getByText('How are prices held?')).toHaveCount(0);
  await editor.panel.getByText('Where are carts stored?').click();
  await historyOf(editor).shows('Where are carts stored?');
  expect(project.names('resolved')).toHaveLength(4);
});
