// The `next` of a list result: what a model should do now.
import type { ListResult } from '../../core/api';
import { asListId } from '../../core/ids';
import { feedbackToReplyTo } from '../../core/listResult';
import { NOT_APPLICABLE } from '../../core/packet';
import { refusalAdvice } from '../../core/permission';
import { ruleAdvice } from '../../core/rule';
import { quote } from '../../util/text';

type Result = Omit<ListResult, 'next'>;

interface Circumstances {
  unreadable: string[];
  /** No editor shows the project. */
  unseen: boolean;
  /** The agent has replied in a pause, and the user has yet to respond. */
  awaitsResponse: boolean;
  /** A follow-up on record has been ruled out, which only a file in `withdrawn/` says. */
  overridden: boolean;
  /** The follow-ups that were ruled out by an option which their condition could not have named. */
  unforeseen: string[];
  /** The result is to have only counts. */
  brief: boolean;
  /** The task that was out of the queue for this question or sign-off. */
  task?: string;
  /** The asker's checkout has gone. */
  removed: boolean;
  /** The topics whose relayed answer would have undone a change. */
  refused: string[];
  /** The asker's open list that this one resembles. */
  similar?: string;
}

export const ASK_IN_CHAT =
  'No editor is open on this project, so the user cannot see the panel: ask in chat, and pass each answer to resolve_decision.';

/** Every advice that leads to a wait words it so. */
export function waitCall(id: string): string {
  return `wait_for_decisions with id "${id}" and brief: true`;
}

/** Only a hook can know that a wake-up will come. */
export function adviceToWait(id: string): string {
  return `Unless told that you will be woken, call ${waitCall(id)}`;
}

/** Every advice that leads to a reply words it so. */
export function replyCall(decisionId: string): string {
  return `reply_to_decision with id "${decisionId}"`;
}

function onStatus(result: Result, { unseen, awaitsResponse, task }: Circumstances): string {
  const { id, status, answers } = result;
  const feedback = feedbackToReplyTo(result);
  const isList = asListId(id) !== undefined;
  const resend = `call collect_decisions again with the whole list, listId "${id}"`;
  const inChat =
    'Discuss what they raise, then ask whether to continue, and do not call again until they say so. ' +
    'If a remark might be an answer, ask whether it is meant as one. ' +
    (isList
      ? `To go on, ${resend} and the answers so far as initialAnswers.`
      : `Record an answer given in chat with resolve_decision, or call ${waitCall(id)} once they press Continue.`);
  switch (status) {
    case 'complete':
      if (answers.length === 0) return 'Nothing is open, and nothing was answered.';
      return answers.every(({ record }) => record === false)
        ? 'Nothing is open. Act on the answers. They are off the record, so there is nothing to stage.'
        : 'Nothing is open. Act on the answers, and stage .paqad/decisions/resolved with the change that they justify.';
    case 'waiting':
      return `The user has not finished, and silence is not consent. ${unseen ? ASK_IN_CHAT : `${adviceToWait(id)}.`}`;
    case 'unavailable':
      return (
        'No editor is open on this project, so the user has not seen these questions. Ask the pending ones in chat as a compact numbered list, ' +
        `then ${resend} and their answers as initialAnswers.`
      );
    case 'paused':
      if (awaitsResponse && task !== undefined)
        return 'The panel shows the reply. The task stays parked until the user answers. Do not wait or guess: call next_task.';
      if (awaitsResponse)
        return `The panel shows the reply. The user has yet to respond, and silence is not consent. ${unseen ? ASK_IN_CHAT : `${adviceToWait(id)}.`}`;
      return feedback
        ? `The user wrote feedback in the panel, which is not an answer. Respond there: call ${replyCall(feedback.decisionId)}, which also brings you their answers. ` +
            `Only if the talk moves to chat: ${inChat}`
        : `The user paused${result.feedback ? ', with feedback that is not an answer' : ''}. ${inChat}`;
  }
}

function onContent(
  result: Result,
  { removed, refused, similar, task, overridden, unforeseen }: Circumstances,
): (string | false | undefined)[] {
  const ruledOut = result.closed.filter(({ reason }) => reason === NOT_APPLICABLE).length;
  return [
    task !== undefined &&
      result.status === 'complete' &&
      `This is for task ${quote(task)}. Call next_task before you work on it: another agent may have taken it.`,
    similar &&
      `Your similar list "${similar}" is still open. If this one replaces it, pass that id to withdraw_decision.`,
    refusalAdvice(result.answers),
    ruleAdvice(result.answers),
    result.closed.length > ruledOut &&
      'The topics in closed got no answer: that is not consent, so do not act on them.',
    ruledOut > 0 && 'A not_applicable topic was ruled out by an earlier answer: no answer to it stands.',
    unforeseen.length > 0 &&
      `The user chose an option that a reply had added, so ${unforeseen.map((id) => quote(id)).join(', ')} was not asked. If it still matters, ask it again without when.`,
    overridden && 'Stage .paqad/decisions/withdrawn too.',
    removed
      ? 'This checkout was removed, so nothing can be asked or staged in it. Tell the user, and name what you had asked.'
      : result.closed.some(({ reason }) => reason === 'missing') &&
        'The file of a missing topic was deleted. If you still need its answer, send it again.',
    result.answers.some(({ answeredQuestion }) => answeredQuestion !== undefined) &&
      'An answer with answeredQuestion was given to that question, with the context, options and files that it had then. If you mean anything else, do not act on it: ask under a new topic id.',
    result.answers.some(({ summary }) => summary !== undefined) &&
      'A sign-off covers the summary that comes with it, and no other.',
    result.conflicts && 'The recorded answers in conflicts stand. The user can change them in the panel.',
    refused.length > 0 &&
      `Your answer for ${refused.map((id) => quote(id)).join(', ')} was not recorded: the user has changed that answer to a question like it. Do not act on it, and send it again only if they give it again.`,
    result.feedback && result.status !== 'paused' && 'The user also left feedback. It is not an answer; respond to it.',
  ];
}

export function listAdvice(result: Result, circumstances: Circumstances): string {
  const { unreadable, brief } = circumstances;
  return [
    onStatus(result, circumstances),
    ...(brief
      ? [
          result.feedback &&
            'The user left a remark, which comes with the whole result. To read it sooner, leave out brief.',
        ]
      : onContent(result, circumstances)),
    unreadable.length > 0 &&
      `The file of ${unreadable.join(', ')} cannot be read; tell the user, who can run "decision-panel check".`,
  ]
    .filter(Boolean)
    .join(' ');
}
