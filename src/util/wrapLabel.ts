// A tree's row holds one line, and an extension cannot measure it. So text is wrapped by an estimate, for a wide font at 13 px.

const WIDTHS: [RegExp, number][] = [
  [/[\p{M}\u200b-\u200d]/u, 0],
  [/[ ijlI.,:;'|/\\]/, 4.1],
  [/[ftr!()[\]-]/, 5.1],
  [/[mwMW@%#&+=<>]/, 12],
  [/[\u2e80-\u{10ffff}]/u, 14],
  [/\p{Lu}/u, 9.3],
];
const USUAL_WIDTH = 8;

const known = new Map<string, number>();

function widthOf(text: string): number {
  let width = 0;
  for (const character of text) {
    if (!known.has(character)) known.set(character, WIDTHS.find(([kind]) => kind.test(character))?.[1] ?? USUAL_WIDTH);
    width += known.get(character) ?? 0;
  }
  return width;
}

/** One line of text as lines of about `pixels`, broken at spaces where it has them. The last takes all that is left. */
export function wrapLabel(text: string, pixels: number, mostLines: number): string[] {
  const pieces = text.split(/(?= )/).flatMap((word) => (widthOf(word) > pixels ? [...word] : word));
  const lines: string[] = [];
  let [line, width] = ['', 0];
  for (const piece of pieces) {
    const added = widthOf(piece);
    if (line && added > 0 && width + added > pixels && lines.length < mostLines - 1) {
      lines.push(line);
      line = piece.trimStart();
      width = widthOf(line);
    } else {
      line += piece;
      width += added;
    }
  }
  return [...lines, line];
}
