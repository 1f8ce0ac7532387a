// White space that carries meaning: in a string, and as the indent of some languages. `git blame -w` passes over both.
import { paced } from '../../util/paced';
import { blamedLines, wholeFile, type BlamedLine, type Excerpt, type Line, type Run } from './gitOutput';
import { essenceOf } from './movedLines';

const INDENTED = /(\.(py[iw]?|ya?ml|sass|styl|pug|haml|slim|coffee|nim|hs|elm|fsx?|gd|bzl|mk)|(^|\/)(gnu)?makefile)$/i;

function indentOf({ file, text }: Line): string | undefined {
  return INDENTED.test(file) ? /^\ufeff?([ \t]*)/.exec(text)?.[1] : undefined;
}

function mayMatter({ file, text }: Line): boolean {
  return INDENTED.test(file) || /["'`]/.test(text);
}

/** Passes over changes of white space, but stops at those that have to be looked at. */
export async function blamedWithSpacing(run: Run, excerpt: Excerpt): Promise<BlamedLine[]> {
  const loose = await blamedLines(run, excerpt);
  const exact = loose.some(mayMatter) ? await blamedLines(run, excerpt, true) : [];
  return loose.map((line, at) => {
    const last = exact[at];
    const isSkipped = excerpt.skip && last?.commit === excerpt.commit;
    return last && last.commit !== line.commit && !isSkipped && mayMatter(line) ? { ...last, isRespaced: true } : line;
  });
}

export interface Respacing {
  line: BlamedLine;
  /** The line in the commit's parent, if git finds it there. */
  before?: BlamedLine;
  change?: 'string' | 'indent';
}

/** What a commit did to some lines of one file, given in their order. */
export async function respacings(run: Run, commit: string, file: string, lines: BlamedLine[]): Promise<Respacing[]> {
  const numbers = new Set(lines.map(({ number }) => number));
  // Blame stops at the commit's parents, and so gives each line's place there.
  const places = await blamedLines(run, { commit: `${commit}^!`, file, numbers });
  const texts = new Map<string, Line[]>();
  for (const place of places) {
    const key = `${place.commit}:${place.file}`;
    if (!texts.has(key)) texts.set(key, (await wholeFile(run, place.commit, place.file)).added);
  }
  const found: Respacing[] = [];
  await paced(lines.entries(), ([at, line]) => {
    const before = places[at];
    const old =
      before?.commit === commit
        ? undefined
        : before && texts.get(`${before.commit}:${before.file}`)?.[before.number - 1];
    if (!old) found.push({ line });
    else if (essenceOf(old.text) !== essenceOf(line.text)) found.push({ line, before, change: 'string' });
    else found.push({ line, before, change: indentOf(old) === indentOf(line) ? undefined : 'indent' });
  });
  return found;
}
