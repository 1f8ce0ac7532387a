import pLimit, { type LimitFunction } from 'p-limit';
import { asPacketId } from '../core/ids';
import type { Packet } from '../core/packet';
import type { Decided } from '../store/closed/decided';
import { SearchIndex, type Match } from './searchIndex';

/** What stands today comes before what it replaced. */
const OUTDATED_WEIGHT = 0.7;
/** A match this far below the best is noise. */
const WEAKEST_SHARE = 0.1;

export interface Query {
  text?: string;
  /** Relative to the project. */
  file?: string;
  limit: number;
  /** Also find questions that were closed without an answer. */
  withdrawn?: boolean;
}

const indexes = new WeakMap<Decided, { index: SearchIndex; inTurn: LimitFunction }>();

/** Catches up with the disk, and indexes what is new. */
export async function searchIndexOf(decided: Decided): Promise<SearchIndex> {
  await decided.refresh();
  const kept = indexes.get(decided) ?? { index: new SearchIndex(), inTurn: pLimit(1) };
  indexes.set(decided, kept);
  return kept.inTurn(async () => {
    if (kept.index.isMostlyGaps) kept.index = new SearchIndex();
    await decided.history.visit(kept.index.keepOnly(decided.decisions), (packet) => kept.index.add(packet));
    return kept.index;
  });
}

/** The files that a decision names, those in paqad-ai's evidence included. */
function filesOf({ files, options }: Packet): string[] {
  const evidence = options.flatMap(({ evidence }) => (typeof evidence?.file === 'string' ? evidence.file : []));
  return evidence.length > 0 ? [...new Set([...files, ...evidence])] : files;
}

function bare(path: string): string {
  return path.replaceAll('\\', '/').replace(/^\.\/|\/$|(:\d+([-:]\d+)?|#L\d+(-L?\d+)?)$/g, '');
}

/** Whether a decision names this path, a folder above it, or a file below it. */
export function isAbout(packet: Packet, path: string): boolean {
  return filesOf(packet).some((file) => {
    const [named, wanted] = [`${bare(file)}/`, `${bare(path)}/`];
    return wanted.startsWith(named) || named.startsWith(wanted);
  });
}

/** The best matches first; with no text, the newest. */
export async function search(decided: Decided, { text = '', file, limit, withdrawn }: Query): Promise<Match[]> {
  const wanted = (packet: Packet): boolean =>
    (withdrawn === true || packet.answer !== undefined) && (file === undefined || isAbout(packet, file));
  if (text.trim() === '') {
    const newest = (await decided.refresh()).decisions.filter(wanted).slice(0, limit);
    return newest.map((packet) => ({ packet, score: 0 }));
  }
  const index = await searchIndexOf(decided);
  const named = decided.withId(asPacketId(text) ?? '').filter(wanted);
  if (named.length > 0) return named.slice(0, limit).map((packet) => ({ packet, score: Infinity }));
  const matches = index.search(text, limit, (packet) => {
    if (!wanted(packet)) return 0;
    return packet.answer && !decided.isReplaced(packet) ? 1 : OUTDATED_WEIGHT;
  });
  return matches.filter(({ score }) => score >= (matches[0]?.score ?? 0) * WEAKEST_SHARE);
}
