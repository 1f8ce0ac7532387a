import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shopHistory } from '../support/historyShop';
import { closedTwice, conflictIn } from '../support/merges';
import { expect, test } from './support/fixtures';
import { historyOf } from './support/history';

test.use({ checksTrust: true });

test('an untrusted workspace can be browsed, and git does not run in it', async ({ openEditor, project }) => {
  const { storage, guests } = shopHistory(project);
  // Git runs this whenever it looks at the working tree.
  const marker = join(project.root, '.git/looked');
  project.git('config', 'core.fsmonitor', 'touch .git/looked #');
  const settings = { 'security.workspace.trust.startupPrompt': 'never', 'decisionPanel.git.alwaysStage': true };
  const editor = await openEditor({ settings });
  const history = historyOf(editor);
  expect(await editor.evaluate((vscode) => vscode.workspace.isTrusted)).toBe(false);
  const refusal = 'Git is not used until you trust this workspace.';

  await history.show();
  await history.row(storage.title).click();
  await expect(editor.tab.getByText(refusal)).toBeVisible();
  await expect(editor.tab.getByRole('button')).toHaveText(['Copy as Markdown', 'Open the JSON']);
  await editor.command('decisionPanel.filterHistory', 'uncommitted');
  await history.lists([refusal]);
  await editor.openFile(join(project.root, 'src/cart.ts'), 2);
  await editor.palette('Decisions: Why Is This So?');
  await expect(editor.picks).toHaveText([guests, storage].map(({ title }) => new RegExp(`${title}.*this file`)));
  await editor.page.keyboard.press('Escape');
  await editor.command('decisionPanel.stageDecisions');
  await editor.command('decisionPanel.copyForPullRequest');
  await expect(editor.toast(refusal)).toBeVisible();

  expect(existsSync(marker)).toBe(false);
  project.git('status');
  expect(existsSync(marker)).toBe(true);
});

test('a merge conflict is named in an untrusted workspace, and cannot be settled', async ({ openEditor, project }) => {
  const answers = (chosen: string) => (id: string) => project.call('resolve_decision', { id, chosen });
  const { title } = await closedTwice(project, answers('sqs'), answers('rabbit'));
  conflictIn(project, 'merge', 'theirs');
  const editor = await openEditor({ settings: { 'security.workspace.trust.startupPrompt': 'never' } });
  await editor.showSidebar();
  await expect(editor.panel.locator('.side')).toHaveText([/^mainSQS/, /^theirsRabbitMQ/]);
  await expect(editor.panel.getByRole('button', { name: /^Keep/ })).toHaveCount(0);
  await historyOf(editor).lists(['Merge conflicts', title]);
});
