// Ranks decisions by BM25. A posting is one small integer, which keeps 10,000 decisions in a few megabytes.
import { optionTexts } from '../core/option';
import { lastClosedFirst, type Packet } from '../core/packet';
import { DEFAULT_CATEGORY } from '../core/question';
import { Vocabulary, type Leeway, type Term } from './vocabulary';
import { chunksOf, isUnspaced, wordsOf } from './words';

/** A posting holds a decision's slot above these bits, and in them how much the term counts there. */
const COUNT_BITS = 6;
const MAX_COUNT = 2 ** COUNT_BITS - 1;
const SATURATION = 3;
const LENGTH_EFFECT = 0.5;
const MAX_QUERY_WORDS = 48;
/** Looking for near misses is the slow part, and a long query does not need it. */
const MAX_TOLERATED_WORDS = 10;
/** Only this much of a field is indexed, so that one huge packet cannot stall the process. */
const MAX_FIELD_LENGTH = 20_000;

export interface Match {
  packet: Packet;
  score: number;
}

export function bestFirst(a: Match, b: Match): number {
  return b.score - a.score || lastClosedFirst(a.packet, b.packet);
}

function weightedTexts(packet: Packet): [text: string, weight: number][] {
  const { title, answer, options, context, category, collection, task, files, recommendationReason } = packet;
  return [
    [title, 6],
    [answer?.label ?? '', 3],
    [answer?.rationale ?? packet.withdrawnReason ?? '', 2],
    [options.flatMap(optionTexts).join(' '), 1],
    [context === title ? '' : context, 1],
    [
      [category === DEFAULT_CATEGORY ? '' : category, collection?.title, task, recommendationReason, ...files].join(
        ' ',
      ),
      1,
    ],
  ];
}

export class SearchIndex {
  private readonly vocabulary: Vocabulary = new Vocabulary();
  /** By slot. A removed decision leaves a gap, which its postings still point to. */
  private readonly packets: (Packet | undefined)[] = [];
  private readonly lengths: number[] = [];
  private readonly slots: Map<Packet, number> = new Map();
  private totalLength: number = 0;

  /** Whether gaps outnumber decisions, so that a new index would be better. */
  get isMostlyGaps(): boolean {
    return this.packets.length > 2 * this.slots.size + 100;
  }

  /** Removes what is not among these decisions, and returns those that it lacks. */
  keepOnly(decisions: readonly Packet[]): Packet[] {
    const lacking = decisions.filter((packet) => !this.slots.has(packet));
    if (this.slots.size + lacking.length === decisions.length) return lacking;
    const kept = new Set(decisions);
    for (const [packet, slot] of this.slots) {
      if (kept.has(packet)) continue;
      this.packets[slot] = undefined;
      this.slots.delete(packet);
    }
    return lacking;
  }

  add(packet: Packet): void {
    const slot = this.packets.push(packet) - 1;
    this.slots.set(packet, slot);
    let length = 0;
    for (const [text, weight] of weightedTexts(packet)) {
      for (const chunk of chunksOf(text.slice(0, MAX_FIELD_LENGTH))) {
        for (const { postings } of this.vocabulary.learn(chunk)) {
          const last = postings.at(-1) ?? -1;
          if (last >> COUNT_BITS !== slot) postings.push((slot << COUNT_BITS) + weight);
          else if ((last & MAX_COUNT) + weight <= MAX_COUNT) postings[postings.length - 1] = last + weight;
          length++;
        }
      }
    }
    this.lengths.push(length);
    this.totalLength += length;
  }

  /** How much a word tells decisions apart. */
  rarityOf(word: string): number {
    return this.rarity(this.vocabulary.exactly(word));
  }

  /** The best matches, best first. `weigh` scales a decision's score, and 0 leaves it out. */
  search(query: string, limit: number, weigh: (packet: Packet) => number, tolerant: boolean = true): Match[] {
    const words = [...new Set(wordsOf(query.slice(0, 2000)))].slice(0, MAX_QUERY_WORDS);
    const scores = new Float32Array(this.packets.length);
    const found = new Uint8Array(this.packets.length);
    for (const [at, word] of words.entries()) {
      const leeway = at === words.length - 1 ? 'half-typed' : 'misspelt';
      const ofWord = this.scoresOf(word, tolerant && at < MAX_TOLERATED_WORDS ? leeway : 'none');
      for (let slot = 0; slot < ofWord.length; slot++) {
        if (!ofWord[slot]) continue;
        scores[slot] = (scores[slot] ?? 0) + (ofWord[slot] ?? 0);
        found[slot] = (found[slot] ?? 0) + 1;
      }
    }
    // One shared character says little in a script that is compared by characters.
    const fewest = words.length >= 3 && words.every(isUnspaced) ? 2 : 1;
    for (let slot = 0; slot < scores.length; slot++) {
      const [packet, count] = [this.packets[slot], found[slot] ?? 0];
      scores[slot] = packet && count >= fewest ? (scores[slot] ?? 0) * Math.sqrt(count) * weigh(packet) : 0;
    }
    return this.best(scores, limit);
  }

  private best(scores: Float32Array, limit: number): Match[] {
    const least = Math.max(scores.toSorted().at(-limit) ?? 0, Number.MIN_VALUE);
    const matches: Match[] = [];
    this.packets.forEach((packet, slot) => {
      const score = scores[slot] ?? 0;
      if (packet && score >= least) matches.push({ packet, score });
    });
    return matches.sort(bestFirst).slice(0, limit);
  }

  private rarity(term: Term | undefined): number {
    const holders = term?.postings.length ?? 0;
    return Math.log(1 + (this.packets.length - holders + 0.5) / (holders + 0.5));
  }

  /** Each decision's score for its best reading of a word. */
  private scoresOf(word: string, leeway: Leeway): Float32Array {
    const scores = new Float32Array(this.packets.length);
    const perWord = (SATURATION * LENGTH_EFFECT * this.packets.length) / (this.totalLength || 1);
    // A rare near miss must not outrank the common word that was typed.
    const ceiling = this.rarityOf(word);
    for (const [term, sureness] of this.vocabulary.readings(word, leeway)) {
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
