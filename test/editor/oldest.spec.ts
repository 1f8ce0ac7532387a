import { OLDEST } from '../../scripts/lib/editors.mjs';
import { readExtensionPage } from './support/extensionPage';
import { expect, test } from './support/fixtures';
import { mainJobTests } from './support/mainJob';

test.use({ version: OLDEST });
test.describe(`on VS Code ${OLDEST}`, mainJobTests);

// From 1.103 the page loads pictures only from the web.
test("the extension's page shows the picture that it holds", async ({ openEditor }) => {
  const editor = await openEditor();
  const { widths, deadLinks } = await readExtensionPage(editor, 'readme', 'Use it');
  expect({ widths, deadLinks }).toEqual({ widths: [440], deadLinks: [] });
});
