// Gemini CLI's ask_user.
import { fieldsOf, flagOf, listOf, textOf } from '../../util/lenient';
import type { Dialog } from './dialog';
import {
  answerOf,
  asksForSecret,
  fieldsInText,
  hostOption,
  readHostQuestions,
  type HostQuestion,
} from './hostQuestions';
import { watchForCancel } from './logs';

function hostQuestion(sent: unknown): HostQuestion | undefined {
  const { question: sentence, header, type = 'choice', options, multiSelect, placeholder } = fieldsOf(sent);
  const [question, hint] = [textOf(sentence), textOf(placeholder)];
  if (question === undefined) return undefined;
  const shown = { question, header, context: hint && `Hint for a typed answer: ${hint}` };
  switch (type) {
    case 'choice':
      return { ...shown, multiSelect: flagOf(multiSelect), options: listOf(options).map(hostOption) };
    case 'yesno':
      return { ...shown, options: [{ label: 'Yes' }, { label: 'No' }] };
    case 'text':
      return asksForSecret(question, header) ? undefined : { ...shown, options: [] };
    default:
      return undefined;
  }
}

export const geminiDialog: Dialog = {
  questionsIn: ({ tool_input: input }) => readHostQuestions(listOf(fieldsOf(input).questions).map(hostQuestion)),

  answerIn: ({ tool_response: response }, question, index) =>
    answerOf(question, fieldsOf(fieldsInText(fieldsOf(response).llmContent).answers)[index]),

  inTranscript: ({ transcript_path: path }) =>
    watchForCancel(String(path), ({ type, content }) => type === 'info' && content === 'Request cancelled.'),
};
