// A line or a paragraph of somebody's Markdown that keeps its code and emphasis. All else is escaped, so it can only be read.
// A parser would cost the editor's start, and would take `src/**/*.ts` or `__init__` for emphasis.
import { codeSpan, splitAtCode } from './code';
import { escapeMarkdown, oneLine } from './text';

/** These stand for a code span and for a mark of emphasis while the rest is escaped. `oneLine` leaves no controls. */
const [CODE, MARK] = ['\0', '\x01'];
/** Stands for a line's end, and is a space to code and emphasis. */
const BREAK = '\u2002';
const KEPT = new RegExp(`[${CODE}${MARK}]`, 'g');
/** Marks round whole words, which every dialect reads alike. */
const EMPHASIS =
  /(?<=^|[\s("“‘'—–])(\*{1,3}|_{1,3}|~~)(?![\s./,)])((?!\1)\S(?:.{0,600}?[^\s/])??)\1(?=$|\s|[.,;:!?)"”’'—–]+(?:\s|$)|-\p{L}|['’]s\b|[—–])/gu;
/** Escapes that change nothing, once brackets and `<` are escaped. Any other escape is matched so as to pass over it. */
const NEEDLESS = /(?<=[\p{L}\p{N}])\\(_)(?=[\p{L}\p{N}])|\\(!|&(?!\\?#?\w+;))|(?<!^)\\(>)|\\./gmu;

function isEmphasis(mark: string, inner: string): boolean {
  const isName = mark === '__' && /^\w+$/.test(inner);
  return !isName && !inner.startsWith(mark.charAt(0)) && !inner.endsWith(mark.charAt(0));
}

function withoutEmphasis(text: string, marks: string[]): string {
  return text.replace(EMPHASIS, (whole, mark: string, inner: string) => {
    if (!isEmphasis(mark, inner)) return whole;
    marks.push(mark);
    const within = withoutEmphasis(inner, marks);
    marks.push(mark);
    return MARK + within + MARK;
  });
}

/** Text that shows as it is, with no more backslashes than that takes. */
export function escapeText(text: string): string {
  return (
    escapeMarkdown(text)
      .replace(NEEDLESS, (whole, a?: string, b?: string, c?: string) => a ?? b ?? c ?? whole)
      // The start of an address without a scheme, and of the line under a table's head.
      .replace(/(?<!:)\/\/(?=\S)/g, '/\\/')
      .replace(/^:(?=-)/gm, '\\:')
  );
}

/** Code and emphasis may wrap from one line to the next. */
export function inertLines(lines: string[]): string {
  const parts = splitAtCode(lines.map((line) => oneLine(line)).join(BREAK));
  const spans = parts.filter((_part, at) => at % 2 === 1).map((code) => codeSpan(code.replaceAll(BREAK, ' ')));
  const marks: string[] = [];
  const words = withoutEmphasis(parts.filter((_part, at) => at % 2 === 0).join(CODE), marks);
  const kept = words.match(KEPT) ?? [];
  // Escaping strips controls, so a wide space, of which `oneLine` leaves none either, holds their places.
  let at = 0;
  return escapeText(words.replace(KEPT, '\u2003').replaceAll(BREAK, '\n'))
    .replaceAll('\n', '  \n')
    .replace(/\u2003/g, () => (kept[at++] === CODE ? spans : marks).shift() ?? '');
}

export function inertLine(text: string): string {
  return inertLines([text]);
}
