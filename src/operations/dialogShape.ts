// A question as agents' own dialogs take it: a header, options with no keys and a "(Recommended)" mark.
// Hooks receive this shape, and models send it to our tools out of habit. What is malformed is left for the validator.
import { LIMITS } from '../core/limits';
import { repair } from '../core/repair';
import { digestOfJson } from '../util/digest';
import { invalid, tooLarge } from '../util/errors';
import { compact, isObject, type JsonObject } from '../util/json';
import { fieldsOf, listOf, textOf, textsOf } from '../util/lenient';
import { list, record, text, type Schema } from '../util/schema';
import { sameText, slug, unusedKey } from '../util/text';
import { optionsFromLabels } from './inputs';

const RECOMMENDED = /\(recommended\)\s*$/i;

type SentOption = JsonObject & { label: string };

/** The schema with the dialog's header, which a repair would otherwise drop. */
function withHeader(schema: Schema): Schema {
  if (schema.items) return { ...schema, items: withHeader(schema.items) };
  if (!schema.properties) return schema;
  const own = Object.entries(schema.properties).map(([name, field]) => [name, withHeader(field)] as const);
  return { ...schema, properties: { header: text(), ...Object.fromEntries(own) } };
}

/** Not fields of every question, but a model that sends one means the user to read it. */
const ASIDES = ['header', 'title', 'description', 'preview', 'recommendationReason'];

function withAsideFields(question: Schema): Schema {
  const asides = Object.fromEntries(ASIDES.map((name) => [name, text()]));
  return { ...question, properties: { ...asides, ...withHeader(question).properties } };
}

/** Puts them at the start of the context, or two questions that differ only there would be one. */
function withAsidesShown(question: JsonObject, schema: Schema, shown: unknown[]): JsonObject {
  const { context = '' } = question;
  const names = ASIDES.filter((name) => !schema.properties?.[name]);
  const asides = names.flatMap((name) => textOf(question[name]) ?? []).filter((aside) => !shown.includes(aside));
  return compact({
    ...question,
    ...Object.fromEntries(names.flatMap((name) => (name === 'header' ? [] : [[name, undefined] as const]))),
    ...(asides.length > 0 && typeof context === 'string' && { context: [...asides, context].join('\n\n').trim() }),
  });
}

function withoutHeader(fields: JsonObject): JsonObject {
  return compact({ ...fields, header: undefined });
}

function isOptions(value: unknown): value is SentOption[] {
  const isOption = (option: unknown): boolean => isObject(option) && typeof option.label === 'string';
  return Array.isArray(value) && value.length <= LIMITS.options && value.every(isOption);
}

export function unmarked(label: string): string {
  return (RECOMMENDED.test(label) && label.replace(RECOMMENDED, '').trim()) || label;
}

/** A repair gives an option with no key its label as one. */
function withReadableKeys(options: SentOption[]): SentOption[] {
  if (options.some(({ value, label }) => value !== label)) return options;
  const keyed = optionsFromLabels(options.map(({ label }) => unmarked(label).trim()));
  return options.map((option, index) => ({ ...option, value: keyed[index]?.key }));
}

/** A card has one recommendation, so any other mark stays in its label. */
function withOptionsRead(question: JsonObject, optionsField: string, keyField: string): JsonObject {
  const { [optionsField]: options, recommendation: named } = question;
  if (!isOptions(options)) return question;
  const marked = options.filter(({ label }) => unmarked(label) !== label);
  const isNamed = (option: SentOption): boolean =>
    named === undefined ||
    option[keyField] === named ||
    (typeof named === 'string' &&
      !options.some((other) => other[keyField] === named) &&
      sameText(unmarked(option.label), unmarked(named)));
  const recommended = marked.find(isNamed);
  return {
    ...question,
    [optionsField]: options.map((option) =>
      withoutHeader(option === recommended ? { ...option, label: unmarked(option.label) } : option),
    ),
    recommendation: recommended?.[keyField] ?? named,
  };
}

/** An id that hung on a topic's place would name another topic when only some are resent, or in another order. */
function idOf(topic: JsonObject, topics: JsonObject[]): string {
  const { header, problem, context, suggestions } = topic;
  const others = topics.filter((other) => other !== topic);
  const fromHeader = slug(textOf(header) ?? '');
  if (fromHeader && others.every((other) => slug(textOf(other.header) ?? '') !== fromHeader)) return fromHeader;
  const sentence = textOf(problem) ?? '';
  const words = slug(sentence);
  const saysAll =
    context === undefined &&
    sameText(words.replaceAll('-', ' '), sentence.replace(/\?\s*$/, '')) &&
    others.every((other) => slug(textOf(other.problem) ?? '') !== words);
  return saysAll
    ? words
    : `${words || 'question'}--${digestOfJson([header, problem, context, suggestions]).slice(0, 6)}`;
}

