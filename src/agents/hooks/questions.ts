// Translates between Claude Code's AskUserQuestion and our topics and answers.
import type { CollectInput, ListAnswer, Topic } from '../../core/api';
import type { Option } from '../../core/option';
import { PICK_SEPARATOR } from '../../core/readAnswer';
import type { Choice } from '../../core/transitions';
import { collectDecisions } from '../../operations/collectDecisions';
import { optionsFromLabels } from '../../operations/inputs';
import { checkedInput } from '../../operations/run';
import { invalid } from '../../util/errors';
import { isObject, type JsonObject } from '../../util/json';
import { flagOf, listOf, textOf } from '../../util/lenient';
import { slug, unusedKey } from '../../util/text';

const RECOMMENDED = /(?<=\S)\s*\(recommended\)\s*$/i;
const SEPARATOR = ', ';
/** What Claude Code puts in place of an answer. */
const NO_ANSWER = /^(\[No preference\]|\(notes only\)|\[User dismissed\b.*\])$/is;

export interface DialogQuestion {
  /** Claude Code keys its answers by this. */
  text: string;
  topic: Topic;
  /** The options, with their labels as Claude wrote them. */
  options: Option[];
}

function previewAsContext({ label, preview }: JsonObject): string | [] {
  const text = textOf(preview);
  return text === undefined ? [] : `${textOf(label)}:\n\n${text.replace(/^/gm, '    ')}`;
}

function readDialogQuestion(fields: unknown, takenIds: string[]): DialogQuestion {
  if (!isObject(fields) || typeof fields.question !== 'string') throw invalid('A question has no text.');
  const listed = listOf(fields.options).filter(isObject);
  const labels = listed.map(({ label }) => textOf(label) ?? '');
  const plain = optionsFromLabels(labels.map((label) => label.replace(RECOMMENDED, '').trim()));
  const header = textOf(fields.header);
  const id = unusedKey(slug(header ?? fields.question) || 'question', takenIds);
  takenIds.push(id);
  return {
    text: fields.question,
    options: plain.map(({ key }, index) => ({ key, label: labels[index] ?? '' })),
    topic: {
      id,
      label: header,
      problem: fields.question,
      suggestions: plain.map(({ key, label }, index) => ({
        value: key,
        label,
        description: textOf(listed[index]?.description),
      })),
      recommendation: plain[labels.findIndex((label) => RECOMMENDED.test(label))]?.key,
      multiSelect: flagOf(fields.multiSelect),
      context: listed.flatMap(previewAsContext).join('\n\n'),
    },
  };
}

export function readQuestions(toolInput: unknown): DialogQuestion[] {
  const takenIds: string[] = [];
  return listOf(isObject(toolInput) ? toolInput.questions : undefined).map((fields) =>
    readDialogQuestion(fields, takenIds),
  );
}

/** The questions as a list, within the limits that hold for any other. */
export function listOfQuestions(questions: DialogQuestion[]): CollectInput {
  const decisions = questions.map(({ topic }) => topic);
  return checkedInput(collectDecisions, { decisions }) as CollectInput;
}

/** An answer as Claude's own dialog would have given it. */
export function answerText({ topic, options }: DialogQuestion, answer: ListAnswer): string {
  const picks = answer.values ?? (answer.wasCustom ? [] : [answer.value]);
  const labels = options.flatMap(({ key, label }) => (picks.includes(key) ? label : []));
  const shown = topic.suggestions.flatMap(({ value, label }) => (picks.includes(value) ? label + PICK_SEPARATOR : []));
  const typed = answer.wasCustom ? [answer.label.slice(shown.join('').length)] : [];
  return [...labels, ...typed].join(SEPARATOR);
}

/** Several picks arrive joined by commas, which a label or the typed text after them may also hold. */
function splitPicks(options: Option[], text: string): Choice {
  const spellings = options
    .flatMap(({ key, label }) => [
      { key, label },
      { key, label: JSON.stringify(label) },
    ])
    .sort((a, b) => b.label.length - a.label.length);
  const picks: string[] = [];
  for (let rest = text; ;) {
    const next = spellings.find(({ label }) => (rest + SEPARATOR).startsWith(label + SEPARATOR));
    if (!next || rest === '') return { picks, text: rest || undefined };
    picks.push(next.key);
    rest = rest.slice(next.label.length + SEPARATOR.length);
  }
}

export interface DialogAnswer {
  choice: Choice;
  notes: string;
}

/** Undefined unless a person gave an answer. */
export function readDialogAnswer(
  { text, topic, options }: DialogQuestion,
  response: unknown,
): DialogAnswer | undefined {
  // After some idle time the dialog can close by itself, with whatever was highlighted.
  if (!isObject(response) || !isObject(response.answers) || response.afkTimeoutMs !== undefined) return undefined;
  const annotation = isObject(response.annotations) ? response.annotations[text] : undefined;
  const { notes, unanswered } = isObject(annotation) ? annotation : ({} as JsonObject);
  const given = response.answers[text];
  const answer = textOf(Array.isArray(given) ? given.join(SEPARATOR) : given);
  if (answer === undefined || unanswered !== undefined || NO_ANSWER.test(answer)) return undefined;
  const picked = options.find(({ label }) => label === answer);
  const typed = topic.multiSelect ? splitPicks(options, answer) : { picks: [], text: answer };
  return { choice: picked ? { picks: [picked.key] } : typed, notes: textOf(notes) ?? '' };
}
