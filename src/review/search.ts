import pLimit, { type LimitFunction } from 'p-limit';
import { asPacketId } from '../core/ids';
import type { Packet } from '../core/packet';
import type { History } from '../store/closed/history';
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

const indexes = new WeakMap<History, { index: SearchIndex; inTurn: LimitFunction }>();

/** Catches up with the disk, and indexes what is new. */
export async function searchIndexOf(history: History): Promise<SearchIndex> {
  await history.refresh();
  const kept = indexes.get(history) ?? { index: new SearchIndex(), inTurn: pLimit(1) };
  indexes.set(history, kept);
  return kept.inTurn(async () => {
    if (kept.index.isMostlyGaps) kept.index = new SearchIndex();
    await history.visit(kept.index.keepOnly(history.decisions), (packet) => kept.index.add(packet));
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
export async function search(history: History, { text = '', file, limit, withdrawn }: Query): Promise<Match[]> {
  const wanted = (packet: Packet): boolean =>
    (withdrawn === true || packet.answer !== undefined) && (file === undefined || isAbout(packet, file));
  if (text.trim() === '') {
    const newest = (await history.refresh()).decisions.filter(wanted).slice(0, limit);
    return newest.map((packet) => ({ packet, score: 0 }));
  }
  const index = await searchIndexOf(history);
  const named = history.get(asPacketId(text) ?? '');
  if (named && wanted(named)) return [{ packet: named, score: Infinity }];
  const matches = index.search(text, limit, (packet) => {
    if (!wanted(packet)) return 0;
    return packet.answer && !history.isReplaced(packet) ? 1 : OUTDATED_WEIGHT;
  });
  return matches.filter(({ score }) => score >= (matches[0]?.score ?? 0) * WEAKEST_SHARE);
}