/** A caller that sends an id has always got its labels back as values, so only a topic without one gets new keys. */
function withIds(topic: JsonObject, topics: JsonObject[], takenIds: string[]): JsonObject {
  if (topic.id !== undefined) return topic;
  const id = unusedKey(idOf(topic, topics), takenIds);
  takenIds.push(id);
  const { suggestions = [] } = topic;
  return { ...topic, id, suggestions: isOptions(suggestions) ? withReadableKeys(suggestions) : suggestions };
}

/** The other asking tools take these beside the question, so a model may send them once for a whole list. */
const SHARED = { question: text(), header: text(), description: text(), context: text(), files: list(text()) };

function withShared(topics: JsonObject[], sent: unknown, title: unknown): JsonObject[] {
  const { files: named, ...texts } = fieldsOf(repair(record(SHARED), sent));
  const context = textsOf(Object.values(texts).filter((each) => each !== title)).join('\n\n');
  const files = textsOf(named);
  if (JSON.stringify([context, files]).length * topics.length > LIMITS.changeBytes)
    throw tooLarge('has a context or files that are too large to go with every topic');
  return topics.map((topic) => {
    const { context: own = '', files: ownFiles = [] } = topic;
    return {
      ...topic,
      ...(context && typeof own === 'string' && { context: `${context}\n\n${own}`.trim() }),
      ...(files.length > 0 && Array.isArray(ownFiles) && { files: [...files, ...(ownFiles as unknown[])] }),
    };
  });
}

/** Repairs the input of `collect_decisions`. */
export function repairList(schema: Schema, sent: unknown): unknown {
  const lenient = withHeader(schema);
  const { decisions: listed = schema } = schema.properties ?? {};
  const { items: item = schema } = listed;
  const properties = { ...lenient.properties, decisions: { ...listed, items: withAsideFields(item) } };
  const input = repair({ ...lenient, properties }, sent);
  if (!isObject(input)) return input;
  const { decisions: topics } = input;
  if (!Array.isArray(topics) || topics.length > LIMITS.topics || !topics.every(isObject)) return input;
  const takenIds = topics.flatMap(({ id }) => textOf(id) ?? []);
  const whole = topics.map((topic) => withAsidesShown(topic, item, [topic.problem, topic.label ?? topic.header]));
  const decisions = withShared(whole, sent, input.title).map((topic, _index, all) =>
    withoutHeader({
      ...withOptionsRead(withIds(topic, all, takenIds), 'suggestions', 'value'),
      label: topic.label ?? textOf(topic.header),
    }),
  );
  return withoutHeader({ ...input, decisions });
}

/** `question` stands in for `title`. Sent beside one, it is shown at the start of the context. */
function withSentence(question: JsonObject, sent: unknown): JsonObject {
  const { title, context = '' } = question;
  const sentence = textOf(fieldsOf(sent).question);
  if (sentence === undefined || sentence === title || typeof context !== 'string') return question;
  return { ...question, context: `${sentence}\n\n${context}`.trim() };
}

/** Repairs the input of `create_decision`. A lone packet has no label, so the header is its category. */
export function repairDecision(schema: Schema, sent: unknown): unknown {
  const lenient = withAsideFields(schema);
  const outer = repair(lenient, sent);
  if (!isObject(outer)) return outer;
  const wrapped = outer.options === undefined && repair(record({ questions: list(lenient) }), sent);
  const [inner, ...others] = listOf(fieldsOf(wrapped).questions);
  if (others.length > 0) throw invalid('holds several questions, which belong in collect_decisions');
  const merged = withSentence({ ...outer, ...(isObject(inner) && inner) }, sent);
  const question = withAsidesShown(merged, schema, [merged.title, merged.category ?? merged.header]);
  return withoutHeader({
    ...withOptionsRead(question, 'options', 'option_key'),
    category: question.category ?? textOf(question.header),
  });
}

/** Repairs the input of `ask_decision`. */
export function repairParked(schema: Schema, sent: unknown): unknown {
  const input = repair(withAsideFields(schema), sent);
  if (!isObject(input)) return input;
  const { options, ...rest } = withAsidesShown(input, schema, [input.question]);
  const listed: unknown[] | undefined = Array.isArray(options) ? options : undefined;
  return withoutHeader({
    ...rest,
    options: listed?.map((option) => (isObject(option) ? withoutHeader(option) : option)) ?? options,
  });
}
