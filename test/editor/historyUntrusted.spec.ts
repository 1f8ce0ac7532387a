import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shopHistory } from '../support/historyShop';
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
  await expect(history.picks).toHaveText([new RegExp(`${guests.title}.*names this file`)]);
  await editor.page.keyboard.press('Escape');
  await editor.command('decisionPanel.stageDecisions');
  await editor.command('decisionPanel.copyForPullRequest');
  await expect(history.notification(refusal)).toBeVisible();

  expect(existsSync(marker)).toBe(false);
  project.git('status');
  expect(existsSync(marker)).toBe(true);
});
