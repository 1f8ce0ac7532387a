import { join } from 'node:path';
import { expect, test } from '../editor/support/fixtures';
import { tasksOf } from '../editor/support/tasks';
import { ROOT } from '../support/project';

test('the Tasks tree in the morning', async ({ openEditor, project }, testInfo) => {
  const titles = {
    mail: 'Send receipts by email',
    login: 'Fix the login redirect',
    carts: 'Store carts in Postgres',
    docs: 'Document the checkout',
  };
  project.initGit().commit('Start');
  const agent = (name: string, branch: string) => {
    const checkout = project.worktree(branch);
    return async (operation: string, input: object = {}) =>
      (await checkout.cli(['call', operation, '--asked-by', name], JSON.stringify(input))).json;
  };
  for (const [id, title] of Object.entries(titles)) await project.call('add_task', { id, title });
  await project.call('add_task', { title: 'Expire old carts', dependsOn: ['carts'] });
  project.write('.paqad/decisions/tasks/typos.json', { title: 'Fix typos', auto_ok: true });
  await project.call('complete_task', { id: 'typos', summary: 'Fixed four.' });
  await agent('Claude Code', 'receipts')('ask_decision', {
    task: 'mail',
    question: 'Pay for a mail service?',
    recommendation: 'Take the smallest plan.',
  });
  await agent('Codex', 'login')('complete_task', { id: 'login', summary: 'It now keeps the page that you came from.' });
  const { id } = await agent('Codex', 'carts')('ask_decision', {
    task: 'carts',
    question: 'How long do carts last?',
    recommendation: '30 days',
  });
  await agent('Claude Code', 'docs')('next_task');
  await project.call('resolve_decision', { id, chosen: 'recommendation' });
  project.write('.paqad/decisions/tasks/lint.json', { title: 'Update the linter', auto_ok: true });

  const editor = await openEditor();
  const tasks = tasksOf(editor);
  await editor.command('decisionPanel.tasks.focus');
  await expect(tasks.row('Needs input')).toBeVisible();
  for (const header of await editor.sidebar
    .locator('.pane-header.expanded')
    .filter({ hasNotText: 'Tasks' })
    .elementHandles())
    await header.click({ position: { x: 10, y: 10 } });
  await editor.setSidebarWidth(440);
  await tasks.expand('Store carts');
  await expect(tasks.row('30 days')).toBeVisible();
  await editor.command('notifications.clearAll');
  await editor.command('workbench.action.focusActiveEditorGroup');
  await editor.page.mouse.move(800, 400);
  for (const theme of ['dark', 'light', 'high-contrast'] as const) {
    await editor.setTheme(theme);
    const [pane, last] = [(await tasks.pane.boundingBox())!, (await tasks.rows.last().boundingBox())!];
    const path = theme === 'dark' ? join(ROOT, 'media/screenshots/tasks.png') : testInfo.outputPath(`${theme}.png`);
    await editor.page.screenshot({ path, clip: { ...pane, height: last.y + last.height + 8 - pane.y } });
  }
  await editor.setSidebarWidth(250);
  await tasks.pane.screenshot({ path: testInfo.outputPath('narrow.png') });
});
