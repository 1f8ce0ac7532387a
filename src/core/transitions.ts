// Pure steps from one written form of a packet to the next.
import { invalid } from '../util/errors';
import { compact, isObject, type JsonObject } from '../util/json';
import { listOf } from '../util/lenient';
import { quote, unusedKey } from '../util/text';
import type { Via } from './api';
import { writeFields } from './field';
import { listKeys, writeOption, type Option } from './option';
import type { Packet, Remark } from './packet';
import { ORIGIN_FIELDS, writeQuestion, type NewQuestion } from './question';
import { APPENDED_KEY } from './readAnswer';
import { whyNoRule } from './rule';
import { choiceText } from './choiceText';

interface RuleMark {
  /** Whether the answer is to be a rule. Unless it says, that is as the packet has it. */
  standing?: boolean;
  retired?: boolean;
}

/** What the user picked or typed. A multi-select may have several picks and text, and a ranking has all, in order. */
export interface Choice extends RuleMark {
  picks: string[];
  text?: string;
}

export interface Signature {
  at: string;
  via: Via;
  name?: string;
}

const CLOSING_FIELDS = [
  'chosen',
  'selected',
  'typed',
  'retired',
  'rationale',
  'resolved_at',
  'resolved_by',
  'human_response',
  'withdrawn_at',
  'withdrawn_reason',
  'withdrawn_by',
];

export function opened(id: string, question: NewQuestion, at: string): JsonObject {
  const origin = writeFields(ORIGIN_FIELDS, question);
  return compact({ id, ...writeQuestion(question), ...origin, created_at: at, status: 'pending' });
}

/** Options in today's form, each with whatever else the packet's file says of the one with its key. */
function optionsOver(packet: Packet, options: Option[]): JsonObject[] {
  const stored = listOf(packet.raw.options);
  return options.map((option) => {
    const before = stored[packet.options.findIndex(({ key }) => key === option.key)];
    return writeOption(option, isObject(before) ? before : undefined);
  });
}

/** `at` is left out where nothing changes that the user is shown. */
export function reworded(packet: Packet, question: NewQuestion, at?: string): JsonObject {
  const { collection: before } = packet.raw;
  return compact({
    ...packet.raw,
    ...writeQuestion(question),
    options: optionsOver(packet, question.options),
    collection: question.collection && compact({ ...(isObject(before) && before), ...question.collection }),
    reworded_at: at ?? packet.raw.reworded_at,
    ...(wasPutOnRecord(packet) && { record: true }),
  });
}

export function discussed(packet: Packet, remark: Remark): JsonObject {
  return { ...packet.raw, discussion: [...listOf(packet.raw.discussion), remark] };
}

/** A reply, with the options and the recommendation as it leaves them. */
export function replied(packet: Packet, remark: Remark, amended: Packet): JsonObject {
  const { added, replaced, recommended, at } = remark;
  return compact({
    ...discussed(packet, remark),
    ...((added ?? replaced) && { options: optionsOver(packet, amended.options) }),
    ...(recommended !== undefined && { recommendation: recommended }),
    ...(amended.recommendationReason !== packet.recommendationReason && {
      recommendation_reason: amended.recommendationReason,
    }),
    // An added option changes the meaning of no key that somebody holds.
    ...(replaced && { reworded_at: at }),
  });
}

/** Whether the user has overruled `record: false`, which no asker can take back. */
export function wasPutOnRecord({ raw }: Packet): boolean {
  return raw.record === true;
}

export function putOnRecord({ raw }: Packet): JsonObject {
  return { ...raw, record: true };
}

/** A packet's fields, as a rule or not. A rule is always on record. */
export function restated(
  packet: Packet,
  raw: JsonObject,
  { standing = packet.standing, retired }: RuleMark,
): JsonObject {
  const isRule = standing && !whyNoRule(packet);
  return compact({
    ...raw,
    standing: isRule || undefined,
    retired: (retired && !isRule) || undefined,
    ...(isRule && raw.record === false && { record: true }),
  });
}

/** Also serves to take back an answer in place. */
export function withdrawn(packet: Packet, reason: string | undefined, { at, via, name }: Signature): JsonObject {
  return compact({
    ...(packet.state === 'open' ? packet.raw : reopened(packet)),
    status: 'withdrawn',
    withdrawn_at: at,
    withdrawn_reason: reason,
    withdrawn_by: compact({ via, name }),
  });
}

