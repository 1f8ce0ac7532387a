import type { Locator } from '@playwright/test';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../support/project';
import type { Editor } from './support/editor';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';
import { readTheQuestion } from './support/sharedWindow';
import { tasksOf } from './support/tasks';

const SUMMARY = Array.from({ length: 30 }, (_, step) => `- Step ${step + 1}: moved more of the carts to Postgres.`);
const BRANCH = 'feature/move-the-carts-to-postgres';

async function finish(checkout: Project, id: string, title: string) {
  await checkout.call('add_task', { id, title });
  await checkout.call('complete_task', { id, summary: SUMMARY.join('\n') }, ['--asked-by', 'Claude Code']);
}

function diffOf({ page }: Editor) {
  const view = page.locator('.multiDiffEditor');
  return { view, file: (name: string) => view.locator('.multiDiffEntry', { hasText: name }).filter({ visible: true }) };
}

test('a sign-off from a worktree outside the workspace shows its work, and can be sent back at 700 px', async ({
  openEditor,
  project,
}) => {
  project.initGit().write('cart.ts', 'inMemory\n');
  project.commit('Start');
  const worktree = project.worktree(BRANCH);
  worktree.write('cart.ts', 'inPostgres\n');
  worktree.commit('Move carts');
  worktree.write('notes.txt', 'untrackedWords\n');
  worktree.write('logo.bin', Buffer.from([1, 0, 2]));
  symlinkSync('notes.txt', join(worktree.root, 'link'));
  await finish(worktree, 'carts', 'Move the carts from memory to Postgres');
  await finish(project, 'docs', 'Write the docs');
  const editor = await openEditor({
    settings: { 'git.enabled': false },
    browser: { viewport: { width: 1200, height: 700 } },
  });
  const [panel, diff] = [panelOf(editor.panel), diffOf(editor)];
  await editor.showSidebar();
  await panel.shows('Is "Move the carts from memory to Postgres" done?');
  await expect(panel.frame.locator('.asked-in')).toContainText(BRANCH);
  await expect(tasksOf(editor).rows.first()).toBeVisible();

  const boxOf = async (locator: Locator) => (await locator.boundingBox())!;
  for (const width of [300, 250]) {
    await editor.setSidebarWidth(width);
    await expect(async () => {
      const view = await boxOf(editor.page.locator('iframe.webview[src*="purpose=webviewView"]'));
      const footer = await boxOf(panel.frame.locator('.footer'));
      const end = { view: view.y + view.height, footer: footer.y };
      expect(view.width).toBeLessThanOrEqual(width);
      for (const [control, limit] of [
        [panel.button('Open changes'), end.footer],
        [panel.heading, end.footer],
        [panel.frame.getByText('Send back', { exact: true }), end.view],
        [panel.button('Confirm'), end.view],
      ] as const) {
        const box = await boxOf(control);
        expect(box.y).toBeGreaterThanOrEqual(view.y);
        expect(box.y + box.height).toBeLessThanOrEqual(limit);
        expect(box.x + box.width).toBeLessThanOrEqual(view.x + view.width);
      }
    }).toPass({ timeout: 10_000 });
  }

  await panel.button('Open changes').click();
  await expect(diff.file('cart.ts')).toContainText('inMemory');
  await expect(diff.file('cart.ts')).toContainText('inPostgres');
  await expect(diff.view).toContainText('untrackedWords');
  await expect(diff.file('logo.bin')).toContainText(/binary/);
  await expect(editor.page.getByRole('tab', { name: /Move the carts.*4 files/ })).toBeVisible();

  await readTheQuestion(editor);
  // The diff view takes the focus, and the panel takes it back.
  await expect(panel.option('Approve')).toBeFocused();
  await editor.page.keyboard.type('Add a test');
  await expect(panel.option('Send back')).toBeChecked();
  await editor.page.keyboard.press('Enter');
  await panel.shows('Is "Write the docs" done?');
  expect(JSON.stringify(worktree.packets('resolved'))).toContain('Add a test');

  await readTheQuestion(editor);
  await panel.button('Open changes').click();
  await expect(panel.notice).toContainText('There are no changes to show');

  await test.step('from a tab, the changes open beside it', async () => {
    await editor.command('workbench.action.closeAllEditors');
    project.write('guide.md', 'uncommittedWords\n');
    await editor.command('decisionPanel.openInTab');
    const tab = panelOf(editor.tab);
    await tab.button('Open changes').click();
    await expect(diff.file('guide.md')).toContainText('uncommittedWords');
    await readTheQuestion(editor);
    await expect(tab.option('Approve')).toBeFocused();
    await editor.page.keyboard.type('More');
    await expect(tab.rationale).toHaveValue('More');
  });

  await test.step('without git it says so', async () => {
    rmSync(join(project.root, '.git/objects'), { recursive: true });
    await panel.button('Open changes').click();
    await expect(panel.notice).toContainText('not in a git repository');
  });
});
