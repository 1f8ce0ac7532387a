// Search finds anything that shares a word. A precedent has to be about the same thing.
import type { Packet } from '../core/packet';
import type { Decided } from '../store/closed/decided';
import { bestFirst, type Entry } from './entry';
import { isRecord, stands } from './records/record';
import type { Records } from './records/records';
import { searchIndexOf } from './search';
import type { SearchIndex } from './searchIndex';
import { stemOf, wordsOf } from './words';

const CANDIDATES = 20;
export const MOST_PRECEDENTS = 3;
const LEAST_CLOSENESS = 0.35;
const OPTION_WEIGHT = 0.6;
/** Keeps the weights sane in a short history, where every known word looks common. */
const BASE_RARITY = 2;
/** Words that phrase a question or an answer, and name no subject. */
const PHRASING = `yes no not ok use go keep add make want need like prefer choose pick now later new one all any other may must
     shall my me ahead proceed allow deny approve accept recommended recommendation option approach way best`;
/** Worked out on first use, to spare activation. */
let phrasingStems: Set<string> | undefined;

type Profile = Map<string, number>;

function optionText({ options, answer }: Packet): string {
  return [...options.map(({ label }) => label), answer?.typed].join(' ').slice(0, 2000);
}

/** What may stand for its options. A record often lists none, and has its subject in its title or in its first sentence. */
function optionTextsOf(entry: Entry): string[] {
  if (!isRecord(entry)) return [optionText(entry)];
  return ['', entry.options.join(' ').slice(0, 2000), entry.outcome.replace(/(?<=[.!?]) .*/, '')];
}

function profileOf(index: SearchIndex, title: string, options: string): Profile {
  const phrasing = (phrasingStems ??= new Set(wordsOf(PHRASING).map(stemOf)));
  const profile: Profile = new Map();
  const note = (text: string, weight: number): void => {
    for (const word of wordsOf(text)) {
      const stem = stemOf(word);
      if (!phrasing.has(stem)) profile.set(stem, weight * (BASE_RARITY + index.rarityOf(word)));
    }
  };
  note(options, OPTION_WEIGHT);
  note(title.slice(0, 1000), 1);
  return profile;
}

/** The cosine of two profiles. One shared word is chance, unless it is all that either says. */
function closeness(a: Profile, b: Profile): number {
  const shared = [...a].filter(([stem]) => b.has(stem));
  if (shared.length < Math.min(2, Math.max(a.size, b.size, 1))) return 0;
  const product = shared.reduce((sum, [stem, weight]) => sum + weight * (b.get(stem) ?? 0), 0);
  return product / (Math.hypot(...a.values()) * Math.hypot(...b.values()));
}

/** Up to three answers or records on the same subject that still stand, closest first. */
export async function findPrecedents(decided: Decided, asked: Packet, records?: Records): Promise<Entry[]> {
  // Sign-offs all read alike, and each is about its own task.
  if (asked.kind === 'approval') return [];
  const standing = new Set((await records?.refresh())?.all.filter(stands));
  const index = await searchIndexOf(decided, records);
  const isSibling = ({ collection }: Packet): boolean => !!collection && collection.id === asked.collection?.id;
  // The question may be another checkout's, where its number means another packet.
  const isItself = ({ id, createdAt }: Packet): boolean => id === asked.id && createdAt === asked.createdAt;
  const eligible = (packet: Packet): boolean =>
    packet.answer !== undefined &&
    !packet.retired &&
    !isItself(packet) &&
    packet.kind !== 'approval' &&
    !isSibling(packet) &&
    !decided.isReplaced(packet);
  const weigh = (entry: Entry): number => Number(isRecord(entry) ? standing.has(entry) : eligible(entry));
  const profile = profileOf(index, asked.title, optionText(asked));
  const scoreOf = (entry: Entry): number =>
    Math.max(...optionTextsOf(entry).map((options) => closeness(profile, profileOf(index, entry.title, options))));
  return index
    .search(`${asked.title} ${optionText(asked)}`, { limit: CANDIDATES, weigh })
    .matches.map(({ entry }) => ({ entry, score: scoreOf(entry) }))
    .filter(({ score }) => score >= LEAST_CLOSENESS)
    .sort(bestFirst)
    .map(({ entry }) => entry)
    .slice(0, MOST_PRECEDENTS);
}
