// What a browser's text box does by itself: a caret, and the keys that edit around it.
import colours from 'picocolors';
import type { Key } from '../../inbox/keys';
import { plain, withCursor, wrap } from './text';

export interface BoxContent {
  text: string;
  caret: number;
}

const graphemes = new Intl.Segmenter();

function characterAt(text: string, index: number): string {
  return graphemes.segment(text).containing(index)?.segment ?? '';
}

/** Undefined for a key that means nothing in a box. */
export function afterKey({ text, caret }: BoxContent, key: Key): BoxContent | undefined {
  const [before, after] = [text.slice(0, caret), text.slice(caret)];
  const [left, right] = [caret - characterAt(text, caret - 1).length, caret + characterAt(text, caret).length];
  const wordStart = before.trimEnd().length - (before.trimEnd().split(/\s/).at(-1)?.length ?? 0);
  const wordEnd = caret + (/^\s*\S*/.exec(after)?.[0].length ?? 0);
  const [lineStart, lineEnd] = [before.lastIndexOf('\n') + 1, caret + `${after}\n`.indexOf('\n')];
  const to = (place: number): BoxContent => ({ text, caret: place });
  const without = (from: number, end: number): BoxContent => ({
    text: text.slice(0, from) + text.slice(end),
    caret: from,
  });
  if (key.text !== undefined) return { text: before + key.text + after, caret: caret + key.text.length };
  const effects: [string[], BoxContent][] = [
    [['ArrowLeft', 'Ctrl+b'], to(left)],
    [['ArrowRight', 'Ctrl+f'], to(right)],
    [['Ctrl+ArrowLeft', 'Alt+ArrowLeft', 'Alt+b'], to(wordStart)],
    [['Ctrl+ArrowRight', 'Alt+ArrowRight', 'Alt+f'], to(wordEnd)],
    [['Home', 'Ctrl+a'], to(lineStart)],
    [['End', 'Ctrl+e'], to(lineEnd)],
    [['Backspace'], without(left, caret)],
    [['Delete', 'Ctrl+d'], without(caret, right)],
    [['Ctrl+w', 'Alt+Backspace'], without(wordStart, caret)],
    [['Ctrl+u'], without(lineStart, caret)],
    [['Ctrl+k'], without(caret, lineEnd)],
  ];
  return effects.find(([names]) => names.includes(key.name))?.[1];
}

/** `caret` is given while the box has the focus. */
export function boxLines(text: string, placeholder: string, width: number, caret?: number): string[] {
  if (text === '') {
    const shown = caret === undefined ? placeholder : withCursor(placeholder.charAt(0)) + placeholder.slice(1);
    return wrap(colours.dim(shown), width);
  }
  if (caret === undefined) return wrap(plain(text), width, 'kept');
  const under = characterAt(text, caret);
  const isVisible = /^\S/.test(under);
  // A space would let the line break inside the mark.
  const cell = withCursor(isVisible ? plain(under) : '\u00a0');
  const rest = text.slice(caret + (isVisible || under === ' ' ? under.length : 0));
  return wrap(plain(text.slice(0, caret)) + cell + plain(rest), width, 'kept');
}
