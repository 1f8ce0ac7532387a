import { expect, type FrameLocator } from '@playwright/test';
import axe from 'axe-core';

/** What axe-core finds in a webview's page, with all its default rules. */
export async function violations(page: FrameLocator) {
  const root = page.locator('html');
  await root.evaluate((_, source) => void ('axe' in window || window.eval(source)), axe.source);
  const found: axe.AxeResults = await root.evaluate(() => (window as any).axe.run(document));
  expect(found.passes.map(({ id }) => id)).toContain('color-contrast');
  return found.violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
  );
}
