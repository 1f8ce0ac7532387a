// Rules in the real editor: made with one key, counted above their files, and retired from their page.
import { join } from 'node:path';
import { DEPENDENCIES } from '../support/samples';
import { violations } from './support/axe';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

test('one key keeps a rule, its files say so, and its page retires it', async ({ project, openEditor }) => {
  project.initGit().write('package.json', '{ "name": "shop" }\n');
  project.write('README.md', '# Shop\n');
  project.commit('Start');
  const editor = await openEditor();
  const { keyboard } = editor.page;
  const panel = panelOf(editor.panel);
  const lens = editor.page.locator('.codelens-decoration');
  await editor.openFile(join(project.root, 'package.json'));
  await editor.showSidebar();
  const toggle = panel.frame.getByRole('checkbox', { name: 'Keep as a rule for package.json' });

  await project.call('create_decision', { ...DEPENDENCIES, standing: false });
  await panel.shows(DEPENDENCIES.title);
  await expect(toggle).toHaveCount(0);
  await panel.option('No new runtime dependencies').click();
  await keyboard.press('Alt+r');
  await expect(toggle).toBeChecked();
  expect(await violations(panel.frame)).toEqual([]);
  await keyboard.press('Enter');
  await expect.poll(() => project.packets('resolved')).toMatchObject([{ chosen: 'none', standing: true }]);
  await expect(lens).toHaveText('1 rule applies to this file');
  project.commit('Decide');

  const feature = project.worktree('feature');
  await panel.button('Done').click();
  await feature.call('create_decision', { ...DEPENDENCIES, recommendation: 'small' });
  await expect(panel.option('No new runtime dependencies Last time')).not.toBeChecked();
  const warning = panel.frame.getByText('The rule “No new runtime dependencies” still stands after this.');
  await expect(warning).toBeInViewport();
  await panel.option('No new runtime dependencies').click();
  await expect(warning).toBeHidden();
  await panel.option('Only small ones').click();
  await expect(warning).toBeVisible();
  await expect(toggle).toBeChecked();
  await toggle.click();
  await panel.button('Confirm').click();
  await expect
    .poll(() => feature.packets('resolved').map(({ chosen, standing }) => [chosen, standing]))
    .toEqual([
      ['none', true],
      ['small', undefined],
    ]);

  project.git('mv', 'package.json', 'package.jsonc');
  await editor.openFile(join(project.root, 'README.md'));
  await expect(lens).toHaveCount(0);
  await editor.openFile(join(project.root, 'package.jsonc'));
  await expect(lens).toHaveText('1 rule applies to this file');
  await editor.setSetting('decisionPanel.codeLens', false);
  await expect(lens).toHaveCount(0);
  await editor.setSetting('decisionPanel.codeLens', true);
  await lens.getByText('1 rule applies').click();
  await editor.picks.filter({ hasText: DEPENDENCIES.title }).click();
  await expect(editor.tab.getByText('A rule for package.json.')).toBeVisible();
  await editor.tab.getByRole('button', { name: 'Retire this rule' }).click();
  await expect(editor.tab.getByText('A retired rule.')).toBeVisible();
  expect(project.packets('resolved').map(({ retired }) => retired)).toEqual([undefined, true]);
  await editor.openFile(join(project.root, 'package.jsonc'));
  await expect(lens).toHaveCount(0);
});
