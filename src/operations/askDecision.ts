import type { IdWithTask } from '../core/api';
import { DecisionError } from '../core/errors';
import { mintId, requireTaskId, sameTask } from '../core/ids';
import { LIMITS } from '../core/limits';
import type { Option } from '../core/option';
import type { Packet } from '../core/packet';
import { QUESTION_INPUTS, type NewQuestion } from '../core/question';
import { isClosedTask, type TaskState } from '../core/task';
import { opened } from '../core/transitions';
import { scanOpen } from '../store/packets';
import { findTask, releaseClaim, renewClaim, requireReadable, requireTask } from '../store/tasks';
import type { Transaction } from '../store/write/transaction';
import { CodedError, tooLarge } from '../util/errors';
import { compact } from '../util/json';
import { flag, keyword, list, record, text, type Accepted } from '../util/schema';
import { quote, sameText, unusedKey } from '../util/text';
import { putTask, refuseUsedId } from './addTask';
import { checkedFiles, optionsFromLabels, recommendedKey } from './inputs';
import { defineOperation, type Caller } from './operation';

const INPUT = record(
  {
    question: text('One sentence.'),
    recommendation: text('What you would do, and why. The user accepts it with one key.'),
    kind: keyword(
      ['question', 'permission', 'input'],
      'question (default), permission (may I?) or input (a value; never a secret, since answers are committed).',
    ),
    options: list(text(), `Two to four short options, if any; ${LIMITS.options} at most.`, {
      maxItems: LIMITS.options,
    }),
    recommendedOption: text('The option that your recommendation amounts to.'),
    blocking: flag('Default true. False if the task can go on meanwhile.'),
    task: text('The id of the task that it belongs to. An unknown id creates the task.'),
    context: QUESTION_INPUTS.context,
    files: QUESTION_INPUTS.files,
  },
  ['question', 'recommendation'],
);

const ACCEPT = 'recommendation';
const REFUSE: Option = { key: 'refuse', label: 'No, do not do this' };
const ALLOW: Option = { key: 'allow', label: 'Yes, go ahead' };
const SAYS_NO = /^(no|deny|refuse|reject|decline)([.!]?$|[,.:;] )/i;
const MAY_ADVISE_AGAINST = /\b(no|not|never|against|avoid|skip)\b|n['’]t\b/i;
/** As in "No, force-push instead", which grants something else. */
const OFFERS_ANOTHER_WAY = /\b(instead|but|rather)\b/i;

/** The user can always refuse a permission, and can grant one that the agent advises against. */
function withYesAndNo(options: Option[]): Option[] {
  const canAllow = options.some(({ label }) => !SAYS_NO.test(label) && !MAY_ADVISE_AGAINST.test(label));
  // The agent's prose is never trusted to be the refusal, however it starts.
  const canRefuse = options.some(
    ({ key, label }) => key !== ACCEPT && SAYS_NO.test(label) && !OFFERS_ANOTHER_WAY.test(label),
  );
  const taken = options.map((option) => option.key);
  const added = [...(canAllow ? [] : [ALLOW]), ...(canRefuse ? [] : [REFUSE])];
  return [...options, ...added.map(({ key, label }) => ({ key: unusedKey(key, taken), label }))];
}

function questionToPark(input: Accepted<typeof INPUT>, { store, askedBy }: Caller): NewQuestion {
  const labels = [...new Set(input.options?.map((label) => label.trim()).filter(Boolean))];
  const offered = optionsFromLabels(labels, [ACCEPT]);
  const recommendation = recommendedKey(offered, input.recommendedOption, 'recommendedOption') ?? ACCEPT;
  if (recommendation === ACCEPT) offered.unshift({ key: ACCEPT, label: input.recommendation });
  const options = input.kind === 'permission' ? withYesAndNo(offered) : offered;
  if (options.length > LIMITS.options)
    throw tooLarge(`options would pass the limit of ${LIMITS.options} with the added ones. Send fewer.`);
  return {
    title: input.question,
    context: input.context,
    options,
    recommendation,
    recommendationReason: input.recommendation,
    kind: input.kind ?? 'question',
    files: checkedFiles(store.root, input.files, 'files'),
    askedBy,
  };
}

export function blockedBy(task: TaskState, question: Packet, instead: string): CodedError {
  return new DecisionError(
    'blocking_question_open',
    `Task ${quote(task.id)} is waiting for the answer to ${question.id}: ${quote(question.title)}. ${instead}`,
  );
}

function requireBlockable(task: TaskState): void {
  if (isClosedTask(task))
    throw new DecisionError(
      'task_closed',
      `Task ${quote(task.id)} is ${task.status}, so it cannot be blocked. Ask with blocking: false.`,
    );
  requireReadable(task);
  if (task.blockingQuestion)
    throw blockedBy(task, task.blockingQuestion, 'Ask with blocking: false, or withdraw that question first.');
}

/** The id may be from the agent's own tracker, so earlier answers under it are welcome, but a sign-off is not. */
function findOrStartTask(transaction: Transaction, id: string, at: string): TaskState {
  const existing = findTask(transaction, id);
  if (existing) return existing;
  refuseUsedId(transaction, 'task', id, ['approval']);
  return putTask(transaction, { id, title: id }, at);
}

function parkingAdvice({ blocking, task }: Packet): string {
  if (blocking) return 'The task is parked until the user answers. Do not wait or guess: call next_task.';
  return `The question is parked, so go on with ${task === undefined ? 'other work' : 'the task'}. The answer will be in list_open_decisions.`;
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
  async run(input, caller): Promise<IdWithTask> {
    const { store } = caller;
    const question = questionToPark(input, caller);
    const taskId = input.task === undefined ? undefined : requireTaskId(input.task, 'task');
    const blocking = input.blocking ?? true;

    const isRepeat = (packet: Packet): boolean =>
      packet.folder === 'parked' &&
      packet.kind === question.kind &&
      sameText(packet.title, question.title) &&
      sameTask(packet.task, taskId);

    const park = (transaction: Transaction): Packet => {
      const task = taskId === undefined ? undefined : findOrStartTask(transaction, taskId, store.now());
      const asked = scanOpen(transaction).packets.find(isRepeat);
      const blocks = task !== undefined && blocking && !asked?.blocking;
      if (blocks) {
        requireBlockable(task);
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
