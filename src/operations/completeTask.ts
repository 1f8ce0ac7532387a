import type { Advice, Task } from '../core/api';
import { mintId, requireTaskId } from '../core/ids';
import type { Packet } from '../core/packet';
import { refusalAdvice } from '../core/permission';
import { publicTask } from '../core/publicTask';
import type { NewQuestion } from '../core/question';
import { APPROVE, isClaimed, isClosedTask, lastSignOff, SEND_BACK, wasSentBack, type TaskState } from '../core/task';
import { opened, reworded } from '../core/transitions';
import { branchOf } from '../store/files';
import { restoreQuietly } from '../store/kept/lost';
import type { Store } from '../store/store';
import { releaseClaim } from '../store/tasks/claims';
import { noteTask } from '../store/tasks/copies';
import { holderOf, requireReadable, requireTask } from '../store/tasks/state';
import type { Transaction } from '../store/write/transaction';
import { compact } from '../util/json';
import { record, text } from '../util/schema';
import { escapeMarkdown, oneLine } from '../util/text';
import { editTask } from './actions/tasks';
import { blockedBy } from './askDecision';
import { defineOperation, type Caller } from './operation';
import { disown, findOwn, takeOver } from './parked/owner';

/** Start and end the line above a summary that is added to another asker's. */
const BEFORE_ADDED = '\n\n---\n\n**';
const ADDED = 'later reported:**\n\n';

function signOff(task: TaskState, summary: string, askedBy: string | undefined): NewQuestion {
  return {
    title: `Is "${oneLine(task.title, 200)}" done?`,
    context: summary,
    category: 'approval',
    options: [
      { key: APPROVE, label: 'Approve', description: 'The task is done.' },
      { key: SEND_BACK, label: 'Send back', description: 'The task returns to the agent, with your note.' },
    ],
    recommendation: APPROVE,
    kind: 'approval',
    allowCustom: false,
    task: task.id,
    askedBy,
  };
}

/** The latest sign-off decides the status, so a clock that is behind must not date this one before another. */
function signOffTime(task: TaskState, now: number): string {
  const previous = lastSignOff(task)?.createdAt;
  return new Date(previous === undefined ? now : Math.max(now, Date.parse(previous) + 1)).toISOString();
}

function writeCompletion(transaction: Transaction, task: TaskState): void {
  editTask(transaction, task, { summary: task.summary, completed_at: task.completedAt });
}

/** For a task whose file is in another checkout. The shared store has the completion, so this may fail. */
async function writeCompletionElsewhere(store: Store, { id, holder, completedAt, raw }: TaskState): Promise<void> {
  if (!completedAt || raw.completed_at || holder === undefined || holder === store.root) return;
  await holderOf(store, id)
    .write((transaction) => {
      const task = requireTask(transaction, id);
      if (task.holder === transaction.layout.root && task.completedAt) writeCompletion(transaction, task);
    })
    .catch(() => undefined);
}

function finish(transaction: Transaction, task: TaskState, summary: string, caller: Caller): void {
  const { store, askedBy } = caller;
  requireReadable(task);
  if (task.blockingQuestion) {
    const isOwn = findOwn(transaction, [task.blockingQuestion], caller);
    const instead = isOwn ? 'Withdraw it if you worked it out, or call next_task.' : 'Call next_task.';
    throw blockedBy(task, task.blockingQuestion, `Your summary was not recorded. ${instead}`);
  }
  if (task.autoOk) {
    const done = { ...task, summary, completedAt: store.now() };
    noteTask(transaction, done, { branch: branchOf(transaction) });
    // A second file here would stand in the way of merging this branch.
    if (task.holder === store.root || !transaction.shared) writeCompletion(transaction, done);
  } else {
    noteTask(transaction, task);
    const request = opened(mintId('D'), signOff(task, summary, askedBy), signOffTime(task, store.clock()));
    takeOver(transaction, transaction.putPacket(request, 'parked'), caller);
  }
  releaseClaim(transaction, task);
}

/** Whether the summary is any of those that the user was shown. */
function isAmongSummaries(recorded: string | undefined, summary: string): boolean {
  const whole = `${ADDED}${recorded ?? ''}${BEFORE_ADDED}`;
  return whole.includes(`${ADDED}${summary}${BEFORE_ADDED}`);
}

function isLatestSummary(recorded: string | undefined, summary: string): boolean {
  return recorded !== undefined && (recorded === summary || recorded.endsWith(ADDED + summary));
}

/** An asker replaces its own summary. A task has one sign-off, so another's is added, and the user reads both. */
function reword(transaction: Transaction, request: Packet, summary: string, caller: Caller): void {
  const isOwn = request.askedBy === caller.askedBy && findOwn(transaction, [request], caller) !== undefined;
  if (isOwn) takeOver(transaction, request, caller);
  if (isLatestSummary(request.context, summary)) return;
  if (!isOwn) disown(transaction, request, caller);
  const name = escapeMarkdown(oneLine(caller.askedBy ?? 'An agent', 80));
  const context = isOwn ? summary : `${request.context}${BEFORE_ADDED}${name} ${ADDED}${summary}`;
  transaction.putPacket(reworded(request, { ...request, context }, caller.store.now()), request.folder, request);
}

/** A call can cross Send back, and its asker then knows nothing of it. Whoever took the task since has read of it. */
function sendBackAdvice(task: TaskState, now: number): string | undefined {
  return wasSentBack(task) && !isClaimed(task, now)
    ? "The user sent the last summary back. Unless you have acted on that, first read the task's comments, do so, and send a new summary."
    : undefined;
}

function completionResult(task: TaskState, summary: string): Advice & { task: Task; approvalId?: string } {
  const result = { task: publicTask(task), approvalId: task.approval?.id };
  if (task.status !== 'done')
    return { ...result, next: 'The task waits for the user to approve it. Do not wait: call next_task.' };
  if ([task.approval?.context, task.summary].some((recorded) => isAmongSummaries(recorded, summary)))
    return compact({ ...result, next: 'The task is done. Call next_task.' });
  return {
    task: result.task,
    next:
      'The task was already done with an earlier summary. This one was not recorded, and the user has not seen or approved it. ' +
      'If it matters, tell the user, or call add_task for what is left. Then call next_task.',
  };
}

export const completeTask = defineOperation({
  name: 'complete_task',
  title: 'Complete Task',
  description:
    'Report a task as finished. An auto-OK task is then done. Any other waits for the user to approve it or send it back, ' +
    'which you cannot do for them. It returns at once.',
  tool: true,
  schema: record(
    { id: text("The task's id."), summary: text('What you did and what you decided on your own, in brief Markdown.') },
    ['id', 'summary'],
  ),
  async run(input, caller): Promise<Advice & { task: Task; approvalId?: string }> {
    const { store } = caller;
    const id = requireTaskId(input.id, 'id');
    await store.index.catchUp();
    const [before, task] = await store.write((transaction) => {
      const found = requireTask(transaction, id);
      if (!isClosedTask(found)) finish(transaction, found, input.summary, caller);
      else if (found.status !== 'done' && found.approval) reword(transaction, found.approval, input.summary, caller);
      return [found, requireTask(transaction, id)];
    });
    await writeCompletionElsewhere(store, task);
    await restoreQuietly(store, task.packets);
    const result = completionResult(task, input.summary);
    const advice = [sendBackAdvice(before, store.clock()), result.next, refusalAdvice(result.task.comments)];
    return { ...result, next: advice.filter(Boolean).join(' ') };
  },
});
