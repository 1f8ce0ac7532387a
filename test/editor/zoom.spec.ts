import { CHECKOUT } from '../support/samples';
import { violations } from './support/axe';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

test('at 200 % zoom a list can be answered', async ({ openEditor, project }) => {
  const editor = await openEditor({ browser: { viewport: { width: 640, height: 430 }, deviceScaleFactor: 2 } });
  const panel = panelOf(editor.panel);
  await project.call('collect_decisions', CHECKOUT);
  await editor.showSidebar();
  await panel.answer('Cart and payment');
  await panel.shows(CHECKOUT.decisions[1].problem);
  await expect(panel.heading).toBeInViewport();
  expect(await violations(panel.frame)).toEqual([]);
  expect(await panel.frame.locator('html').evaluate((page) => page.scrollWidth - page.clientWidth)).toBe(0);
});
