import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';
import { readTheQuestion } from './support/sharedWindow';
import { tasksOf } from './support/tasks';

const MARKUP = 'Fix $(bug) [run](command:x) **now**';

test('the Tasks tree appears with the first task, follows its state, and marks auto-OK', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const { page } = editor;
  const tasks = tasksOf(editor);
  await editor.showSidebar();
  await expect(panelOf(editor.panel).frame.locator('body')).toBeVisible();
  await expect(tasks.pane).toBeHidden();

  await editor.palette('Decisions: Add Task');
  await page.getByPlaceholder('What is to be done?').fill(MARKUP);
  await page.keyboard.press('Enter');
  await expect(tasks.row('To do')).toContainText('1');
  await expect(tasks.row('Fix').locator('.label-name')).toHaveText(MARKUP);
  await expect(tasks.row('Fix').locator('.codicon-bug')).toHaveCount(0);
  // A refresh of the tree cancels a hover that is on its way.
  await expect(async () => {
    await page.mouse.move(700, 400);
    await tasks
      .row('Fix')
      .locator('.label-name')
      .hover({ position: { x: 5, y: 5 } });
    await expect(page.locator('.workbench-hover')).toContainText(MARKUP, { timeout: 3000 });
  }).toPass({ timeout: 20_000 });
  const [{ id }] = project.packets('tasks');

  await test.step('another extension cannot mark it auto-OK', async () => {
    for (const madeUp of [id, { project: { root: project.root }, task: { id } }])
      await editor.command('decisionPanel.markAutoOk', madeUp);
    await expect(page.locator('.notification-toast')).toContainText('Choose a task in the Tasks view');
    expect(project.packets('tasks')[0].auto_ok).toBeUndefined();
    await editor.command('notifications.clearAll');
  });

  await test.step('a person can, after a dialog', async () => {
    const mark = async (button: string) => {
      await tasks.row('Fix').hover();
      await tasks.row('Fix').getByRole('button', { name: 'Mark Auto-OK' }).click();
      await page.locator('.monaco-dialog-box').getByRole('button', { name: button }).click();
    };
    await mark('Cancel');
    expect((await project.call('next_task')).task).toMatchObject({ id, autoOk: false });
    await expect(tasks.row('Fix')).toContainText('claimed');
    await mark('Mark Auto-OK');
    await expect(tasks.row('Fix')).toContainText('auto-OK');
  });

  await tasks.menu('Fix', 'Return to the Queue');
  await expect(tasks.row('Fix')).not.toContainText('claimed');

  await test.step('a question opens in the panel, and its answer becomes a comment', async () => {
    await project.call('ask_decision', { question: 'Tweet?', recommendation: 'No' });
    await project.call('ask_decision', { task: id, question: 'Buy a licence?', recommendation: 'Buy one seat' });
    await expect(tasks.row('Needs input')).toBeVisible();
    await tasks.expand('Fix');
    await tasks.row('Buy a licence?').click();
    const panel = panelOf(editor.panel);
    await panel.shows('Buy a licence?');
    await readTheQuestion(editor);
    await panel.button('Confirm').click();
    await expect(tasks.row('Answered')).toBeVisible();
    await tasks.expand('Fix');
    await expect(tasks.row('Buy one seat')).toContainText('Buy a licence?');
  });

  await project.call('complete_task', { id, summary: 'Fixed' });
  project.write('.paqad/decisions/tasks/bad.json', '{');
  await expect(tasks.rows).toHaveText([/tasks\/bad.json.*not valid JSON/, /Done.*1/]);
});