/** The packet's fields as they were while it was open. */
function reopened(packet: Packet): JsonObject {
  const raw: JsonObject = {
    ...packet.raw,
    options: listOf(packet.raw.options).slice(0, packet.options.length),
    status: 'pending',
  };
  for (const field of CLOSING_FIELDS) delete raw[field];
  return raw;
}

/** An open copy of a closed packet, which takes its place under a new id. */
export function successor(packet: Packet, id: string, at: string, branch?: string): JsonObject {
  const { title, options, recommendation, category, context } = packet;
  // The copy is written in today's form even where the original is in an older one.
  const current = writeQuestion({ title, options, recommendation, category, context: context || undefined });
  return compact({
    ...reopened(packet),
    ...compact(current),
    options: optionsOver(packet, options),
    id,
    discussion: undefined,
    reworded_at: undefined,
    record: packet.record && !wasPutOnRecord(packet) ? undefined : packet.record,
    branch,
    supersedes: packet.id,
    created_at: at,
  });
}

/** Also serves to change an answer in place: any earlier answer is dropped first. */
export function resolved(packet: Packet, choice: Choice, rationale: string, { at, via, name }: Signature): JsonObject {
  const { picks, text } = checkChoice(packet, choice);
  const raw = packet.state === 'open' ? packet.raw : reopened(packet);
  const options = [...listOf(raw.options)];
  let chosen = picks[0] ?? '';
  const appends = picks.length !== 1 || text !== undefined;
  if (appends) {
    chosen = unusedKey(
      'other',
      packet.options.map(({ key }) => key),
    );
    const label = choiceText(packet, { picks, text });
    options.push({ option_key: chosen, label, ...(packet.rich && RICH_WRITE_IN) });
  }
  const looksAppended = !appends && APPENDED_KEY.test(chosen) && chosen === packet.options.at(-1)?.key;
  return compact({
    ...restated(packet, raw, choice),
    options,
    status: 'resolved',
    chosen,
    selected: (packet.multiSelect || packet.rank) && picks.length > 0 ? picks : undefined,
    typed: looksAppended ? false : undefined,
    rationale,
    resolved_at: at,
    resolved_by: compact({ via, name }),
    ...((packet.rich || isObject(raw.human_response)) && {
      human_response: compact({
        ...(isObject(raw.human_response) && raw.human_response),
        ...humanResponse(chosen, rationale, at, name ?? via),
      }),
    }),
  });
}

/** paqad-ai rejects a rich option without these. */
const RICH_WRITE_IN = {
  one_line_preview: 'The answer that the user wrote.',
  trade_off: 'None of the offered options is taken.',
  evidence: {},
};

function humanResponse(chosen: string, rationale: string, at: string, by: string): JsonObject {
  return {
    chosen_option_key: chosen,
    intent: 'explicit',
    explanation_rounds_used: 0,
    responded_at: at,
    responded_by: by,
    carry_over_scope: 'none',
    note: rationale || undefined,
  };
}

export function isWholeRanking({ options }: Packet, { picks }: Choice): boolean {
  return picks.length === options.length && options.every(({ key }) => picks.includes(key));
}

/** The choice with its picks in the packet's order, unless it is a ranking, and its text trimmed. Throws if the packet does not allow it. */
function checkChoice(packet: Packet, choice: Choice): Choice {
  const keys = packet.options.map(({ key }) => key);
  const text = choice.text?.trim() || undefined;
  const offer = keys.length > 0 ? `Choose one of ${listKeys(packet.options)}.` : 'Send a typed answer.';
  const unknown = choice.picks.find((key) => !keys.includes(key));
  if (unknown !== undefined) throw invalid(`${quote(unknown)} is not an option of ${quote(packet.title)}. ${offer}`);
  if (text !== undefined && !packet.allowCustom)
    throw invalid(`${quote(packet.title)} takes no typed answer. ${offer}`);
  if (packet.rank && (choice.picks.length > 0 || text === undefined)) {
    if (text === undefined && isWholeRanking(packet, choice)) return { picks: choice.picks };
    throw invalid(
      `${quote(packet.title)} is a ranking. Send each of ${listKeys(packet.options)} once, best first${packet.allowCustom ? ", or else only the user's own words" : ''}.`,
    );
  }
  const picks = keys.filter((key) => choice.picks.includes(key));
  const parts = picks.length + (text === undefined ? 0 : 1);
  if (parts === 0) throw invalid(`The answer to ${quote(packet.title)} is empty. ${offer}`);
  if (parts > 1 && !packet.multiSelect) throw invalid(`${quote(packet.title)} takes one answer, not several. ${offer}`);
  return { picks, text };
}
