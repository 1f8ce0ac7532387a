// The `next` of a list result: what a model should do now.
import type { ListResult } from '../../core/api';
import { asListId } from '../../core/ids';
import { refusalAdvice } from '../../core/permission';

type Result = Omit<ListResult, 'next'>;

function onStatus({ id, status, feedback, answers }: Result): string {
  const isList = asListId(id) !== undefined;
  const resend = `call collect_decisions again with the whole list, listId "${id}"`;
  switch (status) {
    case 'complete':
      return answers.length > 0
        ? 'Nothing is open. Act on the answers, and stage .paqad/decisions/resolved with the change that they justify.'
        : 'Nothing is open, and nothing was answered.';
    case 'waiting':
      return `The user has not finished, and silence is not consent. Call wait_for_decisions with id "${id}".`;
    case 'unavailable':
      return (
        'No editor is open on this project, so the user has not seen these questions. Ask the pending ones in chat as a compact numbered list, ' +
        `then ${resend} and their answers as initialAnswers.`
      );
    case 'paused':
      return (
        `The user paused. ${feedback ? 'Discuss the feedback, which is not an answer' : 'Discuss what they raise'}, then ask whether to continue, and do not call again until they say so. ` +
        'If a remark might be an answer, ask whether it is meant as one. ' +
        (isList
          ? `To go on, ${resend} and the answers so far as initialAnswers.`
          : 'Record an answer given in chat with resolve_decision, or call wait_for_decisions once they press Continue.')
      );
  }
}

export function listAdvice(result: Result, unreadable: string[]): string {
  return [
    onStatus(result),
    refusalAdvice(result.answers),
    result.closed.length > 0 && 'The topics in closed got no answer: that is not consent, so do not act on them.',
    result.answers.some(({ answeredQuestion }) => answeredQuestion !== undefined) &&
      'An answer with answeredQuestion was given to that wording. If you now mean something else, ask it under a new topic id.',
    result.conflicts && 'The recorded answers in conflicts stand. The user can change them in the panel.',
    result.feedback && result.status !== 'paused' && 'The user also left feedback. It is not an answer; respond to it.',
    unreadable.length > 0 &&
      `The file of ${unreadable.join(', ')} cannot be read; tell the user, who can run "decision-panel check".`,
  ]
    .filter(Boolean)
    .join(' ');
}
