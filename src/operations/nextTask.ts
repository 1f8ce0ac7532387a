import type { Advice, Task } from '../core/api';
import { CLAIM_LIFE_MS, isClaimed, publicTask, queueOf, type TaskState } from '../core/task';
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
        next: withWarning(
          'Read its comments, which hold any answers from the user, and do the work. Then call complete_task, or ask_decision if you cannot go on.',
          problems,
        ),
      };
    });
  },
});
