import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

test('with no model, a numbered list is collected, prose is refused, and Discuss copies', async ({
  openEditor,
  project,
}) => {
  project.write('prose.md', 'I wonder whether guests may pay.');
  project.write(
    'list.md',
    'Two things:\n1. Which store?\n   a) Postgres (recommended)\n   b) Redis\n2. What is it called?\n',
  );
  const editor = await openEditor();
  const panel = panelOf(editor.panel);
  const collect = async (file: string) => {
    await editor.openFile(`${project.root}/${file}`);
    await editor.command('editor.action.selectAll');
    await editor.palette('Collect Decisions from Selection');
  };

  await collect('prose.md');
  await expect(editor.page.locator('.notification-toast')).toContainText('no language model is available');
  expect(project.names('')).toEqual([]);

  await collect('list.md');
  await panel.shows('Which store?');
  await expect(panel.option('Postgres')).toBeChecked();
  await panel.button('Confirm').click();
  await panel.shows('What is it called?');
  await panel.discuss('Any ideas?');
  await expect(panel.notice).toContainText('copied');
  expect(await editor.clipboard()).toMatch(/What is it called\?.*Any ideas\?$/);

  await panel.button('Continue').click();
  await expect(panel.button('Continue')).toHaveCount(0);
  await expect(panel.frame.getByText('stopped waiting')).toHaveCount(0);
  await panel.own.fill('Basket');
  await panel.button('Confirm').click();
  await panel.shows('All 2 decided');
  await editor.reload();
  await panel.button('Copy Answers').click();
  await expect(panel.notice).toContainText('on the clipboard');
  expect(await editor.clipboard()).toContain('called?\n   Basket');
  await expect(panel.frame.locator('main')).not.toContainText(/stopped waiting|has the result/);
});
