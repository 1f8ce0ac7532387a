import { join } from 'node:path';
import { THEMES, type Theme } from '../editor/support/editor';
import { expect, test } from '../editor/support/fixtures';
import { panelOf } from '../editor/support/panel';
import { ROOT } from '../support/project';
import { DEPENDENCIES, resolvedPacket } from '../support/samples';

test('a rule', async ({ openEditor, project }, info) => {
  const manifest = { name: 'shop', version: '2.4.0', type: 'module', dependencies: { pg: '^8.13.0' } };
  project.initGit().write('package.json', manifest);
  const options = ['Node 22', 'Node 20'].map((label, index) => ({ option_key: `node${index}`, label }));
  const earlier = { files: ['package.json'], recommendation: null };
  project.writePacket(
    'resolved',
    resolvedPacket({ ...earlier, title: 'Which Node do we support?', options, chosen: 'node1', standing: true }),
  );
  project.writePacket('resolved', resolvedPacket({ ...DEPENDENCIES, ...earlier, chosen: 'none', standing: false }));
  project.commit('Start');
  const settings = { 'editor.minimap.enabled': false, 'problems.visibility': false };
  const editor = await openEditor({ settings, browser: { viewport: { width: 1000, height: 900 } } });
  await editor.openFile(join(project.root, 'package.json'));
  // VS Code draws no lens in an editor that loses the focus first.
  await expect(editor.page.locator('.codelens-decoration')).toHaveText('1 rule and 1 decision apply to this file');
  await editor.showSidebar();
  await editor.setSidebarWidth(380);
  const context = 'The importer could use a CSV library. Each one that we add needs a security review.';
  await project.cli(
    ['call', 'create_decision', '--asked-by', 'Claude Code'],
    JSON.stringify({ ...DEPENDENCIES, context, recommendation: 'none' }),
  );
  await expect(panelOf(editor.panel).option('Last time')).toBeVisible();
  const { y } = (await editor.sidebar.boundingBox())!;
  const shoot = (path: string) => editor.page.screenshot({ path, clip: { x: 0, y, width: 1000, height: 700 } });
  await shoot(join(ROOT, 'media/screenshots/rules.png'));
  await editor.setSidebarWidth(250);
  for (const theme of Object.keys(THEMES) as Theme[]) {
    await editor.setTheme(theme);
    await shoot(info.outputPath(`${theme}.png`));
  }
});
