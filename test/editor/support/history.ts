import { expect } from '@playwright/test';
import type { Editor } from './editor';

/** The History view and the decision page of a window. */
export function historyOf(editor: Editor) {
  const pane = editor.sidebar.locator('.pane', { has: editor.page.locator('.pane-header', { hasText: 'History' }) });
  const rows = pane.getByRole('treeitem');
  return {
    pane,
    rows,
    show: () => editor.command('decisionPanel.history.focus'),
    /** The row that shows this text, or the first of an entry whose question is this and takes several. */
    row: (text: string) =>
      rows.filter({ hasText: text }).or(pane.locator(`[role=treeitem][aria-label^=${JSON.stringify(`${text} `)}]`)),
    /** The groups and questions from top to bottom, each put together again. The list's elements are in no order. */
    lists: (labels: string[]) =>
      expect
        .poll(() =>
          rows.evaluateAll((all) =>
            all
              .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
              .map(
                (row) =>
                  (row.ariaLabel?.startsWith('Continued: ') ? ' ' : '\n') +
                  row.querySelector('.label-name')?.textContent,
              )
              .join('')
              .split('\n')
              .filter(Boolean),
          ),
        )
        .toEqual(labels),
    async pick(command: string, text: string) {
      // The closing palette gives the focus back to a page, which can take it late enough to close the picker.
      await expect(async () => {
        await editor.palette(`Decisions: ${command}`);
        await editor.picks.filter({ hasText: text }).first().click({ timeout: 5000 });
      }).toPass({ timeout: 30_000 });
    },
    shows: (title: string) => expect(editor.tab.getByRole('heading', { level: 1 })).toHaveText(title),
  };
}
