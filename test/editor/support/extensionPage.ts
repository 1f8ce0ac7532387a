import type { Editor } from './editor';
import { expect } from './fixtures';

/** Opens a tab of the extension's page, and gives its text, its pictures' widths and the links that lead nowhere. */
export async function readExtensionPage(editor: Editor, tab: 'readme' | 'changelog', heading: string) {
  await editor.command('extension.open', 'decision-panel.decision-panel', tab);
  const page = editor.page
    .locator('iframe.webview')
    .filter({ visible: true })
    .contentFrame()
    .frameLocator('#active-frame');
  await expect(page.getByRole('heading', { name: heading, exact: true })).toBeVisible();
  return page.locator('body').evaluate(async (body) => {
    const pictures = [...body.querySelectorAll('img')];
    await Promise.allSettled(pictures.map((picture) => picture.decode()));
    return {
      text: body.textContent,
      widths: pictures.map(({ naturalWidth }) => naturalWidth),
      brokenPictures: pictures.filter(({ naturalWidth, offsetWidth }) => naturalWidth === 0 && offsetWidth > 0).length,
      deadLinks: [...body.querySelectorAll('a')]
        .filter((link) => !/^(https:|#)/.test(link.getAttribute('href') ?? ''))
        .map(({ textContent }) => textContent),
    };
  });
}
