import { CodedError, invalid, tooLarge } from '../util/errors';
import { isObject, type JsonObject } from '../util/json';
import { dateOf, keywordOf, listOf, statedFlag, textOf, textsOf } from '../util/lenient';
import { quote } from '../util/text';
import { asListId, asPacketId, asTaskId, mintedAt } from './ids';
import { LIMITS } from './limits';
import type { Collection, Folder, Kind, Option, Packet, Remark } from './packet';
import { findOption, readAnswer } from './readAnswer';

const KINDS: readonly Kind[] = ['question', 'permission', 'input', 'approval'];
/** paqad-ai's words for a packet that ended, perhaps with no answer. */
const LAPSED = ['expired', 'superseded', 'delegated'];
const STATUSES: Record<Folder, string[]> = {
  pending: ['pending', 'open', 'parked', ...LAPSED],
  parked: ['pending', 'open', 'parked', ...LAPSED],
  resolved: ['resolved', ...LAPSED],
  withdrawn: ['withdrawn', ...LAPSED],
};

/** The id that a file's name gives it, if the name is a packet's. */
export function idOfFileName(name: string): string | undefined {
  return asPacketId(name.slice(0, -'.json'.length));
}

/**
 * Reads any known form of packet. Throws where no reading is safe, and adds to `causes`
 * what is wrong in a packet that can still be shown.
 */
export function readPacket(raw: unknown, folder: Folder, name: string, causes: string[]): Packet {
  if (!isObject(raw)) throw invalid('is not a JSON object');
  const id = readId(raw, name);
  const title = textOf(raw.title) ?? textOf(raw.question);
  if (!title) throw invalid('has no "title"');

  const status = textOf(raw.status)?.trim().toLowerCase();
  const listed = readOptions(raw.options);
  const { answer, offered: options } =
    folder === 'resolved' ? readAnswer(raw, listed, causes) : { answer: undefined, offered: listed };
  if (options.length > LIMITS.options) throw tooManyOptions();
  const lapsed = status !== undefined && LAPSED.includes(status);
  if (folder === 'resolved' && !answer && !lapsed)
    throw invalid(
      `is in resolved/ but has no "chosen"${status === 'pending' ? '. If a merge moved it there, move it back to pending/' : ''}`,
    );
  const state = answer ? 'resolved' : lapsed || folder === 'withdrawn' ? 'withdrawn' : 'open';
  if (status && !STATUSES[folder].includes(status)) causes.push(`has the status ${quote(status)} but is in ${folder}/`);

  const rich = raw.decision_id !== undefined && raw.fingerprint !== undefined;
  const kind = keywordOf(raw.kind, KINDS);
  const allowCustom =
    statedFlag(raw, 'allow_custom', causes) !== false &&
    kind !== 'approval' &&
    !(rich && options.length >= LIMITS.richOptions);
  if (state === 'open' && options.length === 0 && !allowCustom)
    throw invalid('has no options and allows no typed answer');
  const task = asTaskId(raw.task);

  return {
    id,
    folder,
    file: `${folder}/${name}`,
    state,
    category: textOf(raw.category) ?? 'general',
    title,
    context: textOf(raw.context) ?? '',
    options,
    recommendation: readRecommendation(raw, listed, causes),
    recommendationReason: textOf(raw.recommendation_reason),
    kind,
    allowCustom,
    multiSelect: statedFlag(raw, 'multi_select', causes) === true && !rich,
    collection: readCollection(raw.collection),
    task,
    blocking: task !== undefined && kind !== 'approval' && statedFlag(raw, 'blocking', causes) !== false,
    files: textsOf(raw.files).map((file) => file.replaceAll('\\', '/')),
    askedBy: textOf(raw.asked_by) ?? textOf(raw.requested_by),
    discussion: listOf(raw.discussion).flatMap(readRemark),
    supersedes: asPacketId(raw.supersedes),
    createdAt: dateOf(raw, 'created_at', causes) ?? isoMintTime(id),
    closedAt: state === 'open' ? undefined : readClosedAt(raw, causes),
    answer,
    withdrawnReason:
      state === 'withdrawn' ? (textOf(raw.withdrawn_reason) ?? (lapsed ? status : undefined)) : undefined,
    rich,
    raw,
  };
}

function readId(raw: JsonObject, name: string): string {
  const id = idOfFileName(name);
  if (!id) throw invalid('is not named like a packet (D-<id>.json)');
  const stated = textOf(raw.id) ?? textOf(raw.decision_id);
  if (stated !== undefined && stated !== id && asPacketId(stated) !== id)
    throw invalid(`has the id ${quote(stated)}, which differs from its file name`);
  return id;
}

function isoMintTime(id: string): string | undefined {
  const time = mintedAt(id);
  return time === undefined ? undefined : new Date(time).toISOString();
}

function readClosedAt(raw: JsonObject, causes: string[]): string | undefined {
  return (
    dateOf(raw, 'resolved_at', causes) ??
    dateOf(raw, 'withdrawn_at', causes) ??
    (isObject(raw.human_response) ? dateOf(raw.human_response, 'responded_at', causes) : undefined)
  );
}

function tooManyOptions(): CodedError {
  return tooLarge(`has more than the limit of ${LIMITS.options} options`);
}

function readOptions(value: unknown): Option[] {
  // A typed answer adds one.
  if (listOf(value).length > LIMITS.options + 1) throw tooManyOptions();
  const keys = new Set<string>();
  return listOf(value).map((item, index) => {
    const fields = isObject(item) ? item : { label: item };
    const label = textOf(fields.label) ?? textOf(fields.summary);
    const key = textOf(fields.option_key) ?? textOf(fields.id) ?? textOf(fields.key) ?? textOf(fields.value) ?? label;
    if (key === undefined) throw invalid(`has neither "option_key" nor "label" in option ${index + 1}`);
    if (keys.has(key)) throw invalid(`has two options with the key ${quote(key)}`);
    keys.add(key);
    return {
      key,
      label: label ?? key,
      description: textOf(fields.description) ?? textOf(fields.detail) ?? textOf(fields.technical_detail),
      preview: textOf(fields.one_line_preview),
      tradeOff: textOf(fields.trade_off),
      evidence: isObject(fields.evidence) ? fields.evidence : undefined,
    };
  });
}

function readRecommendation(raw: JsonObject, options: Option[], causes: string[]): string | undefined {
  const stated = textOf(raw.recommendation);
  if (stated === undefined) return undefined;
  const option = findOption(options, stated);
  if (!option) causes.push(`recommends ${quote(stated)}, which is not one of its options`);
  return option?.key;
}

function readCollection(value: unknown): Collection | undefined {
  if (!isObject(value)) return undefined;
  const [id, topic] = [asListId(value.id), textOf(value.topic)];
  if (!id || !topic) return undefined;
  const position = Number(textOf(value.position)) || 1;
  return {
    id,
    title: textOf(value.title),
    topic,
    label: textOf(value.label),
    position,
    size: Number(textOf(value.size)) || position,
  };
}

function readRemark(value: unknown): Remark[] {
  const fields = isObject(value) ? value : { text: value };
  const text = textOf(fields.text);
  return text ? [{ at: dateOf(fields, 'at', []), by: textOf(fields.by) ?? 'user', text }] : [];
}
