import { version } from '../../package.json';
import { readExtensionPage } from './support/extensionPage';
import { expect, test } from './support/fixtures';

test("the extension's page starts at its use, and has no dead link or broken picture", async ({ openEditor }) => {
  const editor = await openEditor();
  const readme = await readExtensionPage(editor, 'readme', 'Use it');
  expect(readme).toMatchObject({ deadLinks: [], brokenPictures: 0 });
  expect(readme.text).toContain('Decisions: Connect an Agent');
  expect(readme.text).not.toMatch(/npm run|\]\(/);
  await editor.command('workbench.action.closeAllEditors');
  expect((await readExtensionPage(editor, 'changelog', version)).deadLinks).toEqual([]);
});
