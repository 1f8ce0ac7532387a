// What search and precedents find: a decision of ours, or a record that the team wrote.
import { optionTexts } from '../core/option';
import type { Packet } from '../core/packet';
import { DEFAULT_CATEGORY } from '../core/question';
import { compareText } from '../util/text';
import { closedOn } from './facts';
import { isRecord, newestRecordFirst, type DecisionRecord } from './records/record';

/** Only this much of a field is searched, so that one huge packet cannot stall the process. */
const MAX_FIELD_LENGTH = 20_000;
export const TITLE_WEIGHT = 6;

export type Entry = Packet | DecisionRecord;

export interface Match {
  entry: Entry;
  score: number;
}

export function newestFirst(a: Entry, b: Entry): number {
  if (isRecord(a) && isRecord(b)) return newestRecordFirst(a, b);
  const dateOf = (entry: Entry): string => (isRecord(entry) ? entry.date : closedOn(entry)) ?? '';
  const idOf = (entry: Entry): string => (isRecord(entry) ? '' : entry.id);
  return compareText(dateOf(b), dateOf(a)) || compareText(idOf(b), idOf(a));
}

export function bestFirst(a: Match, b: Match): number {
  return b.score - a.score || newestFirst(a.entry, b.entry);
}

type Weighted = [text: string, weight: number];

function textsOfPacket(packet: Packet): Weighted[] {
  const { title, answer, options, context, category, collection, task, files, recommendationReason } = packet;
  const rest = [category === DEFAULT_CATEGORY ? '' : category, collection?.title, task, recommendationReason, ...files];
  return [
    [title, TITLE_WEIGHT],
    [answer?.label ?? '', 3],
    [answer?.rationale ?? packet.withdrawnReason ?? '', 2],
    [options.flatMap(optionTexts).join(' '), 1],
    [context === title ? '' : context, 1],
    [rest.join(' '), 1],
  ];
}

/** Its body holds the outcome and the rationale too, which brings them level with a packet's. */
function textsOfRecord({ title, outcome, rationale, body }: DecisionRecord): Weighted[] {
  return [
    [title, TITLE_WEIGHT],
    [outcome, 2],
    [rationale, 1],
    [body, 1],
  ];
}

/** Its texts, each with how much a word counts there. */
export function weightedTexts(entry: Entry): Weighted[] {
  const texts = isRecord(entry) ? textsOfRecord(entry) : textsOfPacket(entry);
  return texts.map(([text, weight]) => [text.slice(0, MAX_FIELD_LENGTH), weight]);
}
