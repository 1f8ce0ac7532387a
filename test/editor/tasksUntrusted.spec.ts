import { expect, test } from './support/fixtures';
import { tasksOf } from './support/tasks';

test.use({ checksTrust: true });

test('an untrusted workspace shows its tasks, and takes no task or list', async ({ openEditor, project }) => {
  project.write('.paqad/decisions/tasks/login.json', { title: 'Fix the login' });
  project.write('list.md', '1. Which store?');
  const editor = await openEditor();
  await editor.command('decisionPanel.tasks.focus');
  const row = tasksOf(editor).row('Fix the login');
  await row.hover();
  await expect(row.getByRole('button')).toHaveCount(0);

  await editor.openFile(`${project.root}/list.md`);
  await editor.command('editor.action.selectAll');
  for (const command of ['newTask', 'collectSelection']) {
    await editor.command('notifications.clearAll');
    await editor.command(`decisionPanel.${command}`);
    await expect(editor.page.locator('.notification-toast')).toContainText('not trusted');
  }
  expect(project.names('')).toEqual(['tasks']);
});
