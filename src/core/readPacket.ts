import { invalid } from '../util/errors';
import { isObject, type JsonObject } from '../util/json';
import { dateOf, keywordOf, listOf, statedFlag, textOf, textsOf } from '../util/lenient';
import { jsonStem } from '../util/paths';
import { quote } from '../util/text';
import { readFields } from './field';
import { asPacketId, mintedAt } from './ids';
import { LIMITS } from './limits';
import { findOption, tooManyOptions, type Option } from './option';
import type { Folder, Packet, Remark } from './packet';
import { ORIGIN_FIELDS, QUESTION_FIELDS } from './question';
import { readAnswer } from './readAnswer';

const FIELDS = { ...QUESTION_FIELDS, ...ORIGIN_FIELDS };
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
  return asPacketId(jsonStem(name));
}

/**
 * Reads any known form of packet. Throws where no reading is safe, and adds to `causes`
 * what is wrong in a packet that can still be shown.
 */
export function readPacket(raw: unknown, folder: Folder, name: string, causes: string[]): Packet {
  if (!isObject(raw)) throw invalid('is not a JSON object');
  const id = readId(raw, name);
  const question = readFields(FIELDS, raw, causes);
  const status = textOf(raw.status)?.trim().toLowerCase();
  const listed = question.options;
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
  const allowCustom = question.allowCustom && !(rich && options.length >= LIMITS.richOptions);
  if (state === 'open' && options.length === 0 && !allowCustom)
    throw invalid('has no options and allows no typed answer');

  return {
    // An object that starts with a spread is far slower to extend.
    id,
    ...question,
    folder,
    file: `${folder}/${name}`,
    state,
    options,
    recommendation: recommendedKeyIn(listed, question.recommendation, causes),
    allowCustom,
    multiSelect: question.multiSelect && !rich,
    rank: question.rank && !rich && options.length > 1,
    // A closed packet is on record by where its file is.
    record: question.record || state !== 'open',
    discussion: listOf(raw.discussion).flatMap(readRemark),
    createdAt: dateOf(raw, 'created_at', causes) ?? isoMintTime(id),
    closedAt: state === 'open' ? undefined : readClosedAt(raw, causes),
    answer,
    withdrawnReason:
      state === 'withdrawn' ? (textOf(raw.withdrawn_reason) ?? (lapsed ? status : undefined)) : undefined,
    retired: answer !== undefined && !question.standing && statedFlag(raw, 'retired', causes) === true,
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

function recommendedKeyIn(options: Option[], stated: string | undefined, causes: string[]): string | undefined {
  if (stated === undefined) return undefined;
  const option = findOption(options, stated);
  if (!option) causes.push(`recommends ${quote(stated)}, which is not one of its options`);
  return option?.key;
}

function readRemark(value: unknown): Remark[] {
  const fields = isObject(value) ? value : { text: value };
  const text = textOf(fields.text);
  if (!text) return [];
  const role = keywordOf(fields.role, ['agent']);
  const remark: Remark = { at: dateOf(fields, 'at', []), by: textOf(fields.by) ?? role ?? 'user', text };
  if (!role) return [remark];
  const [added, replaced] = [textsOf(fields.added), textsOf(fields.replaced)];
  return [{ ...remark, role, added, replaced, recommended: textOf(fields.recommended) }];
}
