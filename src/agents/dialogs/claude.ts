// Claude Code's AskUserQuestion.
import { invalid } from '../../util/errors';
import { isObject } from '../../util/json';
import { fieldsOf, flagOf, listOf, textOf } from '../../util/lenient';
import { findInTranscript } from './claudeTranscript';
import { choiceOf, dialogQuestions, SEPARATOR, type Dialog, type SentQuestion } from './dialog';

/** What Claude Code puts in place of an answer. */
const NO_ANSWER = /^(\[No preference\]|\(notes only\)|\[User dismissed\b.*\])$/is;

function sentQuestion(fields: unknown): SentQuestion {
  if (!isObject(fields) || typeof fields.question !== 'string') throw invalid('A question has no text.');
  const options = listOf(fields.options)
    .filter(isObject)
    .map(({ label, description, preview }) => ({ label, description, preview }));
  return { question: fields.question, header: fields.header, multiSelect: flagOf(fields.multiSelect), options };
}

export const claudeDialog: Dialog = {
  answersBySentence: true,
  inTranscript: findInTranscript,

  questionsIn: ({ tool_input: input }) => dialogQuestions(listOf(fieldsOf(input).questions).map(sentQuestion)),

  answerIn({ tool_response: response }, question) {
    // After some idle time the dialog can close by itself, with whatever was highlighted.
    if (!isObject(response) || !isObject(response.answers) || response.afkTimeoutMs !== undefined) return undefined;
    const { notes, unanswered } = fieldsOf(fieldsOf(response.annotations)[question.text]);
    const given = response.answers[question.text];
    const answer = textOf(Array.isArray(given) ? given.join(SEPARATOR) : given);
    if (answer === undefined || unanswered !== undefined || NO_ANSWER.test(answer)) return undefined;
    return { choice: choiceOf(question, answer), notes: textOf(notes) ?? '' };
  },
};
