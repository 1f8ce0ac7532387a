import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closedTwice, conflictIn } from '../support/merges';
import type { Project } from '../support/project';
import { violations } from './support/axe';
import { expect, test } from './support/fixtures';
import { historyOf } from './support/history';
import { panelOf } from './support/panel';

function twoAnswers(project: Project) {
  const answers = (chosen: string, rationale: string) => (id: string) =>
    project.call('resolve_decision', { id, chosen, rationale });
  return closedTwice(project, answers('sqs', 'Nothing to run ourselves.'), answers('rabbit', 'We need routing keys.'));
}

test('a merge with two answers is settled from the panel and committed', async ({ openEditor, project }) => {
  const { id, title } = await twoAnswers(project);
  const editor = await openEditor();
  const panel = panelOf(editor.panel);
  const history = historyOf(editor);
  await editor.showSidebar();
  conflictIn(project, 'merge', 'theirs');

  const conflict = panel.frame.getByRole('region', { name: 'Merge conflict' });
  await expect(conflict).toContainText(title);
  await expect(conflict.getByRole('group', { name: 'main: SQS' })).toContainText('Nothing to run ourselves.');
  const theirs = conflict.getByRole('group', { name: 'theirs: RabbitMQ' });
  await expect(theirs).toContainText('We need routing keys.');
  await expect(panel.frame.locator('.problems')).toHaveCount(0);
  await history.lists(['Merge conflicts', title]);
  await expect(history.row('theirs: RabbitMQ')).toBeVisible();
  expect(await violations(editor.panel)).toEqual([]);
  await panel.button('Open the file').click();
  await expect(editor.page.locator('.editor-instance .view-lines')).toContainText('"title"');

  await theirs.getByRole('button', { name: 'Keep this answer' }).click();
  await expect(panel.notice).toContainText('Kept "RabbitMQ"');
  await expect(conflict).toHaveCount(0);
  await editor.toast('No decision is in conflict').getByRole('button', { name: 'Stage Decisions' }).click();
  await expect(editor.toast('Staged 1 decision')).toBeVisible();
  project.git('commit', '-q', '--no-edit');
  const file = `.paqad/decisions/resolved/${id}.json`;
  expect(project.git('show', `HEAD:${file}`)).toBe(project.git('show', `theirs:${file}`));
  expect(project.git('status', '--porcelain')).toBe('');
  await history.lists(['Today', title]);
});

test('a conflict that is settled by hand leaves the panel, and the kept copy follows', async ({
  openEditor,
  project,
}) => {
  await twoAnswers(project);
  conflictIn(project, 'merge', 'theirs');
  const editor = await openEditor();
  await editor.showSidebar();
  await expect(editor.panel.locator('.conflict')).toBeVisible();
  project.git('checkout', '--theirs', '.');
  await expect(editor.panel.locator('.conflict')).toHaveCount(0);
  const shared = join(project.root, '.git/decision-panel');
  const copy = readdirSync(shared, { recursive: true, encoding: 'utf8' }).find((file) => /resolved.D-/.test(file));
  expect(JSON.parse(readFileSync(join(shared, copy!), 'utf8')).chosen).toBe('rabbit');
});
