// Which of a commit's added lines it only moved or laid out anew. `git blame -M -C` would miss a short line, and take a
// copy for a move, where this asks that the commit removed the line somewhere.
import { paced } from '../../util/paced';
import type { Hunk, Line } from './gitOutput';

/** So many letters and digits in a row are not alike by chance. */
const TELLING_LENGTH = 20;
const MOST_CANDIDATES = 50;
/** Any commit may well remove a line of these in one place, and write one in another. */
const KEYWORDS =
  /\b(return|true|false|null|nil|none|undefined|if|else|try|catch|finally|break|continue|default|pass|end|done|fi|err|error|div)\b/gi;
/** A string on one line. An apostrophe starts none. */
const STRING = /(?:["`]|(?<![\p{L}\p{N}])[rbfu]{0,2}')(?<=(.))(?:\\.|(?!\1)[^\\]){0,500}\1/gu;

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

function weightOf({ text }: Line): number {
  return text.replace(/[^\p{L}\p{N}]+/gu, '').length;
}

/** Without what a formatter changes: white space outside strings, the kind of quotes, and a comma or semicolon that ends something. */
export function essenceOf(text: string): string {
  return text
    .replace(STRING, (string) => string.replace(/\$\{[^{}]*\}|(\s)/g, (code, space?: string) => (space ? '\0' : code)))
    .replace(/\s+/g, '')
    .replaceAll("'", '"')
    .replace(/[,;](?=[)\]}]|$)/g, '');
}

/** What a line sets or calls. */
function headOf({ text }: Line): string {
  return essenceOf(text).split(/[:=(]/, 1).join();
}

/** Where a hunk says the same in other lines, each new line with the old one that it starts in. */
function rewrapped({ removed, added }: Hunk): [Line, Line][] {
  const whole = (lines: Line[]): string => essenceOf(lines.map(({ text }) => text.trim().replace(/;$/, '')).join(' '));
  if (removed.length === 0 || whole(removed) !== whole(added)) return [];
  let [at, passed, reached] = [0, 0, 0];
  return added.map((line) => {
    while (at < removed.length - 1 && passed + weightOf(removed[at] as Line) <= reached)
      passed += weightOf(removed[at++] as Line);
    reached += weightOf(line);
    return [line, removed[at] as Line];
  });
}

export class MovedLines {
  private readonly removed: { line: Line; essence: string }[] = [];
  /** From an essence to its places in `removed`. */
  private readonly places: Map<string, number[]> = new Map();

  static async among(hunks: Hunk[]): Promise<MovedLines> {
    const moved = new MovedLines();
    await paced(
      hunks.flatMap(({ removed }) => removed),
      (line) => moved.noteRemoved(line),
    );
    return moved;
  }

  /** By the number of each line that these hunks of one file add, the line that it was before. */
  async sourcesIn(hunks: Hunk[]): Promise<Map<number, Line>> {
    const sources = new Map<number, Line>();
    const rest: { line: Line; essence: string; hunk: Hunk }[] = [];
    for (const hunk of hunks) {
      for (const [line, source] of rewrapped(hunk)) sources.set(line.number, source);
      await paced(hunk.added, (line) => {
        const essence = essenceOf(line.text);
        if (essence && !sources.has(line.number)) rest.push({ line, essence, hunk });
      });
    }
    await paced(rest.entries(), ([at, { line, essence, hunk }]) => {
      if (sources.has(line.number)) return;
      const run = this.longestRun(essence, (ahead) => rest[at + ahead]?.essence);
      if (this.isMove(run, hunk))
        run.forEach((source, ahead) => sources.set(rest[at + ahead]?.line.number ?? 0, source));
      // A diff often keeps a block's closing bracket, for the block that followed.
      const above = hasWords(line.text) ? undefined : sources.get(line.number - 1);
      if (above && !sources.has(line.number)) sources.set(line.number, above);
    });
    return sources;
  }

  private noteRemoved(line: Line): void {
    const essence = essenceOf(line.text);
    if (!essence) return;
    const places = this.places.get(essence) ?? [];
    if (places.length < MOST_CANDIDATES) this.places.set(essence, [...places, this.removed.length]);
    this.removed.push({ line, essence });
  }

  private longestRun(first: string, essenceAhead: (ahead: number) => string | undefined): Line[] {
    let [start, longest] = [0, 0];
    for (const place of this.places.get(first) ?? []) {
      let length = 1;
      while (place + length < this.removed.length && this.removed[place + length]?.essence === essenceAhead(length))
        length++;
      if (length > longest) [start, longest] = [place, length];
    }
    return this.removed.slice(start, start + longest).map(({ line }) => line);
  }

  private isMove(run: Line[], { removed: replaced }: Hunk): boolean {
    const telling = run.filter(({ text }) => /\p{L}/u.test(text.replace(KEYWORDS, '')));
    const isLong = telling.reduce((total, line) => total + weightOf(line), 0) >= TELLING_LENGTH;
    if (isLong && telling.length > 1) return true;
    // `retries: 3` in place of `retries: 5` is an edit, even if another `retries: 3` went.
    const near = replaced.length <= MOST_CANDIDATES ? replaced : [];
    const isEdit = (source: Line): boolean => !near.includes(source) && near.map(headOf).includes(headOf(source));
    const isOnlyOne = ({ text }: Line): boolean => this.places.get(essenceOf(text))?.length === 1;
    return telling.some((source) => !isEdit(source) && (isLong || isOnlyOne(source)));
  }
}
