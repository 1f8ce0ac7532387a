import { test as base } from '@playwright/test';
import { NEWEST } from '../../../scripts/lib/editors.mjs';
import { Project } from '../../support/project';
import { Editor } from './editor';
import { launch, type Launcher, type LaunchOptions, type WindowOptions } from './launchers';

export { expect } from '@playwright/test';

interface Fixtures {
  /** An empty scratch folder. */
  project: Project;
  /** Opens a window, on `project` unless told otherwise. */
  openEditor: (options?: WindowOptions & { path?: string }) => Promise<Editor>;
}

export const test = base.extend<Fixtures, LaunchOptions & { launcher: Launcher }>({
  version: [process.env.VSCODE_VERSION ?? NEWEST, { option: true, scope: 'worker' }],
  checksTrust: [false, { option: true, scope: 'worker' }],
  extraExtensions: [undefined, { option: true, scope: 'worker' }],
  vsix: [undefined, { option: true, scope: 'worker' }],
  launcher: [
    async ({ version, checksTrust, extraExtensions, vsix }, use) => {
      const launcher = await launch({ version, checksTrust, extraExtensions, vsix });
      await use(launcher);
      await launcher.stop();
    },
    { scope: 'worker', timeout: 600_000 },
  ],
  // eslint-disable-next-line no-empty-pattern
  project: async ({}, use) => {
    const project = new Project();
    await use(project);
    project.remove();
  },
  openEditor: async ({ launcher, project }, use, testInfo) => {
    const editors: Editor[] = [];
    await use(async ({ path = project.root, ...options } = {}) => {
      editors.push(await Editor.open(launcher, path, options));
      return editors.at(-1)!;
    });
    for (const [index, editor] of editors.entries()) {
      if (testInfo.status !== testInfo.expectedStatus)
        await editor.page.screenshot({ path: testInfo.outputPath(`window-${index + 1}.png`) }).catch(() => undefined);
      await editor.close();
    }
  },
});
