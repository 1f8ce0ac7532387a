import type { IdWithTask } from '../core/api';
import { DecisionError } from '../core/errors';
import { mintId, requireTaskId, sameTask } from '../core/ids';
import { LIMITS } from '../core/limits';
import { OPTION_INPUTS } from '../core/option';
import type { Packet } from '../core/packet';
import { mayBeRule, QUESTION_INPUTS, wordingOf, type NewQuestion } from '../core/question';
import { isClosedTask, type TaskState } from '../core/task';
import { opened } from '../core/transitions';
import type { Files } from '../store/files';
import { findList } from '../store/lists';
import { findClosedElsewhere, scanOpen } from '../store/packets';
import { releaseClaim, renewClaim } from '../store/tasks/claims';
import { noteOf, noteTask } from '../store/tasks/copies';
import { findTask, requireReadable, requireTask } from '../store/tasks/state';
import type { Transaction } from '../store/write/transaction';
import { CodedError, tooLarge } from '../util/errors';
import { compact } from '../util/json';
import { flag, keyword, list, record, text, textOr, undescribed, type Accepted } from '../util/schema';
import { quote } from '../util/text';
import { putTask, refuseUsedId } from './addTask';
import { askerOfCall } from './asker';
import { repairParked } from './dialogShape';
import { checkedFiles, wordingOnceAsked } from './inputs';
import { wasAmendedFrom } from './lists/askers';
import { defineOperation, type Caller } from './operation';
import { choicesOfFirstRelease, choicesToPark } from './parked/choices';
import { findOwn, takeOver } from './parked/owner';

const INPUT = record(
  {
    question: text('One sentence.'),
    recommendation: text('What you would do, and why.'),
    kind: keyword(
      ['question', 'permission', 'input'],
      'question (default), permission (may I?) or input (a value; never a secret, since answers are committed).',
    ),
    options: list(textOr(record({ ...OPTION_INPUTS, value: text() })), 'Two to four short options, if any.', {
      maxItems: LIMITS.options,
    }),
    recommendedOption: text('One of options. For a permission: yes or no.'),
    blocking: flag('Default true. False if the task can go on meanwhile.'),
    task: text("Its task's id. An unknown id creates the task."),
    ...undescribed({ context: QUESTION_INPUTS.context, files: QUESTION_INPUTS.files, standing: flag() }),
  },
  ['question', 'recommendation'],
);

function questionToPark(input: Accepted<typeof INPUT>, { store, askedBy }: Caller): NewQuestion {
  const { options, recommendation } = choicesToPark(input);
  if (options.length > LIMITS.options)
    throw tooLarge(`options would pass the limit of ${LIMITS.options} with the added ones. Send fewer.`);
  return {
    title: input.question,
    context: input.context,
    options,
    recommendation,
    recommendationReason: input.recommendation,
    kind: input.kind ?? 'question',
    files: checkedFiles(store.root, input.files, 'files', input.standing),
    standing: input.standing && mayBeRule(input.kind),
    askedBy,
  };
}

export function blockedBy(task: TaskState, question: Packet, instead: string): CodedError {
  return new DecisionError(
    'blocking_question_open',
    `Task ${quote(task.id)} is waiting for the answer to ${question.id}: ${quote(question.title)}. ${instead}`,
  );
}

function requireBlockable(transaction: Transaction, task: TaskState, caller: Caller): void {
  if (isClosedTask(task))
    throw new DecisionError(
      'task_closed',
      `Task ${quote(task.id)} is ${task.status}, so it cannot be blocked. Ask with blocking: false.`,
    );
  requireReadable(task);
  if (!task.blockingQuestion) return;
  const instead = findOwn(transaction, [task.blockingQuestion], caller)
    ? 'Yours is another question or wording, and was not parked as blocking. Ask with blocking: false, or withdraw that question first.'
    : 'That question is from another asker, and yours was not parked as blocking. Ask with blocking: false.';
  throw blockedBy(task, task.blockingQuestion, instead);
}

