import { join } from 'node:path';
import { expect, test } from '../editor/support/fixtures';
import { historyOf } from '../editor/support/history';
import { panelOf } from '../editor/support/panel';
import { shopHistory } from '../support/historyShop';
import { closedTwice, conflictIn } from '../support/merges';
import { ROOT } from '../support/project';

test('reviewing', async ({ openEditor, project }) => {
  const { storage, guests } = shopHistory(project);
  // The padding keeps the code clear of the picker.
  const settings = { 'editor.padding.top': 120, 'problems.visibility': false, 'editor.minimap.enabled': false };
  const editor = await openEditor({ settings, browser: { viewport: { width: 1100, height: 800 } } });
  const history = historyOf(editor);
  const shoot = async (name: string, height: number) => {
    await editor.page.mouse.move(1090, 750);
    const top = name === 'why' ? 0 : (await editor.sidebar.boundingBox())!.y;
    const clip = { x: 0, y: top, width: 1100, height };
    await editor.page.screenshot({
      path: join(ROOT, `media/screenshots/review-${name}.png`),
      clip,
      animations: 'disabled',
    });
  };
  const foldPanel = () => editor.sidebar.locator('.pane-header', { hasText: 'Decide' }).click();
  await history.show();
  await editor.setSidebarWidth(370);
  await foldPanel();
  await editor.command('decisionPanel.filterHistory', 'branch');
  await history.lists(['Past week', guests.title, storage.title]);
  await history.row(storage.title).click();
  await expect(editor.tab.getByText('Keep carts in Postgres')).toBeVisible();
  await shoot('page', 740);

  await editor.openFile(join(project.root, 'src/cart.ts'), 2);
  await editor.palette('Decisions: Why Is This So?');
  await expect(editor.picks).toHaveCount(2);
  await shoot('why', 290);
  await editor.page.keyboard.press('Enter');

  await editor.tab.getByRole('button', { name: 'Change this decision' }).click();
  const panel = panelOf(editor.panel);
  await panel.rationale.fill('Cart writes slowed the order table.');
  await panel.answer('Redis');
  await expect(editor.tab.getByText('Replaced by')).toBeVisible();
  await foldPanel();
  await history.lists(['Today', storage.title, 'Past week', guests.title, storage.title]);
  await shoot('changed', 300);
});

test('a merge conflict', async ({ openEditor, project }) => {
  const answers = (chosen: string, rationale: string) => (id: string) =>
    project.call('resolve_decision', { id, chosen, rationale });
  await closedTwice(project, answers('sqs', 'Nothing to run ourselves.'), answers('rabbit', 'We need routing keys.'));
  project.git('branch', '-m', 'theirs', 'job-routing');
  conflictIn(project, 'merge', 'job-routing');
  const editor = await openEditor({ browser: { viewport: { width: 1280, height: 580 } } });
  await editor.showSidebar();
  await editor.setSidebarWidth(560);
  await expect(editor.panel.locator('.side')).toHaveCount(2);
  await expect(historyOf(editor).row('main: SQS')).toBeVisible();
  await editor.sidebar.screenshot({
    path: join(ROOT, 'media/screenshots/review-conflict.png'),
    animations: 'disabled',
  });
});
