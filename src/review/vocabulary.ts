// The words of all decisions, and which of them a searcher may have meant.
import SearchableMap from 'minisearch/SearchableMap';
import { isUnspaced, stemOf, wordsOf } from './words';

/** All forms of one word. */
export interface Term {
  /** Where it occurs. `SearchIndex` owns the format. Those that were saved are a view of one long array. */
  postings: number[] | Int32Array;
}

export interface SavedVocabulary {
  terms: [stem: string, postingCount: number, spellings: string[]][];
  /** Those of each term in turn. */
  postings: Int32Array;
}

/** How far a word may be from its spelling in a decision. English endings never count. */
export type Leeway = 'none' | 'misspelt' | 'half-typed';

/** How sure a reading is, against 1 for the word itself. */
const BEGINNING = 0.7;
const OTHER_ENDING = 0.6;
const ONE_SLIP = 0.7;
const TWO_SLIPS = 0.45;
/** A word that occurs as typed was probably meant as typed. */
const DOUBT_IF_KNOWN = 0.4;
const SHORTEST_HALF = 2;
const LONGEST_KEPT_CHUNK = 24;

function swapsOf(word: string): string[] {
  return Array.from(
    { length: word.length - 1 },
    (_, at) => `${word.slice(0, at)}${word[at + 1]}${word[at]}${word.slice(at + 2)}`,
  );
}

export class Vocabulary {
  private readonly byStem: Map<string, Term> = new Map();
  private readonly bySpelling: SearchableMap<Term> = new SearchableMap();
  private readonly byChunk: Map<string, Term[]> = new Map();

  constructor({ terms, postings }: SavedVocabulary = { terms: [], postings: new Int32Array() }) {
    let end = 0;
    for (const [stem, count, spellings] of terms) {
      const term = { postings: postings.subarray(end, (end += count)) };
      this.byStem.set(stem, term);
      for (const spelling of spellings) this.bySpelling.set(spelling, term);
    }
  }

  saved(): SavedVocabulary {
    const spellings = new Map<Term, string[]>([...this.byStem.values()].map((term) => [term, []]));
    for (const [spelling, term] of this.bySpelling) spellings.get(term)?.push(spelling);
    const postings = new Int32Array([...spellings.keys()].reduce((sum, term) => sum + term.postings.length, 0));
    const terms: SavedVocabulary['terms'] = [];
    let end = 0;
    for (const [stem, term] of this.byStem) {
      postings.set(term.postings, end);
      end += term.postings.length;
      terms.push([stem, term.postings.length, spellings.get(term) ?? []]);
    }
    return { terms, postings };
  }

  /** The terms of a chunk of text, new ones added. */
  learn(chunk: string): Term[] {
    let terms = this.byChunk.get(chunk);
    if (terms) return terms;
    terms = wordsOf(chunk).map((word) => {
      const stem = stemOf(word);
      const term = this.byStem.get(stem) ?? { postings: [] };
      this.byStem.set(stem, term);
      if (!isUnspaced(word)) this.bySpelling.set(word, term);
      return term;
    });
    if (chunk.length <= LONGEST_KEPT_CHUNK && !isUnspaced(chunk)) this.byChunk.set(chunk, terms);
    return terms;
  }

  exactly(word: string): Term | undefined {
    return this.byStem.get(stemOf(word));
  }

  /** The pairs of known words that an unknown one can be cut into. */
  halvesOf(word: string): [Term, Term][] {
    if (this.exactly(word) || isUnspaced(word) || !/\D/.test(word)) return [];
    const halves: [Term, Term][] = [];
    for (let at = SHORTEST_HALF; at <= word.length - SHORTEST_HALF; at++) {
      const [first, second] = [this.exactly(word.slice(0, at)), this.exactly(word.slice(at))];
      if (first && second) halves.push([first, second]);
    }
    return halves;
  }

  /** What a word may mean, and how surely. */
  readings(word: string, leeway: Leeway): Map<Term, number> {
    const exact = this.exactly(word);
    const readings = new Map<Term, number>(exact && [[exact, 1]]);
    if (leeway === 'none' || isUnspaced(word)) return readings;
    const offer = (term: Term | undefined, sureness: number): void => {
      if (term) readings.set(term, Math.max(readings.get(term) ?? 0, sureness * (exact ? DOUBT_IF_KNOWN : 1)));
    };
    if (leeway === 'half-typed' || word.length >= 4)
      for (const term of this.bySpelling.atPrefix(word).values()) offer(term, BEGINNING);
    // One digit off is another number, not a slip.
    if (word.length < 4 || /\d/.test(word)) return readings;
    for (const swapped of swapsOf(word)) offer(this.exactly(swapped), ONE_SLIP);
    for (const [term, slips] of this.bySpelling.fuzzyGet(word, word.length >= 7 && !exact ? 2 : 1).values())
      offer(term, slips <= 1 ? ONE_SLIP : TWO_SLIPS);
    // This serves the endings of languages other than English.
    if (word.length >= 7)
      for (const term of this.bySpelling.atPrefix(word.slice(0, Math.max(6, word.length - 3))).values())
        offer(term, OTHER_ENDING);
    return readings;
  }
}
