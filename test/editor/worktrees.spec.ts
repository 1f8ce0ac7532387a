import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { connectMcp, snapshot } from '../support/agents';
import { CLI, Project } from '../support/project';
import { CHECKOUT, openPacket } from '../support/samples';
import { Chat } from './support/chat';
import type { Editor } from './support/editor';
import { expect, test } from './support/fixtures';

const question = (problem: string) => ({ decisions: [{ ...CHECKOUT.decisions[1], problem }] });

function startRepository(project: Project) {
  project.initGit().write('src/cart.ts', 'one\ntwo\nthree\n');
  project.write('.gitignore', '.claude/worktrees\n');
  project.commit('Start');
  return project;
}

async function openPanel(editor: Editor) {
  const panel = await editor.showPanel();
  await expect(panel.frame.locator('main')).toBeVisible({ timeout: 30_000 });
  return panel;
}

test('three agents in three worktrees are answered in one panel, and their branches merge', async ({
  openEditor,
  project,
}) => {
  startRepository(project);
  const checkouts: Record<string, Project> = {
    beside: project.worktree('beside'),
    nested: project.worktree('nested', join(project.root, '.claude/worktrees/nested')),
  };
  const editor = await openEditor();
  const panel = await openPanel(editor);
  expect([project.path(), join(project.root, '.git/decision-panel')].filter(existsSync)).toEqual([]);
  checkouts.later = project.worktree('later');

  const answers: Record<string, string> = { beside: 'Redis', nested: 'Postgres', later: 'Redis' };
  const agents = await Promise.all(
    Object.values(checkouts).map(({ root }) =>
      connectMcp({ command: process.execPath, args: [CLI, 'mcp'], cwd: root }),
    ),
  );
  const results = Object.keys(checkouts).map((branch, index) =>
    agents[index].call('collect_decisions', question(`Storage for ${branch}?`), { timeout: 110_000 }),
  );
  await expect(editor.page.getByRole('button', { name: /is waiting: 3 open decisions/ })).toBeVisible();

  const left = new Set(Object.keys(checkouts));
  let branch = '';
  while (left.size > 0) {
    await expect(panel.heading).toHaveText(new RegExp([...left].join('|')));
    branch = /for (\w+)/.exec(await panel.heading.innerText())![1];
    left.delete(branch);
    await panel.frame.locator('[data-file]').first().click();
    await expect
      .poll(() => editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.uri.fsPath))
      .toBe(join(checkouts[branch].root, 'src/cart.ts'));
    await panel.answer(answers[branch]);
  }
  expect((await Promise.all(results)).map((result) => result.answers[0].label)).toEqual(Object.values(answers));
  await Promise.all(agents.map(({ client }) => client.close()));

  await panel.button('Stage decisions').click();
  await expect.poll(() => checkouts[branch].git('diff', '--cached', '--name-only')).toContain('decisions/resolved/');
  expect([project.git('status', '--porcelain'), existsSync(project.path())]).toEqual(['', false]);
  for (const [name, checkout] of Object.entries(checkouts)) {
    expect(checkout.packets('resolved')).toMatchObject([{ title: `Storage for ${name}?`, branch: name }]);
    checkout.commit('Decide');
    project.git('merge', '--no-edit', name);
  }
  expect(project.names('resolved')).toHaveLength(3);
});

