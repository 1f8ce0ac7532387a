import type { Editor } from './editor';

/** The Tasks tree. */
export function tasksOf({ page, sidebar }: Editor) {
  const pane = sidebar.locator('.pane', { has: page.getByRole('heading', { name: 'Tasks', exact: true }) });
  const rows = pane.getByRole('treeitem');
  const row = (label: string) => rows.filter({ has: page.locator('.label-name', { hasText: label }) });
  return {
    pane,
    rows,
    row,
    async expand(label: string) {
      if ((await row(label).getAttribute('aria-expanded')) === 'false') await row(label).click();
    },
    async menu(label: string, item: string) {
      await row(label).click({ button: 'right' });
      // A menu ignores a click that comes right after it opens.
      await page.getByRole('menuitem', { name: item }).click({ delay: 200 });
    },
  };
}
