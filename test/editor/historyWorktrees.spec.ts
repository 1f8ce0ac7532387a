import { decision } from '../support/historyShop';
import { expect, test } from './support/fixtures';
import { historyOf } from './support/history';

test("another worktree's decision has a page, and a lost one can be restored or forgotten", async ({
  openEditor,
  project,
}) => {
  const old = decision('Where are carts stored?', ['Postgres', 'Redis']);
  project.initGit().writePacket('resolved', old);
  project.commit('Start');
  const other = project.worktree('carts');
  const next = decision(old.title, ['Postgres', 'Redis'], 1, {
    supersedes: old.id,
    files: ['only-there.ts'],
    branch: 'carts',
  });
  other.write('only-there.ts', '');
  other.writePacket('resolved', next);
  for (const problem of ['Ship it?', 'Which queue?']) {
    await project.call('collect_decisions', {
      title: problem,
      decisions: [{ id: 'a', problem, suggestions: ['A', 'B'] }],
    });
    await project.call('resolve_decision', { id: project.packets('pending')[0].id, chosen: 'A' });
  }
  project.git('clean', '-fdq');

  const editor = await openEditor();
  const history = historyOf(editor);
  const page = editor.tab;
  await history.show();
  await history.row('Replaced on carts').first().click();
  await page.getByText('Redis').first().click();
  await expect(page.getByText(/^On carts, in the checkout/)).toBeVisible();
  await expect(page.getByRole('button', { name: 'Stage' })).toBeVisible();
  await page.getByRole('button', { name: 'Stage' }).click();
  await expect.poll(() => other.git('diff', '--cached', '--name-only')).toContain(next.id);
  await expect(editor.toast('Staged 1 decision on carts.')).toBeVisible();
  await page.getByText('only-there.ts').click();
  await expect
    .poll(() => editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.uri.fsPath))
    .toContain(other.root);

  await history.row('Which queue?').click();
  await editor.picks.filter({ hasText: 'Forget' }).click();
  await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Forget' }).click();
  await expect(history.row('Which queue?')).toHaveCount(0);
  await history.row('Ship it?').click();
  await editor.picks.filter({ hasText: 'Read' }).click();
  await expect(page.getByRole('button', { name: 'Restore and stage' })).toBeVisible();
  // A page that has only just opened can still take the focus, which closes a picker.
  await expect(async () => {
    await history.row('Ship it?').click();
    await editor.picks.filter({ hasText: 'Restore' }).click({ timeout: 3000 });
  }).toPass();
  await expect(history.row('Removed by git')).toHaveCount(0);
  expect(
    project
      .packets('resolved')
      .map(({ title }) => title)
      .sort(),
  ).toEqual(['Ship it?', old.title]);

  await editor.command('decisionPanel.changeDecision', { root: project.root, id: next.id });
  await expect(editor.panel.getByRole('radio', { name: /Redis/ })).toBeChecked();
});
