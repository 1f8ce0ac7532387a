// Ranks decisions by BM25. A posting is one small integer, which keeps 10,000 decisions in a few megabytes.
import { bestFirst, weightedTexts, type Entry, type Match } from './entry';
import { Vocabulary, type Leeway, type SavedVocabulary, type Term } from './vocabulary';
import { chunksOf, compoundsOf, isUnspaced, joinsIn, wordsOf } from './words';

/** A posting holds a decision's slot above these bits, and in them how much the term counts there. */
const COUNT_BITS = 6;
const MAX_COUNT = 2 ** COUNT_BITS - 1;
const SATURATION = 3;
const LENGTH_EFFECT = 0.5;
const MAX_QUERY_WORDS = 48;
/** Looking for near misses is the slow part, and a long query does not need it. */
const MAX_TOLERATED_WORDS = 10;
/** How sure it is that two words, anywhere in a decision, are the one that was typed. */
const IN_HALVES = 0.7;

export interface Found {
  /** Best first. */
  matches: Match[];
  /** How many there are, beyond the limit too. */
  total: number;
}

interface Options {
  limit: number;
  /** Scales a score, and 0 leaves the entry out. */
  weigh: (entry: Entry) => number;
  /** Whether a word may be spelt otherwise. */
  tolerant?: boolean;
  /** What scores less than this share of the best is no match. */
  weakestShare?: number;
}

/** An index with no gaps, as plain data. */
export interface SavedIndex<Name> extends SavedVocabulary {
  entries: Name[];
  lengths: number[];
}

export class SearchIndex {
  private readonly vocabulary: Vocabulary;
  /** By slot. A removed decision leaves a gap, which its postings still point to. */
  private readonly entries: (Entry | undefined)[];
  private readonly lengths: number[];
  private readonly slots: Map<Entry, number>;
  private totalLength: number;

  constructor(saved?: SavedIndex<Entry>) {
    const { entries = [], lengths = [] } = saved ?? {};
    this.vocabulary = new Vocabulary(saved);
    this.entries = entries;
    this.lengths = lengths;
    this.slots = new Map(entries.map((entry, slot) => [entry, slot]));
    this.totalLength = lengths.reduce((sum, length) => sum + length, 0);
  }

  saved<Name>(nameOf: (entry: Entry) => Name): SavedIndex<Name> {
    return { entries: [...this.slots.keys()].map(nameOf), lengths: this.lengths, ...this.vocabulary.saved() };
  }

  /** Whether gaps outnumber decisions, so that a new index would be better. */
  get isMostlyGaps(): boolean {
    return this.entries.length > 2 * this.slots.size + 100;
  }

  /** Removes what is not among these decisions, and returns those that it lacks. */
  keepOnly(decisions: readonly Entry[]): Entry[] {
    const lacking = decisions.filter((entry) => !this.slots.has(entry));
    if (this.slots.size + lacking.length === decisions.length) return lacking;
    const kept = new Set(decisions);
    for (const [entry, slot] of this.slots) {
      if (kept.has(entry)) continue;
      this.entries[slot] = undefined;
      this.slots.delete(entry);
    }
    return lacking;
  }

  add(entry: Entry): void {
    const slot = this.entries.push(entry) - 1;
    this.slots.set(entry, slot);
    let length = 0;
    for (const [text, weight] of weightedTexts(entry)) {
      for (const chunk of chunksOf(text)) length += this.post(chunk, slot, weight);
      for (const compound of compoundsOf(text)) this.post(compound, slot, weight);
    }
    this.lengths.push(length);
    this.totalLength += length;
  }

  /** How much a word tells decisions apart. */
  rarityOf(word: string): number {
    return this.rarity(this.vocabulary.exactly(word));
  }

