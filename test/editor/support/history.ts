import { expect } from '@playwright/test';
import type { Editor } from './editor';

/** The History view, the picker and the decision page of a window. */
export function historyOf(editor: Editor) {
  const pane = editor.sidebar.locator('.pane', { has: editor.page.locator('.pane-header', { hasText: 'History' }) });
  const rows = pane.getByRole('treeitem');
  const picks = editor.page.locator('.quick-input-list .monaco-list-row');
  return {
    pane,
    rows,
    picks,
    show: () => editor.command('decisionPanel.history.focus'),
    row: (text: string) => rows.filter({ hasText: text }),
    /** The rows from top to bottom, less those that only carry an answer. The list's elements are in no order. */
    lists: (labels: string[]) =>
      expect
        .poll(() =>
          rows.evaluateAll((all) =>
            all
              .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
              .map((row) => row.querySelector('.label-name')?.textContent)
              .filter(Boolean),
          ),
        )
        .toEqual(labels),
    async pick(command: string, text: string) {
      // The closing palette gives the focus back to a page, which can take it late enough to close the picker.
      await expect(async () => {
        await editor.palette(`Decisions: ${command}`);
        await picks.filter({ hasText: text }).first().click({ timeout: 5000 });
      }).toPass({ timeout: 30_000 });
    },
    shows: (title: string) => expect(editor.tab.getByRole('heading', { level: 1 })).toHaveText(title),
    notification: (text: string) => editor.page.locator('.notifications-toasts', { hasText: text }),
    clipboard: () => editor.evaluate((vscode) => vscode.env.clipboard.readText()),
  };
}