/** The id may be from the agent's own tracker, so earlier answers under it are welcome, but a sign-off is not. */
function findOrStartTask(transaction: Transaction, id: string, at: string): TaskState {
  const existing = findTask(transaction, id);
  if (existing) return existing;
  if (noteOf(transaction, id)?.dropped)
    throw new DecisionError('task_closed', `The user dropped task ${quote(id)}. Stop work on it, and call next_task.`);
  refuseUsedId(transaction, 'task', id, ['approval']);
  return putTask(transaction, { id, title: id }, at);
}

function parkingAdvice({ id, blocking, task }: Packet): string {
  if (blocking) return 'The task is parked until the user answers. Do not wait or guess: call next_task.';
  return `The question is parked, so go on with ${task === undefined ? 'other work' : 'the task'}. The answer will be in list_open_decisions (limit: 20), as ${id}. If it is not there, wait_for_decisions with brief: true says what became of it.`;
}

export const askDecision = defineOperation({
  name: 'ask_decision',
  title: 'Park a Question',
  description:
    'When working unattended, park one question for the user and go on. It returns at once. Park only what spends money, faces outward, ' +
    'or is irreversible or expensive to get wrong; otherwise decide, and say so in your summary. ' +
    'A blocking question takes its task out of the queue until it is answered, and a task has at most one.',
  tool: true,
  schema: INPUT,
  repair: repairParked,
  async run(input, caller): Promise<IdWithTask> {
    const { store } = caller;
    const question = questionToPark(input, caller);
    const taskId = input.task === undefined ? undefined : requireTaskId(input.task, 'task');
    const blocking = input.blocking ?? true;

    const wording = wordingOnceAsked(question);
    const hasWording = (files: Files, packet: Packet): boolean => {
      const { record } = (packet.discussion.length > 0 && findList(files, packet.id)) || {};
      return (
        wordingOf(packet) === wording ||
        wordingOf(packet) === wordingOnceAsked({ ...question, ...choicesOfFirstRelease(input, packet.options) }) ||
        (!!record && wasAmendedFrom(record, askerOfCall(caller), packet.id, () => wording))
      );
    };
    const isRepeat = (files: Files, packet: Packet): boolean =>
      packet.folder === 'parked' &&
      packet.kind === question.kind &&
      sameTask(packet.task, taskId) &&
      hasWording(files, packet);

    const park = (transaction: Transaction): Packet => {
      const task = taskId === undefined ? undefined : findOrStartTask(transaction, taskId, store.now());
      const isOpen = ({ id }: Packet): boolean => !findClosedElsewhere(transaction, id);
      const asked = findOwn(
        transaction,
        scanOpen(transaction)
          .packets.filter((packet) => isRepeat(transaction, packet))
          .filter(isOpen),
        caller,
      );
      if (task) noteTask(transaction, task);
      const blocks = task !== undefined && blocking && !asked?.blocking;
      if (blocks) {
        requireBlockable(transaction, task, caller);
        releaseClaim(transaction, task);
      }
      // An agent that could go on at first may find that it cannot, and ask again as blocking.
      if (asked) return blocks ? transaction.putPacket({ ...asked.raw, blocking }, 'parked', asked) : asked;
      return transaction.putPacket(
        opened(mintId('D'), { ...question, task: task?.id, blocking: task && blocking }, store.now()),
        'parked',
      );
    };

    if (taskId !== undefined) await store.index.catchUp();
    return store.write((transaction) => {
      const packet = park(transaction);
      takeOver(transaction, packet, caller);
      const task = taskId === undefined ? undefined : requireTask(transaction, taskId);
      if (task) renewClaim(transaction, task, store.clock());
      return compact({
        id: packet.id,
        task: task && { id: task.id, status: task.status },
        next: parkingAdvice(packet),
      });
    });
  },
});
