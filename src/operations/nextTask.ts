import type { Advice, Task } from '../core/api';
import { grantedBy } from '../core/permission';
import { CLAIM_LIFE_MS, isClaimed, publicTask, queueOf, SEND_BACK, type TaskState } from '../core/task';
import { withWarning } from '../store/packets';
import { claimTask, hasTasks, scanTasks } from '../store/tasks';
import { record } from '../util/schema';
import { quote } from '../util/text';
import { defineOperation } from './operation';

/** An agent that lost its place, as after a crash, would otherwise take an empty queue for finished work. */
function adviceWhenEmpty(claimed: TaskState[]): string {
  const stop = 'Sum up what is done and what waits for the user, and stop.';
  if (claimed.length === 0) return `No task is ready. ${stop}`;
  const ids = claimed.slice(0, 10).map(({ id }) => quote(id));
  return `No task is free, and these are claimed: ${ids.join(', ')}. Finish any that you claimed yourself. ${stop}`;
}

/** What the agent may not take for granted. */
function limitsOn({ packets }: TaskState): string[] {
  const permissions = packets.filter(({ kind, state }) => kind === 'permission' && state !== 'open');
  const open = packets.filter(({ state }) => state === 'open').slice(0, 10);
  return [
    permissions.some((packet) => grantedBy(packet) === false) &&
      'Where granted is false, the user refused: do not do that by any means, unless a later comment grants it.',
    permissions.some((packet) => packet.answer && grantedBy(packet) === undefined) &&
      'A permission without granted allows only what its answer says, which may be nothing.',
    permissions.some(({ answer }) => !answer) && 'A permission was closed without an answer, which is not consent.',
    open.length > 0 && `Do not assume the answers that are still open: ${open.map(({ id }) => id).join(', ')}.`,
  ].filter((limit) => limit !== false);
}

function adviceOn(task: TaskState): string {
  const limits = limitsOn(task);
  const read = 'Read its comments, which hold any answers from the user';
  const wasSentBack = task.packets.findLast(({ kind }) => kind === 'approval')?.answer?.key === SEND_BACK;
  return [
    limits.length === 0 ? `${read}, and do the work.` : `${read}.`,
    ...(wasSentBack ? ['They sent it back: that comment has the summary they read, and their notes.'] : []),
    ...limits,
    ...(limits.length === 0 ? [] : ['Do only what that leaves, and say in your summary what you left out.']),
    'Then call complete_task, or ask_decision if you cannot go on.',
  ].join(' ');
}

export const nextTask = defineOperation({
  name: 'next_task',
  title: 'Next Task',
  description:
    'Claim the next task to work on: recently answered ones first, with their answers in comments, then the oldest. ' +
    `No other agent gets it until you park or complete it, or make no call on it for ${CLAIM_LIFE_MS / 60_000} minutes.`,
  tool: true,
  schema: record({}),
  async run(_input, { store }): Promise<Advice & { task: Task | null }> {
    await store.index.catchUp(hasTasks);
    return store.write((transaction) => {
      const { tasks, problems } = scanTasks(transaction);
      const [task] = queueOf(tasks, store.clock());
      if (!task) {
        const claimed = tasks.filter((other) => isClaimed(other, store.clock()));
        return { task: null, next: withWarning(adviceWhenEmpty(claimed), problems) };
      }
      claimTask(transaction, task.id, store.clock());
      return {
        task: publicTask({ ...task, status: 'in_progress' }),
        next: withWarning(adviceOn(task), problems),
      };
    });
  },
});
