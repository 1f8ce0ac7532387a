import { writeFileSync } from 'node:fs';
import { Project } from '../support/project';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';
import { readTheQuestion } from './support/sharedWindow';
import { tasksOf } from './support/tasks';

async function callAs(project: Project, askedBy: string, name: string, input: object = {}) {
  return (await project.cli(['call', name, '--asked-by', askedBy], JSON.stringify(input))).json;
}

test("the tree is the repository's one queue, and follows other checkouts", async ({ openEditor, project }) => {
  project.initGit().commit('Start');
  const editor = await openEditor();
  const { page } = editor;
  const tasks = tasksOf(editor);
  await editor.showSidebar();
  const carts = project.worktree('carts');
  await carts.call('add_task', { id: 'store', title: 'Store carts' });
  await carts.call('add_task', { id: 'go', title: 'Launch', dependsOn: ['store'] });
  await expect(tasks.pane).toBeVisible();
  await editor.command('decisionPanel.tasks.focus');
  await expect(tasks.rows).toHaveText([/To do/, /Store carts/, /Launch.*waits for Store carts/]);

  await test.step('a claim names its agent, and the branch that it then starts', async () => {
    await callAs(carts, 'Codex', 'next_task');
    await expect(tasks.row('Store carts')).toContainText('Codex · carts');
    carts.git('switch', '-qc', 'task/store');
    await expect(tasks.row('Store carts')).toContainText('Codex · task/store');
  });

  await test.step('a file that is saved in place is followed, and opens in its checkout', async () => {
    const [, task] = carts.packets('tasks');
    writeFileSync(carts.path('tasks/store.json'), '{');
    await expect(tasks.row('tasks/store.json')).toContainText('not valid JSON');
    writeFileSync(carts.path('tasks/store.json'), JSON.stringify({ ...task, title: 'Keep carts' }));
    await expect(tasks.row('Launch')).toContainText('waits for Keep carts');
    await tasks.menu('Keep carts', "Open the Task's File");
    await expect
      .poll(() => editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.uri.fsPath))
      .toBe(carts.path('tasks/store.json'));
  });

  await test.step('its question is answered in its checkout, and the task then waits for an agent', async () => {
    await callAs(carts, 'Codex', 'ask_decision', { task: 'store', question: 'Which?', recommendation: 'Redis' });
    await expect(tasks.row('Needs input')).toBeVisible();
    await tasks.expand('Keep carts');
    await tasks.row('Which?').click();
    const panel = panelOf(editor.panel);
    await panel.shows('Which?');
    await readTheQuestion(editor);
    await panel.button('Confirm').click();
    await expect(tasks.row('Keep carts')).toContainText('waiting for an agent · task/store');
    await expect(tasks.row('In progress')).toHaveCount(0);
    expect([carts.names('resolved').length, project.names('resolved').length]).toEqual([1, 0]);
    await tasks.expand('Keep carts');
    await tasks.row('Redis').click();
    await expect(page.locator('.tab.active')).toContainText('Which?');
  });
});

test('a task is renamed and dropped in the tree, also once git has taken its file', async ({ openEditor, project }) => {
  project.initGit();
  await project.call('add_task', { id: 'go', title: 'Launch' });
  project.commit('Start');
  const carts = project.worktree('carts');
  await carts.call('ask_decision', { task: 'store', question: 'Which store?', recommendation: 'Redis' });
  await project.call('add_task', { id: 'go', title: 'Launch', dependsOn: ['store'] });
  carts.git('clean', '-fdq');
  const editor = await openEditor();
  const { page } = editor;
  const tasks = tasksOf(editor);
  await editor.command('decisionPanel.tasks.focus');
  await expect(tasks.row('Launch')).toHaveText([/waits for store/]);

  await tasks.rows.filter({ hasText: /^store/ }).click({ button: 'right' });
  await expect(page.getByRole('menuitem', { name: "Open the Task's File" })).toHaveCount(0);
  await page.getByRole('menuitem', { name: 'Rename' }).click({ delay: 200 });
  await page.locator('.quick-input-box input').fill('Keep carts');
  await page.keyboard.press('Enter');
  await expect(tasks.row('Launch')).toContainText('waits for Keep carts');

  const dialog = page.locator('.monaco-dialog-box');
  await tasks.menu('Keep carts', 'Drop');
  await expect(dialog).toContainText(/Drop "Keep carts"\?.*"Which store\?".*"Launch" depends on it/s);
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  expect((await carts.call('list_open_decisions')).open).toHaveLength(1);
  await tasks.menu('Keep carts', 'Drop');
  await dialog.getByRole('button', { name: 'Drop' }).click();
  await expect(tasks.rows).toHaveText([/To do/, /^Launch$/]);
  await expect.poll(async () => (await carts.call('list_open_decisions')).open).toEqual([]);

  await test.step('the view goes with the last task, though another checkout has its file', async () => {
    await tasks.menu('Launch', 'Drop');
    await dialog.getByRole('button', { name: 'Drop' }).click();
    await expect(tasks.pane).toBeHidden();
    expect((await carts.call('next_task')).task).toBeNull();
  });
});

test("a sign-off opens its checkout's changes, and a submodule has its own queue", async ({ openEditor, project }) => {
  project.initGit().commit('Start');
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', project.root, 'lib');
  await project.call('add_task', { id: 'store', title: 'Store carts' });
  project.commit('Add a task');
  await new Project(`${project.root}/lib`).call('add_task', { id: 'store', title: 'Pick a licence' });
  const carts = project.worktree('carts');
  carts.write('cart.ts', 'export const store = "redis";\n');
  await callAs(carts, 'Codex', 'complete_task', { id: 'store', summary: 'In Redis.' });
  const editor = await openEditor();
  const tasks = tasksOf(editor);
  await editor.command('decisionPanel.tasks.focus');
  await expect(tasks.rows).toHaveText([/Awaiting/, /Store carts.*Codex · carts/, /To do/, /Pick a licence.*lib/]);
  await tasks.menu('Store carts', 'Open Changes');
  await expect(editor.page.locator('.tab.active')).toContainText('Store carts');
  await expect(editor.page.locator('.multiDiffEditor')).toContainText('cart.ts');
});
