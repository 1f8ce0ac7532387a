// Turns a terminal's bytes into the keys that a `Screen` takes. A browser says which keys were pasted and which repeat.
// A terminal may say neither, so here that is told from how they arrive.
import { emitKeypressEvents, type Interface, type Key as Keypress } from 'node:readline';
import { isEnter, RULE_CHORD, type Key } from '../../inbox/keys';
import { stripControls } from '../../util/text';
import { HeldKeys } from './heldKeys';

/** No hand presses two keys this close together. */
const BURST_MS = 4;
/** A paste whose end never comes must not swallow the keys for good. */
const PASTE_MS = 1000;
/** An Escape with nothing behind it for this long is the key, and no start of a sequence. */
const ESCAPE_MS = 80;
const CAME_WITH_TEXT =
  'That Enter came at once with other keys, so it was not used. Check the screen, then press Enter.';

const NAMES: Record<string, string> = {
  return: 'Enter',
  tab: 'Tab',
  backspace: 'Backspace',
  delete: 'Delete',
  home: 'Home',
  end: 'End',
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
  pageup: 'PageUp',
  pagedown: 'PageDown',
};
/** Ctrl+J, Alt+Enter, and Shift+Enter from the terminals that can tell it from Enter. */
const NEW_LINES = ['\n', '\x1b\r', '\x1b[13;2u'];
const AS_PASTED: Record<string, string> = { Enter: '\n', Tab: '\t' };

export interface KeyListener {
  press(key: Key): void;
  explain(reason: string): void;
}

function keyOf({ sequence = '', name = '', ctrl, meta, shift }: Keypress, at: number): Key | undefined {
  if (NEW_LINES.includes(sequence)) return { name: 'Enter', text: '\n', at };
  // A Mac's terminal keeps Option for itself.
  if (name === 'r' && (ctrl || meta)) return { name: RULE_CHORD, at };
  if (name === 'escape') return { name: 'Escape', at };
  if (/^\P{Cc}$/u.test(sequence))
    return { name: sequence, text: sequence, digit: /\d/.test(sequence) ? Number(sequence) : undefined, at };
  const named = sequence === '\x1bOM' ? 'Enter' : (NAMES[name] ?? (name.length === 1 ? name : undefined));
  return named === undefined
    ? undefined
    : { name: (ctrl ? 'Ctrl+' : meta ? 'Alt+' : shift ? 'Shift+' : '') + named, at };
}

/** Text with a tab or a line break inside it, from a terminal that does not mark its pastes. */
function isUnmarkedPaste(burst: Key[]): boolean {
  const lastText = burst.findLastIndex(({ text }) => text !== undefined);
  return lastText >= 0 && burst.some(({ name }, index) => name === 'Tab' || (name === 'Enter' && index < lastText));
}

export class Keyboard {
  private burst: Key[] = [];
  private pasted: string | undefined;
  private previous: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly held: HeldKeys;

  constructor(private readonly listener: KeyListener) {
    this.held = new HeldKeys((key) => listener.press(key));
  }

  listen(input: NodeJS.ReadableStream): void {
    emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
    input.on('keypress', (_text: unknown, keypress: Keypress) => this.take(keypress));
  }

  stop(input: NodeJS.ReadableStream): void {
    input.removeAllListeners('keypress').pause();
    clearTimeout(this.timer);
    this.burst = [];
    this.held.stop();
  }

  private take(keypress: Keypress): void {
    const { name, sequence = '' } = keypress;
    const key = keyOf(keypress, performance.now());
    const endsLine = this.previous === '\r' && sequence === '\n';
    this.previous = sequence;
    if (name === 'paste-start') this.pasted ??= '';
    else if (name === 'paste-end') this.endPaste();
    else if (this.pasted !== undefined) this.pasted += sequence;
    else if (key && !endsLine) this.burst.push(key);
    clearTimeout(this.timer);
    // Timers run before input is read. After a stall, the rest of the burst may be waiting.
    const timer = setTimeout(
      () => setImmediate(() => this.timer === timer && this.endBurst()),
      this.pasted === undefined ? BURST_MS : PASTE_MS,
    );
    this.timer = timer;
  }

  private endPaste(): void {
    if (this.pasted) this.burst.push({ name: 'Paste', text: stripControls(this.pasted), at: performance.now() });
    this.pasted = undefined;
  }

  private endBurst(): void {
    this.endPaste();
    this.previous = undefined;
    const burst = this.burst.splice(0);
    const [first] = burst;
    if (!first) return;
    if (burst.length === 1) return this.held.take(first);
    if (isUnmarkedPaste(burst)) {
      const text = burst.map(({ name, text }) => text ?? AS_PASTED[name] ?? '').join('');
      return this.held.take({ name: 'Paste', text: stripControls(text), at: first.at });
    }
    for (const key of burst) this.held.take(isEnter(key) ? { ...key, repeat: true } : key);
    if (burst.some(isEnter) && !burst.every(isEnter)) this.listener.explain(CAME_WITH_TEXT);
  }
}
