import { invalid } from '../util/errors';
import { isObject, type JsonObject } from '../util/json';
import { fieldsOf, flagOf, keywordOf, textOf, textsOf } from '../util/lenient';
import { quote } from '../util/text';
import type { Via } from './api';
import { PICK_SEPARATOR } from './choiceText';
import { findOption, labelsOf, type Option } from './option';
import type { Answer } from './packet';

const VIAS: readonly Via[] = ['panel', 'cli', 'host', 'agent'];
export const APPENDED_KEY = /^other(-\d+)?$/;

/** What follows the named picks in a text such as "Cards; Invoice; and cash". */
export function besidePicks(text: string, names: readonly string[]): string | undefined {
  const start = names.join(PICK_SEPARATOR) + PICK_SEPARATOR;
  return text.startsWith(start) ? text.slice(start.length) : undefined;
}

type StoredChoice = Pick<Answer, 'key' | 'label' | 'picks' | 'typed'>;

/** Reads a resolved packet's answer, and parts the options that were offered from an appended one. */
export function readAnswer(
  raw: JsonObject,
  options: Option[],
  causes: string[] = [],
): { answer?: Answer; offered: Option[] } {
  const response = fieldsOf(raw.human_response);
  const chosen = textOf(response.chosen_option_key) ?? raw.chosen;
  const read =
    isObject(chosen) || Array.isArray(chosen) ? readParts(chosen, options) : readChosen(textOf(chosen), raw, options);
  if (!read) return { offered: options };
  causes.push(...contradictions(raw, options, read.choice));
  const by = isObject(raw.resolved_by) ? raw.resolved_by : { name: raw.resolved_by };
  const { key, label, picks, typed } = read.choice;
  return {
    offered: read.offered,
    answer: {
      key,
      label,
      picks,
      typed,
      rationale: textOf(raw.rationale) ?? textOf(response.note) ?? '',
      via: keywordOf(by.via, VIAS),
      name: textOf(by.name) ?? textOf(response.responded_by),
    },
  };
}

function contradictions(raw: JsonObject, options: Option[], { key }: StoredChoice): string[] {
  const chosen = textOf(raw.chosen);
  if (chosen !== undefined && findOption(options, chosen)?.key !== key)
    throw invalid(`has two answers: ${quote(chosen)} in "chosen" and ${quote(key)} in "human_response"`);
  const stray = textsOf(raw.selected).find((pick) => !findOption(options, pick));
  return stray === undefined ? [] : [`has ${quote(stray)} in "selected", which is not one of its options`];
}

function readChosen(
  chosen: string | undefined,
  raw: JsonObject,
  options: Option[],
): { choice: StoredChoice; offered: Option[] } | undefined {
  if (chosen === undefined) return undefined;
  const option = findOption(options, chosen);
  if (!option) throw invalid(`has "chosen" set to ${quote(chosen)}, which is not one of its options`);
  const { key, label } = option;
  const wasOffered = flagOf(raw.typed) === false || (flagOf(raw.allow_custom) === false && raw.selected === undefined);
  const appended = option === options.at(-1) && APPENDED_KEY.test(key) && !wasOffered;
  if (!appended) return { choice: { key, label, picks: [key] }, offered: options };

  const offered = options.slice(0, -1);
  const picks = textsOf(raw.selected).map((pick) => findOption(offered, pick)?.key ?? pick);
  const typed = picks.length > 0 ? besidePicks(label, labelsOf(offered, picks)) : label;
  return { choice: { key, label, picks, typed }, offered };
}

/** Some writers put several answers in `chosen`, as an object or a list. */
function readParts(chosen: object, options: Option[]): { choice: StoredChoice; offered: Option[] } | undefined {
  const picks: string[] = [];
  const parts = Object.entries(chosen).map(([name, value]) => {
    const text = textOf(value) ?? JSON.stringify(value);
    const option = findOption(options, text);
    if (option) picks.push(option.key);
    if (Array.isArray(chosen)) return option?.label ?? text;
    return `${name}: ${option && option.label !== text ? `${text} (${option.label})` : text}`;
  });
  if (parts.length === 0) return undefined;
  const label = parts.join(PICK_SEPARATOR);
  return { choice: { key: picks[0] ?? label, label, picks }, offered: options };
}
