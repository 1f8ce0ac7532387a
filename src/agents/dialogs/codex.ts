// Codex's request_user_input, which waits for its answers, and request_user_input_async, which does not.
import type { JsonObject } from '../../util/json';
import { fieldsOf, flagOf, listOf, textOf, textsOf } from '../../util/lenient';
import { ASYNC_TOOL } from '../hosts/codex';
import { repliesIn } from './codexReplies';
import type { Dialog, DialogAnswer, DialogQuestion } from './dialog';
import {
  answerOf,
  asksForSecret,
  fieldsInText,
  hostOption,
  readHostQuestions,
  type HostQuestion,
} from './hostQuestions';

const NOTE = 'user_note: ';
/** The option that Codex adds. The user's own words come as its note. */
const OTHER = 'None of the above';

function sentIn({ tool_input: input }: JsonObject): JsonObject[] {
  return listOf(fieldsOf(input).questions).map(fieldsOf);
}

function hostQuestion(sent: JsonObject, isAsync: boolean): HostQuestion | undefined {
  const { header, isSecret } = sent;
  const question = textOf(isAsync ? sent.title : sent.question);
  const options = listOf(sent.options).map(hostOption);
  if (question === undefined || flagOf(isSecret) || (options.length === 0 && asksForSecret(question, header)))
    return undefined;
  // That tool tells the model to put its recommendation first. The other has it marked.
  return { question, header, options, preselected: isAsync ? 0 : undefined };
}

function blockingAnswer(event: JsonObject, question: DialogQuestion, index: number): DialogAnswer | undefined {
  const ids = sentIn(event).map(({ id }) => String(id));
  const id = ids[index] ?? '';
  if (ids.indexOf(id) !== ids.lastIndexOf(id)) return undefined;
  const parts = textsOf(fieldsOf(fieldsOf(fieldsInText(event.tool_response).answers)[id]).answers);
  const note = textOf(parts.find((part) => part.startsWith(NOTE))?.slice(NOTE.length));
  const picked = parts.find((part) => !part.startsWith(NOTE));
  const isOther = picked === undefined || (picked === OTHER && question.options.every(({ label }) => label !== OTHER));
  return isOther && note ? { choice: { picks: [], text: note }, notes: '' } : answerOf(question, picked, note);
}

export const codexDialog: Dialog = {
  questionsIn: (event) =>
    readHostQuestions(sentIn(event).map((sent) => hostQuestion(sent, event.tool_name === ASYNC_TOOL))),

  answerIn: (event, question, index) =>
    // The async tool's own result only says that it has asked.
    event.tool_name === ASYNC_TOOL ? answerOf(question, event.reply) : blockingAnswer(event, question, index),

  closingsIn: async (event) => (event.prompt === undefined ? [event] : repliesIn(event)),
};
