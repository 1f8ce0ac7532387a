import { expect, type FrameLocator } from '@playwright/test';

/** The panel's page, by the names that a screen reader hears. */
export function panelOf(frame: FrameLocator) {
  const button = (name: string) => frame.getByRole('button', { name, exact: true });
  const option = (label: string) =>
    frame
      .locator('input')
      .and(frame.getByRole('radio', { name: label }).or(frame.getByRole('checkbox', { name: label })));
  return {
    frame,
    button,
    option,
    heading: frame.getByRole('heading', { level: 2 }),
    own: frame.getByRole('textbox', { name: 'Your own answer' }),
    rationale: frame.getByRole('textbox', { name: 'Rationale' }),
    notice: frame.getByRole('status'),
    presence: frame.locator('.presence'),
    topic: (label: string) =>
      frame.getByRole('navigation', { name: 'Topics' }).getByRole('button', { name: `${label}:` }),
    async shows(text: string) {
      await expect(this.heading).toHaveText(text, { timeout: 30_000 });
    },
    /** Picks an option and confirms it. */
    async answer(label: string) {
      await option(label).click();
      await button('Confirm').click();
    },
    async discuss(note: string) {
      await button('Discuss').click();
      await frame.getByRole('textbox', { name: 'Note to discuss' }).fill(note);
      await button('Discuss').click();
    },
    async more(item: string) {
      await button('More actions').click();
      await frame.getByRole('menuitem', { name: item }).click();
    },
  };
}

/** The key must come right after the question however slow the machine is, so the page presses it. */
export function pressEnterOnArrival(frame: FrameLocator, question: string) {
  return frame.locator('body').evaluate(
    (body, question) =>
      new MutationObserver((_changes, observer) => {
        if (document.querySelector('h2')?.textContent !== question) return;
        observer.disconnect();
        document.activeElement!.dispatchEvent(
          new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true }),
        );
      }).observe(body, { characterData: true, childList: true, subtree: true }),
    question,
  );
}

export const SHORTCUT = process.platform === 'darwin' ? 'Control+Shift+D' : 'Shift+Alt+Q';