  search(query: string, { limit, weigh, tolerant = false, weakestShare = 0 }: Options): Found {
    const text = query.slice(0, 2000);
    const words = [...new Set(wordsOf(text))].slice(0, MAX_QUERY_WORDS);
    const joins = tolerant ? joinsIn(text) : undefined;
    const scores = new Float32Array(this.entries.length);
    const found = new Uint8Array(this.entries.length);
    for (const [at, word] of words.entries()) {
      const leeway = at === words.length - 1 ? 'half-typed' : 'misspelt';
      const ofWord = this.scoresOf(word, tolerant && at < MAX_TOLERATED_WORDS ? leeway : 'none', joins?.get(word));
      for (let slot = 0; slot < ofWord.length; slot++) {
        if (!ofWord[slot]) continue;
        scores[slot] = (scores[slot] ?? 0) + (ofWord[slot] ?? 0);
        found[slot] = (found[slot] ?? 0) + 1;
      }
    }
    // One shared character says little in a script that is compared by characters.
    const fewest = words.length >= 3 && words.every(isUnspaced) ? 2 : 1;
    for (let slot = 0; slot < scores.length; slot++) {
      const [entry, count] = [this.entries[slot], found[slot] ?? 0];
      scores[slot] = entry && count >= fewest ? (scores[slot] ?? 0) * Math.sqrt(count) * weigh(entry) : 0;
    }
    return this.best(scores, limit, weakestShare);
  }

  /** Returns how many words the chunk has. */
  private post(chunk: string, slot: number, weight: number): number {
    const terms = this.vocabulary.learn(chunk);
    for (const term of terms) {
      const postings = Array.isArray(term.postings) ? term.postings : (term.postings = Array.from(term.postings));
      const last = postings.at(-1) ?? -1;
      if (last >> COUNT_BITS !== slot) postings.push((slot << COUNT_BITS) + weight);
      else if ((last & MAX_COUNT) + weight <= MAX_COUNT) postings[postings.length - 1] = last + weight;
    }
    return terms.length;
  }

  private best(scores: Float32Array, limit: number, weakestShare: number): Found {
    const sorted = scores.toSorted();
    const weakest = Math.max((sorted.at(-1) ?? 0) * weakestShare, Number.MIN_VALUE);
    const least = Math.max(sorted.at(-limit) ?? 0, weakest);
    const matches: Match[] = [];
    let total = 0;
    this.entries.forEach((entry, slot) => {
      const score = scores[slot] ?? 0;
      if (score >= weakest) total++;
      if (entry && score >= least) matches.push({ entry, score });
    });
    return { matches: matches.sort(bestFirst).slice(0, limit), total };
  }

  private rarity(term: Term | undefined): number {
    const holders = term?.postings.length ?? 0;
    return Math.log(1 + (this.entries.length - holders + 0.5) / (holders + 0.5));
  }

  /** Each decision's score for its best reading of a word. */
  private scoresOf(word: string, leeway: Leeway, joins: string[] = []): Float32Array {
    const readings = this.vocabulary.readings(word, leeway);
    for (const term of joins.flatMap((joined) => this.vocabulary.exactly(joined) ?? [])) readings.set(term, 1);
    // A rare near miss must not outrank the common word that was typed.
    const ceiling = this.rarityOf(word);
    const scores = this.scoresOfTerms(readings, ceiling);
    for (const halves of leeway === 'none' ? [] : this.vocabulary.halvesOf(word)) {
      const [first, second] = halves.map((term) => this.scoresOfTerms([[term, IN_HALVES]], ceiling));
      first?.forEach(
        (score, slot) => (scores[slot] = Math.max(scores[slot] ?? 0, Math.min(score, second?.[slot] ?? 0))),
      );
    }
    return scores;
  }

  private scoresOfTerms(readings: Iterable<[term: Term, sureness: number]>, ceiling: number): Float32Array {
    const scores = new Float32Array(this.entries.length);
    const perWord = (SATURATION * LENGTH_EFFECT * this.entries.length) / (this.totalLength || 1);
    for (const [term, sureness] of readings) {
      const worth = sureness * Math.min(ceiling, this.rarity(term));
      for (const posting of term.postings) {
        const slot = posting >> COUNT_BITS;
        const count = posting & MAX_COUNT;
        const damping = SATURATION * (1 - LENGTH_EFFECT) + perWord * (this.lengths[slot] ?? 0);
        scores[slot] = Math.max(scores[slot] ?? 0, (worth * count) / (count + damping));
      }
    }
    return scores;
  }
}
