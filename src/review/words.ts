// Turns text into the words that search compares.

/** Unicode scripts are slow to look up, which would add 3 ms to every start. */
function lazyPattern(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source, flags));
}

/** Scripts that put no spaces between words, and Korean, which glues endings on. */
const UNSPACED = '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}';
const anyUnspaced = lazyPattern(`[${UNSPACED}]`, 'u');
const scriptRuns = lazyPattern(`[${UNSPACED}]+|[^${UNSPACED}]+`, 'gu');
const NOT_ASCII = /[\u0080-\uffff]/;
const LONGEST_WORD = 40;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };

const STOP_WORDS = new Set(
  `a about an and are as at be been but by can could did do does for from had has have how i if in into is it its of on
   or our s should so t that the their them then there these this to us was we were what when where which while who why
   will with would you`.split(/\s+/),
);

/** The stretches of text between spaces and ASCII punctuation. They repeat, so what `wordsOf` makes of one can be kept. */
export function chunksOf(text: string): string[] {
  return text.match(/[A-Za-z0-9\u00a1-\uffff]+/g) ?? [];
}

const HYPHENATED = /(?<![a-z0-9\u00c0-\u052f])[a-z0-9\u00c0-\u052f]+(?:[-\u2010\u2011][a-z0-9\u00c0-\u052f]+)+/gi;
const HYPHEN = /[-\u2010\u2011]/;
const LONGEST_COMPOUND = 24;

/** What is written with hyphens, as it would be without: each pair of neighbours, and the whole. */
export function compoundsOf(text: string): string[] {
  if (!HYPHEN.test(text)) return [];
  return (text.match(HYPHENATED) ?? [])
    .flatMap((hyphenated) => {
      const parts = hyphenated.toLowerCase().split(HYPHEN);
      const pairs = parts.slice(1).map((part, at) => `${parts[at]}${part}`);
      return parts.length > 2 ? [...pairs, parts.join('')] : pairs;
    })
    .filter((compound) => compound.length <= LONGEST_COMPOUND && !/^\d/.test(compound));
}

/** By each word of a query, what it makes with a neighbour or two: "log in" may be written "login". */
export function joinsIn(query: string): Map<string, string[]> {
  const joins = new Map<string, string[]>();
  const chunks = chunksOf(query).filter((chunk) => !isUnspaced(chunk) && chunk !== 'a');
  for (let at = 0; at < chunks.length - 1; at++)
    for (const parts of [chunks.slice(at, at + 2), chunks.slice(at, at + 3)]) {
      const joined = wordsOf(parts.join('').toLowerCase());
      if (joined.length !== 1 || /^\d/.test(parts[0] ?? '')) continue;
      for (const word of wordsOf(parts.join(' '))) joins.set(word, [...(joins.get(word) ?? []), ...joined]);
    }
  return joins;
}

function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
}

/** Each character and each pair of neighbours, which finds a word without knowing where words end. */
function characterPairs(run: string): string[] {
  const characters = [...run];
  return characters.flatMap((character, at) =>
    at === 0 ? [character] : [`${characters[at - 1]}${character}`, character],
  );
}

/** `cartStore` is found by `cartstore`, `cart` and `store`. */
function withParts(word: string): string[] {
  const parts = word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u);
  return (parts.length > 1 ? [word, ...parts] : parts).map((part) =>
    part
      .slice(0, LONGEST_WORD)
      .toLowerCase()
      .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter),
  );
}

export function isUnspaced(word: string): boolean {
  return NOT_ASCII.test(word) && anyUnspaced().test(word);
}

/** Lower-case words without accents, the commonest English ones left out. */
export function wordsOf(text: string): string[] {
  const runs = NOT_ASCII.test(text)
    ? (withoutAccents(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).flatMap((run) => run.match(scriptRuns()) ?? [])
    : chunksOf(text);
  return runs
    .flatMap((run) => (isUnspaced(run) ? characterPairs(run) : withParts(run)))
    .filter((word) => !STOP_WORDS.has(word));
}

/** Applied in order, each where it leaves at least three letters. */
const ENDINGS: [RegExp, string][] = [
  [/ie[sd]$/, 'y'],
  [/(?<![su])s$/, ''],
  [/(?<=[aeiouy].*)(ing|(?<!e)ed)$|(?<=.{4})ly$/, ''],
  [/(?<=.{4})(ation|ator|ate|at|ment|ness|ity|able|ion|er)$/, ''],
  [/e$/, ''],
  [/(?<=(.))\1$/, ''],
  [/(?<=.{3}[iy])z$/, 's'],
];

/** An English word without its ending: `store`, `stores`, `stored` and `storing` are one. */
export function stemOf(word: string): string {
  if (!/^[a-z]{4,}$/.test(word)) return word;
  return ENDINGS.reduce((stem, [ending, replacement]) => {
    const shorter = stem.replace(ending, replacement);
    return shorter.length < 3 ? stem : shorter;
  }, word);
}
