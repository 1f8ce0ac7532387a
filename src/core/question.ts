// A question, defined once. A field that is added here is sent, stored, read and compared.
import { digestOfJson } from '../util/digest';
import { invalid } from '../util/errors';
import { compact, isObject, type JsonObject } from '../util/json';
import { flagOf, keywordOf, statedFlag, textOf, textsOf } from '../util/lenient';
import { flag, list, record, text } from '../util/schema';
import type { Condition } from './api';
import { inputSchemas, textField, wordingParts, writeFields, type Fields, type Values } from './field';
import { asListId, asPacketId, asTaskId } from './ids';
import { LIMITS } from './limits';
import { optionWording, readOptions, writeOption, type Option } from './option';

const KINDS = ['question', 'permission', 'input', 'approval'] as const;
export type Kind = (typeof KINDS)[number];

export const DEFAULT_CATEGORY = 'general';

/** The list that a question is a topic of. */
export interface Collection {
  id: string;
  title?: string;
  topic: string;
  label?: string;
  /** Counts from 1. */
  position: number;
  size: number;
}

/** What is asked, in the order written. A rewording replaces all of it. */
export const QUESTION_FIELDS = {
  category: {
    stored: 'category',
    read: (raw): string => textOf(raw.category) ?? DEFAULT_CATEGORY,
    write: (category: string = DEFAULT_CATEGORY): string => category,
    input: text('Such as "architecture".'),
  },
  title: { stored: 'title', read: readTitle, wording: true },
  context: {
    stored: 'context',
    read: (raw): string => textOf(raw.context) ?? '',
    input: text('What the user must know, in brief Markdown. src/a.ts:40 becomes a link.'),
    wording: true,
  },
  options: {
    stored: 'options',
    read: (raw): Option[] => readOptions(raw.options),
    write: (options: Option[]): JsonObject[] => options.map((option) => writeOption(option)),
    wording: true,
  },
  recommendation: {
    ...textField('recommendation'),
    write: (key?: string): string | null => key ?? null,
    input: text('The value that you recommend.'),
    wording: true,
  },
  recommendationReason: { ...textField('recommendation_reason'), input: text('Why, in one sentence.'), wording: true },
  allowCustom: {
    stored: 'allow_custom',
    read: (raw, causes): boolean => statedFlag(raw, 'allow_custom', causes) !== false && readKind(raw) !== 'approval',
    write: (allowed?: boolean): false | undefined => (allowed === false ? false : undefined),
    input: flag('False only if a typed answer is unsafe.'),
    wording: true,
  },
  multiSelect: {
    stored: 'multi_select',
    read: (raw, causes): boolean => statedFlag(raw, 'multi_select', causes) === true && flagOf(raw.rank) !== true,
    write: (several?: boolean): true | undefined => several || undefined,
    input: flag(),
    wording: true,
  },
  rank: {
    stored: 'rank',
    read: (raw, causes): boolean => statedFlag(raw, 'rank', causes) === true,
    write: (ranked?: boolean): true | undefined => ranked || undefined,
    input: flag('The user orders the suggestions, best first.'),
    wording: true,
  },
  when: {
    stored: 'when',
    read: readCondition,
    input: record(
      {
        topic: text('Ask only if this earlier topic…'),
        is: list(text(), '…gets one of these values.', { minItems: 1, maxItems: LIMITS.options }),
      },
      ['topic', 'is'],
    ),
    wording: true,
  },
  record: {
    stored: 'record',
    // What a task or a permission rests on is always on record.
    read: (raw, causes): boolean =>
      statedFlag(raw, 'record', causes) !== false || readKind(raw) !== undefined || raw.collection === undefined,
    write: (kept?: boolean): false | undefined => (kept === false ? false : undefined),
    input: flag(),
  },
  standing: {
    stored: 'standing',
    read: (raw, causes): boolean => statedFlag(raw, 'standing', causes) === true && mayBeRule(readKind(raw)),
    write: (standing?: boolean): true | undefined => standing || undefined,
    input: flag('Propose it as a lasting rule.'),
  },
  collection: {
    stored: 'collection',
    read: readCollection,
    write: (collection?: Collection): Collection | undefined => collection && compact(collection),
  },
  files: {
    stored: 'files',
    read: (raw): string[] => textsOf(raw.files).map((file) => file.replaceAll('\\', '/')),
    write: (files?: string[]): string[] | undefined => (files?.length ? files : undefined),
    input: list(text(), 'Paths or globs that it is about.'),
    wording: true,
  },
} satisfies Fields;

