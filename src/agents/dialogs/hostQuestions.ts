// What the question tools of Codex, Gemini CLI and Copilot CLI have beyond Claude Code's: defaults, values and text fields.
import { unlessItFails } from '../../util/fs';
import { isObject, type JsonObject } from '../../util/json';
import { fieldsOf, textOf, textsOf } from '../../util/lenient';
import { choiceOf, dialogQuestions, type DialogAnswer, type DialogQuestion, type SentQuestion } from './dialog';

const SECRET = /pass(word|phrase|code)|secret|token|credential|(api|access|private|licen[cs]e)[\s_-]?key/i;

export interface HostOption {
  label: unknown;
  description?: unknown;
  /** What the host's result calls it, if that is not its label. */
  value?: string;
}

export interface HostQuestion extends SentQuestion {
  options: HostOption[];
  /** The place of the option that the model has put forward. */
  preselected?: number;
}

/** Hosts report a result as the JSON text that the model gets, or as a sentence if there is none. */
export function fieldsInText(text: unknown): JsonObject {
  return fieldsOf(unlessItFails((): unknown => JSON.parse(String(text))));
}

export function hostOption(sent: unknown): HostOption {
  return isObject(sent) ? { label: sent.label, description: sent.description } : { label: sent };
}

export function paragraphs(...texts: unknown[]): string | undefined {
  return [...new Set(textsOf(texts))].join('\n\n') || undefined;
}

/** The record gets committed, so a text field with these words is left to the host. */
export function asksForSecret(...texts: unknown[]): boolean {
  return textsOf(texts).some((text) => SECRET.test(text));
}

/** All or none: a host's dialog cannot be answered in part. Undefined stands for one that has to stay with the host. */
export function readHostQuestions(sent: (HostQuestion | undefined)[]): DialogQuestion[] {
  if (sent.length === 0 || !sent.every((question) => question !== undefined)) return [];
  const plain = sent.map((question) => ({
    ...question,
    options: question.options.map(({ label, description }) => ({ label, description })),
  }));
  return dialogQuestions(plain).map(({ text, topic, options }, at) => {
    const recommendation = topic.recommendation ?? options[sent[at]?.preselected ?? -1]?.key;
    return {
      text,
      topic: { ...topic, ...(recommendation && { recommendation }) },
      options: options.map(({ key, label }, index) => ({ key, label: sent[at]?.options[index]?.value ?? label })),
    };
  });
}

export function answerOf(question: DialogQuestion, given: unknown, notes: string = ''): DialogAnswer | undefined {
  const text = textOf(given);
  return text === undefined ? undefined : { choice: choiceOf(question, text), notes };
}
