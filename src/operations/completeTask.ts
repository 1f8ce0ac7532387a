import type { Advice, Task } from '../core/api';
import { mintId, requireTaskId } from '../core/ids';
import type { NewQuestion } from '../core/question';
import { APPROVE, isClosedTask, publicTask, SEND_BACK, type TaskState } from '../core/task';
import { opened } from '../core/transitions';
import { releaseClaim, requireReadable, requireTask } from '../store/tasks';
import { compact } from '../util/json';
import { record, text } from '../util/schema';
import { oneLine } from '../util/text';
import { blockedBy } from './askDecision';
import { defineOperation } from './operation';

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
function signOffTime({ packets }: TaskState, now: number): string {
  const previous = packets.findLast(({ kind }) => kind === 'approval')?.createdAt;
  return new Date(previous === undefined ? now : Math.max(now, Date.parse(previous) + 1)).toISOString();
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
  async run(input, { store, askedBy }): Promise<Advice & { task: Task; approvalId?: string }> {
    const id = requireTaskId(input.id, 'id');
    await store.index.catchUp();
    return store.write((transaction) => {
      const before = requireTask(transaction, id);
      if (!isClosedTask(before)) {
        requireReadable(before);
        if (before.blockingQuestion)
          throw blockedBy(before, before.blockingQuestion, 'Withdraw it if you worked it out, or call next_task.');
        if (before.autoOk)
          transaction.put(before.file, { ...before.raw, summary: input.summary, completed_at: store.now() });
        else
          transaction.putPacket(
            opened(mintId('D'), signOff(before, input.summary, askedBy), signOffTime(before, store.clock())),
            'parked',
          );
        releaseClaim(transaction, before);
      }
      const task = requireTask(transaction, id);
      const next =
        task.status === 'done'
          ? 'The task is done. Call next_task.'
          : 'The task waits for the user to approve it. Do not wait: call next_task.';
      return compact({ task: publicTask(task), approvalId: task.approval?.id, next });
    });
  },
});