/** Who asks, and for what. A rewording leaves these as they are. */
export const ORIGIN_FIELDS = {
  kind: { stored: 'kind', read: readKind },
  task: { stored: 'task', read: (raw): string | undefined => asTaskId(raw.task) },
  blocking: {
    stored: 'blocking',
    read: (raw, causes): boolean =>
      asTaskId(raw.task) !== undefined && readKind(raw) !== 'approval' && statedFlag(raw, 'blocking', causes) !== false,
  },
  askedBy: textField('asked_by', 'requested_by'),
  branch: textField('branch'),
  supersedes: { stored: 'supersedes', read: (raw): string | undefined => asPacketId(raw.supersedes) },
} satisfies Fields;

/** As read from a file, with its defaults. */
export type Question = Values<typeof QUESTION_FIELDS & typeof ORIGIN_FIELDS>;
/** As it is to be written. */
export type NewQuestion = Partial<Question> & Pick<Question, 'title' | 'options'>;

/** Each operation has its own names for the title and the options, and takes some or all of these beside them. */
export const QUESTION_INPUTS = inputSchemas(QUESTION_FIELDS);

export function writeQuestion(question: NewQuestion): JsonObject {
  // paqad-ai needs a context.
  const context = question.context ?? question.collection?.title ?? question.title;
  return writeFields(QUESTION_FIELDS, { ...question, context });
}

/** A permission or a sign-off is given for one occasion. */
export function mayBeRule(kind: Kind | undefined): boolean {
  return kind !== 'permission' && kind !== 'approval';
}

/** The context, unless it is only the fallback that every packet must have. */
export function ownContext({ context, title, collection }: Question): string | undefined {
  return context === '' || context === title || context === collection?.title ? undefined : context;
}

const LONG_CONTEXT = { characters: 600, lines: 9 };

/** Whether the context is too long to be taken in at a glance. */
export function hasLongContext(question: Question): boolean {
  const context = ownContext(question) ?? '';
  return context.length > LONG_CONTEXT.characters || context.split('\n').length > LONG_CONTEXT.lines;
}

/** All that the first release compared. Its lists hold the hash of these alone, so they stay a part of their own. */
const FIRST_WORDING = ['title', 'context', 'options', 'recommendation', 'allowCustom', 'multiSelect'];

/** Changes whenever anything changes that the user is shown of the question. */
export function wordingOf(question: Question): string {
  const { options, collection } = question;
  const parts = wordingParts(QUESTION_FIELDS, { ...question, options: options.map(optionWording) }, FIRST_WORDING);
  const rest = [collection?.title, collection?.label, ...parts.splice(FIRST_WORDING.length)];
  return `${digestOfJson(parts)}.${digestOfJson(rest)}`;
}

/** A stored wording in today's form. One of the first release stands for the whole of the question that it matches. */
export function upgradedWording(stored: string, question: Question | undefined): string {
  const whole = question && !stored.includes('.') ? wordingOf(question) : stored;
  return whole.startsWith(stored) ? whole : stored;
}

function readTitle(raw: JsonObject): string {
  const title = textOf(raw.title) ?? textOf(raw.question);
  if (!title) throw invalid('has no "title"');
  return title;
}

function readKind(raw: JsonObject): Kind | undefined {
  return keywordOf(raw.kind, KINDS);
}

function readCondition({ when }: JsonObject, causes: string[]): Condition | undefined {
  if (when === undefined || when === null) return undefined;
  const [topic, is] = isObject(when) ? [textOf(when.topic), textsOf(when.is)] : [];
  if (topic && is?.length) return { topic, is };
  causes.push('has an unclear "when". Write it as {"topic": "an-id", "is": ["a-key"]}');
  return undefined;
}

function readCollection({ collection: value }: JsonObject): Collection | undefined {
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
