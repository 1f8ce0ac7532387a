// Hands the page's keys to the screen, whose rules say what they do.
import { RULE_CHORD, type Key } from '../../src/inbox/keys';
import { focusAt } from './focus';
import { screen } from './host';

/** The keys without a character that mean something on a form or in a text box. */
const NAMED = /^(Enter|Escape|Tab|Backspace|Delete|Home|End|Arrow\w+)$/;
/** With a modifier these edit text, so the keys typed ahead around one cannot count without it. */
const EDITING = /^(Backspace|Delete|Home|End|Arrow\w+|[axyz])$/i;
const IS_MAC = navigator.userAgent.includes('Macintosh');
export const ALT_KEY = IS_MAC ? '⌥' : 'Alt+';
export const RULE_KEY = `${ALT_KEY}R`;

function keyOf(event: KeyboardEvent): Key | undefined {
  const { key: name, code, shiftKey, ctrlKey, metaKey, altKey, repeat } = event;
  const at = performance.now();
  // Option and some layouts put another character on that key.
  const isR = /^[a-z]$/i.test(name) ? name.toLowerCase() === 'r' : code === 'KeyR';
  if (isR && altKey && !ctrlKey && !metaKey && !shiftKey && !event.getModifierState('AltGraph'))
    return { name: RULE_CHORD, repeat, at };
  // On macOS, Option types characters as AltGr does elsewhere.
  const types = event.getModifierState('AltGraph') || (IS_MAC && [...name].length === 1 && !ctrlKey && !metaKey);
  if ((ctrlKey || metaKey || altKey) && !types) return EDITING.test(name) ? { name: `Chord+${name}`, at } : undefined;
  if (name === 'Enter' && shiftKey) return { name, text: '\n', at };
  if (NAMED.test(name)) return { name: shiftKey ? `Shift+${name}` : name, repeat, at };
  if ([...name].length > 1) return undefined;
  const digit = /^(\d)$/.exec(name) ?? (shiftKey || altKey ? null : /^Digit(\d)$/.exec(code));
  return { name, text: name, digit: digit ? Number(digit[1]) : undefined, repeat, at };
}

function onKeyDown(event: KeyboardEvent): void {
  // Safari and some input methods mark the Enter that ends a composition by its key code alone.
  if (event.isComposing || event.keyCode === 229) return event.stopImmediatePropagation();
  const isForMenu = /^(Arrow|Escape$)/.test(event.key) && document.querySelector('[role=menu]') !== null;
  const scrolls = /^Arrow/.test(event.key) && event.target instanceof Element && event.target.matches('pre, table');
  const key = isForMenu || scrolls ? undefined : keyOf(event);
  if (!key || !screen.press(key, focusAt(event.target))) return;
  event.preventDefault();
  // The editor would open its Run menu.
  if (key.name === RULE_CHORD) event.stopImmediatePropagation();
}

function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain');
  const focus = focusAt(document.activeElement);
  if (text && screen.press({ name: 'Paste', text, at: performance.now() }, focus)) event.preventDefault();
}

export function installKeys(): void {
  window.addEventListener('keydown', onKeyDown, true);
  window.addEventListener('paste', onPaste, true);
  // Firefox clicks a row when Space comes up, although the screen has dealt with the key.
  window.addEventListener('keyup', (event) => {
    if (event.key === ' ' && typeof focusAt(event.target) === 'number') event.preventDefault();
  });
}
