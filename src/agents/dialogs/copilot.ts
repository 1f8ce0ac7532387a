// Copilot CLI's ask_user: a form with a field for each question or, in its older shape, one question with choices.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isObject, type JsonObject } from '../../util/json';
import { fieldsOf, listOf, textOf, textsOf } from '../../util/lenient';
import { SEPARATOR, type Dialog } from './dialog';
import {
  answerOf,
  asksForSecret,
  hostOption,
  paragraphs,
  readHostQuestions,
  type HostOption,
  type HostQuestion,
} from './hostQuestions';
import { watchForCancel } from './logs';

const ANSWERED = /^User (?:responded|selected): (.*)$/s;
const YES_NO = [
  { label: 'Yes', value: 'true' },
  { label: 'No', value: 'false' },
];

function formIn({ requestedSchema }: JsonObject): [name: string, field: unknown][] {
  return Object.entries(fieldsOf(fieldsOf(requestedSchema).properties));
}

function listedIn({ enum: values, enumNames, oneOf, anyOf }: JsonObject): HostOption[] {
  const titled = listOf(oneOf ?? anyOf).map(fieldsOf);
  const plain = listOf(values).map((value, index) => ({ const: value, title: listOf(enumNames)[index] }));
  return (titled.length > 0 ? titled : plain).map((option: JsonObject) => ({
    label: textOf(option.title) ?? option.const,
    value: textOf(option.const),
  }));
}

/** Undefined for a kind of field that the panel does not have. */
function optionsOf(field: JsonObject): HostOption[] | undefined {
  if (field.type === 'boolean') return YES_NO;
  if (field.type === 'array') {
    const listed = listedIn(fieldsOf(field.items));
    return listed.length > 0 ? listed : undefined;
  }
  return ['string', 'number', 'integer'].includes(String(field.type)) ? listedIn(field) : undefined;
}

function isQuestion(text: string): boolean {
  return /[?？]\s*$/.test(text);
}

function fieldQuestion(name: string, field: JsonObject, message: unknown, isAlone: boolean): HostQuestion | undefined {
  const { title, description, format } = field;
  const listed = optionsOf(field);
  const about = textsOf([isAlone ? message : undefined, title, description]);
  const mayBeSecret = field.type === 'string' && listed?.length === 0;
  if (!listed || (mayBeSecret && asksForSecret(name, format, message, ...about))) return undefined;
  const defaults = textsOf(field.default);
  // The default of a text field becomes its one option, so that it too is accepted with one key.
  const options = listed.length > 0 ? listed : defaults.map((value) => ({ label: value, value }));
  const preselected = defaults.length === 1 ? options.findIndex(({ value }) => value === defaults[0]) : -1;
  const labels = defaults.map((each) => textOf(options.find(({ value }) => value === each)?.label) ?? each);
  const question = about.find(isQuestion) ?? about[0] ?? name;
  const header = textsOf(title).find((text) => !isQuestion(text)) ?? name;
  const rest = textsOf([message, title, description]).filter((text) => text !== question && text !== header);
  const suggested = preselected < 0 && labels.length > 0 ? `Suggested: ${labels.join(SEPARATOR)}` : undefined;
  const multiSelect = field.type === 'array';
  return { question, header, context: paragraphs(...rest, suggested), multiSelect, options, preselected };
}

function olderQuestion({ question: sentence, choices }: JsonObject): HostQuestion | undefined {
  const [question, options] = [textOf(sentence), listOf(choices).map(hostOption)];
  return question === undefined || (options.length === 0 && asksForSecret(question))
    ? undefined
    : { question, options };
}

/**
 * Reads "a=1, b=2", in which the fields come in order and nothing is quoted. A lone answer comes without its name.
 * Empty where it is not certain which field got what.
 */
function valuesIn(text: string, names: string[]): (string | undefined)[] {
  if (names.length <= 1) return [text];
  const whole = SEPARATOR + text;
  const found = names.flatMap((name, index) => {
    const mark = `${SEPARATOR}${name}=`;
    const start = whole.indexOf(mark);
    return start < 0 ? [] : { index, start, end: start + mark.length, isTwice: whole.includes(mark, start + 1) };
  });
  const isClear = found.every(({ start, isTwice }, at) => !isTwice && start >= (found[at - 1]?.end ?? 0));
  if (!isClear || found.length < 2 || found[0]?.start !== 0) return [];
  const values = new Map(found.map(({ index, end }, at) => [index, whole.slice(end, found[at + 1]?.start)]));
  return names.map((_name, index) => values.get(index));
}

export const copilotDialog: Dialog = {
  questionsIn({ tool_input: sent }) {
    const input = fieldsOf(sent);
    if (!isObject(input.requestedSchema)) return readHostQuestions([olderQuestion(input)]);
    const form = formIn(input);
    return readHostQuestions(
      form.map(([name, field]) => fieldQuestion(name, fieldsOf(field), input.message, form.length === 1)),
    );
  },

  answerIn({ tool_input: input, tool_result: result }, question, index) {
    const text = ANSWERED.exec(String(fieldsOf(result).text_result_for_llm))?.[1];
    const names = formIn(fieldsOf(input)).map(([name]) => name);
    return text === undefined ? undefined : answerOf(question, valuesIn(text, names)[index]);
  },

  inTranscript({ session_id: session }) {
    const home = textOf(process.env.COPILOT_HOME) ?? join(homedir(), '.copilot');
    const log = join(home, 'session-state', String(session), 'events.jsonl');
    return watchForCancel(log, ({ type }) => type === 'abort' || type === 'session.shutdown');
  },
};
