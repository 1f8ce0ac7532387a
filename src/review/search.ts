import pLimit, { type LimitFunction } from 'p-limit';
import { standingOf, STANDINGS } from '../core/rule';
import { asScope } from '../core/scope';
import type { Decided } from '../store/closed/decided';
import { fileMatcher, overlaps } from './applying';
import { bestFirst, newestFirst, TITLE_WEIGHT, weightedTexts, type Entry, type Match } from './entry';
import { isRecord, stands, type DecisionRecord } from './records/record';
import { recordsOf, type Records } from './records/records';
import { SearchIndex, type Found } from './searchIndex';
import { namedBy } from './searchNames';
import { chunksOf, wordsOf } from './words';

/** What stands today comes before what it replaced. */
const OUTDATED_WEIGHT = 0.7;
/** A match this far below the best is noise. */
const WEAKEST_SHARE = 0.1;
/** Above any score that words can earn. */
const NAMED_SCORE = Number.MAX_VALUE;

export interface Query {
  text?: string;
  /** Relative to the project. */
  file?: string;
  /** Whether git may be asked for the file's former names. */
  useGit?: boolean;
  limit: number;
  /** Also find questions that were closed without an answer. */
  withdrawn?: boolean;
}

interface Kept {
  index?: SearchIndex;
  /** Gives the index to begin with, which holds nothing but decisions that are there now. */
  start: () => SearchIndex;
  inTurn: LimitFunction;
  /** One index serves all worktrees, and each has its own records. */
  records: Set<Records>;
}

const indexes = new WeakMap<Decided, Kept>();

function keptFor(decided: Decided): Kept {
  const kept = indexes.get(decided) ?? { start: () => new SearchIndex(), inTurn: pLimit(1), records: new Set() };
  indexes.set(decided, kept);
  return kept;
}

export function startIndexWith(decided: Decided, start: Kept['start']): void {
  keptFor(decided).start = start;
}

/** Catches up with the decisions on disk, and indexes what is new among them and among the records as last read. */
export async function searchIndexOf(decided: Decided, records?: Records): Promise<SearchIndex> {
  return indexOfAllRead(await decided.refresh(), records);
}

function indexOfAllRead(decided: Decided, records?: Records): Promise<SearchIndex> {
  const kept = keptFor(decided);
  if (records) kept.records.add(records);
  return kept.inTurn(async () => {
    const index = (kept.index = kept.index?.isMostlyGaps === false ? kept.index : kept.start());
    const entries = ([] as Entry[]).concat(decided.decisions, ...[...kept.records].map(({ all }) => all));
    await decided.history.visit(index.keepOnly(entries), (entry) => index.add(entry));
    return index;
  });
}

function isCurrent(decided: Decided, entry: Entry): boolean {
  return isRecord(entry) ? stands(entry) : entry.state === 'resolved' && !decided.isReplaced(entry);
}

/** The order of `weightiestFirst` as a score, with a record among the design choices, and what no longer stands last. */
function weightOf(decided: Decided, entry: Entry): number {
  if (!isCurrent(decided, entry)) return 0;
  return STANDINGS.length - STANDINGS.indexOf(isRecord(entry) ? 'choice' : standingOf(entry));
}

async function testOfFile(
  { history, links }: Decided,
  file: string,
  useGit: boolean,
): Promise<(entry: Entry) => boolean> {
  const [isAbout, path] = [(await fileMatcher(history.store.root, links, useGit))(file), asScope(file) ?? file];
  const mentions = (record: DecisionRecord): boolean =>
    [record.path, ...record.files].some((named) => overlaps(named, path));
  return (entry) => (isRecord(entry) ? mentions(entry) : isAbout(entry));
}

/** The commonest words are not indexed, so a query of nothing else is looked for as a phrase. */
function phraseScorer(text: string): (entry: Entry) => number {
  const words = chunksOf(text.replace(/[^a-z]+/gi, ' '));
  if (words.length === 0) return () => 0;
  const start = `\\b${words.slice(0, 20).join('\\W+')}`;
  const [whole, halfTyped] = [new RegExp(`${start}\\b`, 'i'), new RegExp(start, 'i')];
  return (entry) =>
    weightedTexts(entry).reduce((sum, [field, weight]) => sum + (whole.test(field) ? weight : 0), 0) +
    (halfTyped.test(entry.title) ? TITLE_WEIGHT : 0);
}

function firstOf(matches: Match[], limit: number): Found {
  return { matches: matches.sort(bestFirst).slice(0, limit), total: matches.length };
}

/** The best matches first. With no text, the weightiest for a file, or else the newest. */
export async function search(decided: Decided, query: Query): Promise<Found> {
  const { text = '', file, useGit = false, limit, withdrawn = false } = query;
  // Git looks for renames while the history is read.
  const [isAbout, { history }] = await Promise.all([
    file === undefined ? undefined : testOfFile(decided, file, useGit),
    decided.refresh(),
  ]);
  const records = await recordsOf(history.store).refresh();
  const isListed = (entry: Entry): boolean => withdrawn || isRecord(entry) || entry.state === 'resolved';
  const listed = (): Entry[] => ([] as Entry[]).concat(decided.decisions, records.all).filter(isListed);
  const scored = async (entries: Entry[], scoreOf: (entry: Entry) => number | undefined): Promise<Match[]> => {
    const matches: Match[] = [];
    await history.visit(entries, (entry) => {
      const score = scoreOf(entry);
      if (score !== undefined) matches.push({ entry, score });
    });
    return matches;
  };

  const about = isAbout && (await scored(listed(), (entry) => (isAbout(entry) ? weightOf(decided, entry) : undefined)));
  if (text.trim() === '') {
    if (about) return firstOf(about, limit);
    const newest = records.all.length > 0 ? listed().sort(newestFirst) : listed();
    return { matches: newest.slice(0, limit).map((entry) => ({ entry, score: 0 })), total: newest.length };
  }

  const [own, ofFile] = [new Set(records.all), about && new Set(about.map(({ entry }) => entry))];
  const isWanted = (entry: Entry): boolean =>
    ofFile?.has(entry) ?? (isRecord(entry) ? own.has(entry) : isListed(entry));
  const { entries, isAll } = namedBy(text, decided, records.all);
  const named = [...entries].filter(isWanted).map((entry) => ({ entry, score: NAMED_SCORE }));
  if (isAll) return { matches: named.slice(0, limit), total: named.length };
  const weigh = (entry: Entry): number =>
    !isWanted(entry) || entries.has(entry) ? 0 : isCurrent(decided, entry) ? 1 : OUTDATED_WEIGHT;
  if (wordsOf(text.slice(0, 2000)).length === 0) {
    const scoreOf = phraseScorer(text.slice(0, 2000));
    return firstOf(await scored(listed(), (entry) => scoreOf(entry) * weigh(entry) || undefined), limit);
  }
  const index = await indexOfAllRead(decided, records);
  const { matches, total } = index.search(text, { limit, weigh, tolerant: true, weakestShare: WEAKEST_SHARE });
  return { matches: [...named, ...matches].slice(0, limit), total: named.length + total };
}
