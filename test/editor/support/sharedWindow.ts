import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../../support/project';
import { Editor } from './editor';
import { expect, test } from './fixtures';
import { panelOf } from './panel';

/** One window for all the tests of a file, with the panel open and no decisions at the start of each. */
export function sharedWindow() {
  const shared = {
    ...({} as { editor: Editor; project: Project; panel: ReturnType<typeof panelOf> }),
    /** An asker that is still running may write while the folder goes, so this tries until it is gone. */
    clear: () =>
      expect(async () => {
        for (const folder of [shared.project.path('..'), join(shared.project.root, '.git/decision-panel')])
          rmSync(folder, { recursive: true, force: true });
        await expect(shared.panel.frame.getByText('Nothing to decide')).toBeVisible({ timeout: 3000 });
      }).toPass({ timeout: 40_000 }),
  };

  test.beforeAll(async ({ launcher }) => {
    shared.project = new Project().initGit();
    shared.project.write('src/cart.ts', '// Carts\n\nexport const carts = new Map();\n');
    shared.editor = await Editor.open(launcher, shared.project.root, {
      settings: { 'workbench.editor.enablePreview': false },
    });
    shared.panel = panelOf(shared.editor.panel);
  });

  test.beforeEach(async () => {
    await shared.editor.showSidebar();
    await shared.clear();
  });

  // eslint-disable-next-line no-empty-pattern
  test.afterEach(async ({}, testInfo) => {
    if (testInfo.status !== testInfo.expectedStatus)
      await shared.editor.page.screenshot({ path: testInfo.outputPath('window.png') });
  });

  test.afterAll(async () => {
    await shared.editor.close();
    shared.project.remove();
  });
  return shared;
}

/** For a moment after a question appeared unasked, the panel ignores Enter, and clicks where another button was. */
export function readTheQuestion(editor: Editor) {
  return editor.page.waitForTimeout(700);
}
