import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

test.use({ checksTrust: true });

test('Open changes runs no git in an untrusted workspace, and says so', async ({ openEditor, project }) => {
  project.initGit().write('guide.md', 'Words');
  await project.call('add_task', { id: 'docs', title: 'Write the docs' });
  await project.call('complete_task', { id: 'docs', summary: 'Wrote a guide.' });
  const editor = await openEditor();
  const panel = panelOf(editor.panel);
  await editor.command('decisionPanel.open');
  await panel.button('Open changes').click();
  await expect(panel.notice).toContainText('Git is not used until you trust this workspace.');
  await expect(panel.option('Send back')).toBeDisabled();
  await expect(editor.page.locator('.multiDiffEditor')).toHaveCount(0);
});
