// What the measurements in a window share.
import type { Locator } from '@playwright/test';
import type { Editor } from '../editor/support/editor';
import { expect } from '../editor/support/fixtures';
import { CHECKOUT } from '../support/samples';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 21);
export const rounds = (count = ROUNDS) => Array.from({ length: count }, (_, round) => round);

/** Arms a watch in a page, and gives the function that fetches the time at which the text entered it. */
export async function whenShown(root: Locator, text: string, within = 'body') {
  await root.evaluate(
    (element, [text, within]) => {
      (window as any).shownAt = new Promise((resolve) =>
        new MutationObserver((_changes, observer) => {
          const now = Date.now();
          if (![...document.querySelectorAll(within)].some((node) => node.textContent!.includes(text))) return;
          observer.disconnect();
          resolve(now);
        }).observe(element, { subtree: true, childList: true, characterData: true }),
      );
    },
    [text, within],
  );
  return () => root.evaluate(() => (window as any).shownAt as Promise<number>);
}

/** Presses Enter, and gives the time from the key's event to the end of the first frame that has the text. */
export async function enterUntilDrawn(root: Locator, text: string, within: string) {
  await root.evaluate(
    (element, [text, within]) => {
      let pressedAt = NaN;
      window.addEventListener('keydown', ({ timeStamp }) => (pressedAt = timeStamp), { capture: true, once: true });
      (window as any).took = new Promise((resolve) =>
        new MutationObserver((_changes, observer) => {
          if (![...document.querySelectorAll(within)].some((node) => node.textContent!.includes(text))) return;
          observer.disconnect();
          // A message that is sent as a frame begins arrives once it has been laid out and painted.
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve(performance.now() - pressedAt);
          requestAnimationFrame(() => port2.postMessage(''));
        }).observe(element, { subtree: true, childList: true, characterData: true }),
      );
    },
    [text, within],
  );
  // As a user would, who has read the question.
  await root.page().waitForTimeout(1000);
  await root.page().keyboard.press('Enter');
  // Asking for the result sooner would compete with what is measured.
  await root.page().waitForTimeout(400);
  return root.evaluate(() => (window as any).took as Promise<number>);
}

export function threeTopics(question: string) {
  return {
    title: question,
    decisions: CHECKOUT.decisions.slice(0, 3).map((topic, index) => (index ? topic : { ...topic, problem: question })),
  };
}

export async function openPanel(editor: Editor) {
  await editor.showSidebar();
  await expect(editor.panel.locator('main')).toBeVisible();
  // Lets the window finish starting.
  await editor.page.waitForTimeout(5000);
  return editor.panel.locator('body');
}

/** The extension host's share of a core, in per cent, once it has come to rest. */
export async function idleCpu(editor: Editor) {
  await editor.page.waitForTimeout(45_000);
  return editor.evaluate(async () => {
    const start = process.cpuUsage();
    await new Promise((resolve) => setTimeout(resolve, 30_000));
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 300_000;
  });
}
