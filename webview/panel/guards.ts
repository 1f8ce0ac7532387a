// Keeps a key or a click that was meant for something else from answering a question.
import type { PanelState } from '../../src/protocol/panel';

/** After a question appears unasked, keys count again once the keyboard has been quiet this long. */
const QUIET_MS = 600;
/** The news that the window has focus can arrive just before the click that gave it. */
const FOCUS_CLICK_MS = 150;

let keysWaitUntil = 0;
let clicksWaitUntil = 0;
let formerButtons: DOMRect[] = [];
let lastKeyAt = -Infinity;
let windowFocused = true;
let focusedAt = -Infinity;
let pressFocusedWindow = false;

/** Changes when Enter comes to mean something else. */
function meaningOfEnter(state: PanelState | undefined): string | undefined {
  const topic = state?.list?.topic;
  return topic?.editing || topic?.offer
    ? [topic.decisionId, topic.wording, topic.offer, state?.list?.paused].join()
    : undefined;
}

/** Call it before the new state is drawn. */
export function noteState(state: PanelState, before: PanelState | undefined, prompted: boolean): void {
  const now = performance.now();
  if (state.windowFocused !== (before?.windowFocused ?? true)) {
    windowFocused = state.windowFocused;
    focusedAt = now;
  }
  if (!prompted && meaningOfEnter(state) === meaningOfEnter(before)) return;
  const unasked = !prompted && meaningOfEnter(state) !== undefined;
  const keyMayFollow = document.hasFocus() && (before?.list !== undefined || now - lastKeyAt < QUIET_MS);
  keysWaitUntil = unasked && keyMayFollow ? now + QUIET_MS : 0;
  clicksWaitUntil = unasked ? now + QUIET_MS : 0;
  // A click is in doubt only where it may have been meant for a button that was there a moment ago.
  formerButtons = unasked
    ? [...document.querySelectorAll('vscode-button')].map((button) => button.getBoundingClientRect())
    : [];
}

function landsOnFormerButton({ clientX: x, clientY: y }: MouseEvent): boolean {
  return (
    performance.now() < clicksWaitUntil &&
    formerButtons.some(({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom)
  );
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Listens ahead of everything else on the page. `explain` tells the user why a press did nothing. */
export function installGuards(explain: (reason: string) => void): void {
  const swapped = 'The question has just changed. Read it, then confirm.';

  const onKey = (event: KeyboardEvent): void => {
    lastKeyAt = performance.now();
    const typing = event.target instanceof Element && event.target.localName === 'vscode-text-area';
    // Safari and some input methods mark the Enter that ends a composition by its key code alone.
    if (event.isComposing || event.keyCode === 229) return event.stopImmediatePropagation();
    if (event.repeat && ((event.key === 'Enter' && !event.shiftKey) || (event.key === ' ' && !typing)))
      return swallow(event);
    if (lastKeyAt >= keysWaitUntil || event.ctrlKey || event.metaKey || event.altKey) return;
    keysWaitUntil = lastKeyAt + QUIET_MS;
    if (event.key !== 'Enter' && (typing || !/^[\d ]$/.test(event.key))) return;
    swallow(event);
    explain(swapped);
  };

  const onPress = (): void => {
    pressFocusedWindow = !windowFocused || performance.now() - focusedAt < FOCUS_CLICK_MS;
    // Whatever the editor reports, a second click is a deliberate one.
    windowFocused = true;
  };

  const onClick = (event: MouseEvent): void => {
    const focusing = pressFocusedWindow && event.detail > 0;
    if (!(event.target instanceof Element) || !event.target.closest('[data-decides]'))
      return void (keysWaitUntil = clicksWaitUntil = 0);
    if (focusing) explain('That click brought the window forward. Click again to confirm.');
    else if (landsOnFormerButton(event)) explain(swapped);
    // The second half of a double click would land on the next question.
    else if (event.detail < 2) return;
    swallow(event);
  };

  window.addEventListener('keydown', onKey, true);
  window.addEventListener('pointerdown', onPress, true);
  window.addEventListener('click', onClick, true);
}