test('a repository, a submodule and worktrees come and go while the window is open', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const panel = await openPanel(editor);
  startRepository(project);

  const library = startRepository(new Project());
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'library');
  project.commit('Add a library');
  library.remove();
  const submodule = new Project(join(project.root, 'library'));
  const { id } = await submodule.call('collect_decisions', question('In the submodule?'));
  await panel.shows('In the submodule?');
  await panel.answer('Redis');
  await panel.shows('Decided');
  expect(await editor.command('decisionPanel.waitForDecisions', { id })).toMatchObject({ status: 'complete' });
  expect(submodule.names('resolved')).toHaveLength(1);
  await expect
    .poll(() => readdirSync(join(project.root, '.git/modules/library/decision-panel/.paqad/decisions/.local/editors')))
    .toHaveLength(1);

  const doomed = project.worktree('doomed');
  const wait = doomed.call('collect_decisions', question('Soon gone?'), []);
  await panel.shows('Soon gone?');
  doomed.write('.paqad/decisions/pending/D-9.json', '{');
  await expect(panel.frame.locator('.problems')).toContainText(`${basename(doomed.root)}: pending/D-9.json`);
  expect(doomed.names('.local/editors')).toEqual([]);
  project.git('worktree', 'remove', '--force', doomed.root);
  await expect(panel.notice).toContainText('was removed. "Soon gone?" went with it');
  expect(await wait).toMatchObject({ closed: [{ reason: 'missing' }] });
  await expect(panel.frame.locator('.problems')).toHaveCount(0);

  const night = project.worktree('night');
  await night.call('ask_decision', { question: 'Which port?', recommendation: 'Use 80.' });
  await panel.shows('Which port?');
  await panel.own.fill('Use 8080');
  const chat = await Chat.open(editor);
  await chat.send('@decisions /pending');
  await expect(chat.response).toContainText('Parked questions · on night');
  project.git('worktree', 'remove', '--force', night.root);
  await expect(panel.notice).toContainText(`This question is now in ${basename(project.root)}`);
  await expect(panel.own).toHaveValue('Use 8080');
  await panel.button('Confirm').click();
  await expect.poll(() => project.names('resolved')).toHaveLength(1);
  expect([doomed.root, night.root].filter(existsSync)).toEqual([]);
});

test('a committed question shows once among workspace folders, and a sandboxed agent finds the window', async ({
  openEditor,
  project,
}) => {
  const main = startRepository(new Project(join(project.root, 'main')));
  main.writePacket('parked', openPacket({ title: 'Committed?' }));
  main.commit('Ask');
  const [linked, sandboxed] = ['linked', 'sandboxed'].map((name) => main.worktree(name, join(project.root, name)));
  symlinkSync(linked.root, join(project.root, 'link'), 'junction');
  project.write('all.code-workspace', { folders: [{ path: 'main' }, { path: 'link' }] });
  const before = snapshot(sandboxed.root);
  const editor = await openEditor({ path: join(project.root, 'all.code-workspace') });
  await (await openPanel(editor)).shows('Committed?');
  await expect(editor.page.locator('.statusbar').getByText('1 decision', { exact: true })).toBeVisible();
  expect(snapshot(sandboxed.root)).toEqual(before);

  // All that an agent leaves when it cannot write to git's directory.
  sandboxed.write('.paqad/decisions/.local/.gitignore', '*\n');
  sandboxed.writePacket('pending', openPacket());
  await expect(editor.page.locator('.statusbar').getByText('2 decisions')).toBeVisible();
  await expect.poll(() => sandboxed.names('.local/editors')).toHaveLength(1);
  await expect.poll(() => sandboxed.git('status', '--porcelain')).toBe('');
});

test('with a window on each worktree, one notifies and both count', async ({ openEditor, project }) => {
  const feature = startRepository(project).worktree('fix-cart');
  const windows = [await openEditor({ path: feature.root }), await openEditor()];
  const toasts = windows.map(({ page }) => page.locator('.notifications-toasts').getByText(/ asks/));
  const count = (text: string) =>
    Promise.all(windows.map(({ page }) => expect(page.locator('.statusbar').getByText(text)).toBeVisible()));

  await feature.call('collect_decisions', question('Which store?'));
  await count('1 decision');
  await expect(toasts[0]).toContainText('asks on fix-cart: Which store?', { timeout: 30_000 });
  await feature.call('collect_decisions', question('Which cache?'));
  await count('2 decisions');
  await expect(toasts[1]).toHaveCount(0);
});
