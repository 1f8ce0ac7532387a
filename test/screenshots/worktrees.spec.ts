import { join } from 'node:path';
import { DEMO_LIST, makeDemoProject } from '../../scripts/lib/demo.mjs';
import { expect, test } from '../editor/support/fixtures';
import { Project, ROOT } from '../support/project';

const [STORAGE, GUESTS, , PAYMENTS] = DEMO_LIST.decisions;

test('three agents in three worktrees', async ({ openEditor, project: scratch }) => {
  const shop = new Project(makeDemoProject(join(scratch.root, 'shop')));
  shop.initGit().commit('Start');
  const editor = await openEditor({
    path: shop.root,
    settings: {
      'breadcrumbs.enabled': false,
      'editor.minimap.enabled': false,
      'window.commandCenter': false,
      'git.enabled': false,
    },
    browser: { viewport: { width: 1040, height: 740 } },
  });
  const panel = await editor.showPanel();
  await editor.setSidebarWidth(370);
  await editor.sidebar.getByRole('button', { name: 'History Section' }).click();
  const asks = [
    ['Claude Code', 'cart-storage', STORAGE],
    ['Claude Code', 'guest-checkout', GUESTS],
    ['Codex', 'payments', PAYMENTS],
  ];
  for (const [asker, name, decision] of asks) {
    const worktree = shop.worktree(`feature/${name}`, join(scratch.root, name));
    void worktree.call('collect_decisions', { decisions: [decision] }, ['--asked-by', asker]);
    await expect.poll(() => worktree.names('pending')).toHaveLength(1);
    await panel.shows(STORAGE.problem);
  }
  await editor.openFile(join(scratch.root, 'cart-storage/src/cart.ts'), 7);
  await panel.button('Also open, with an agent waiting 2').click();
  await expect(panel.frame.getByRole('list', { name: /Codex.*feature\/payments/ })).toContainText('Codex is waiting');
  await editor.page.mouse.move(700, 600);
  await editor.page.waitForTimeout(1500);
  await expect(editor.page.locator('.statusbar .codicon-loading')).toHaveCount(0, { timeout: 60_000 });
  await editor.page.screenshot({ path: join(ROOT, 'media/screenshots/worktrees.png') });
  shop.remove();
});
