// Translates between Claude Code's AskUserQuestion and our topics and answers.
import type { CollectInput, ListAnswer, Topic } from '../../core/api';
import type { Option } from '../../core/option';
import { PICK_SEPARATOR } from '../../core/readAnswer';
import type { Choice } from '../../core/transitions';
import { collectDecisions } from '../../operations/collectDecisions';
import { checkedInput } from '../../operations/run';
import { invalid } from '../../util/errors';
import { isObject, type JsonObject } from '../../util/json';
import { flagOf, listOf, textOf } from '../../util/lenient';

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

function sentQuestion(fields: unknown): JsonObject & { options: JsonObject[] } {
  if (!isObject(fields) || typeof fields.question !== 'string') throw invalid('A question has no text.');
  const options = listOf(fields.options)
    .filter(isObject)
    .map(({ label, description, preview }) => ({ label, description, preview }));
  return { question: fields.question, header: fields.header, multiSelect: flagOf(fields.multiSelect), options };
}

/** The questions as `collect_decisions` reads them, within the limits that hold for any other list. */
export function readQuestions(toolInput: unknown): DialogQuestion[] {
  const questions = listOf(isObject(toolInput) ? toolInput.questions : undefined).map(sentQuestion);
  const { decisions } = checkedInput(collectDecisions, { questions }) as CollectInput;
  return decisions.map((topic, at) => ({
    text: topic.problem,
    topic,
    options: topic.suggestions.map(({ value }, index) => ({
      key: value,
      label: textOf(questions[at]?.options[index]?.label) ?? '',
    })),
  }));
}

/** Claude Code has one place for the answers to all questions with one sentence. */
export function sharesSentence(question: DialogQuestion, questions: DialogQuestion[]): boolean {
  return questions.some((other) => other !== question && other.text === question.text);
}

export function listOfQuestions(questions: DialogQuestion[]): CollectInput {
  return { decisions: questions.map(({ topic }) => topic) };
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
