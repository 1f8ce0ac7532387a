import type { Advice, Task } from '../core/api';
import { record } from '../core/schema';
import { CLAIM_LIFE_MS, publicTask, queueOf } from '../core/task';
import { describeProblem } from '../store/packets';
import { claimTask, scanTasks } from '../store/tasks';
import type { Transaction } from '../store/transaction';
import type { Caller, Operation } from './operation';

type Result = Advice & { task: Task | null };

export const nextTask: Operation<object, Result> = {
  name: 'next_task',
  title: 'Next Task',
  description:
    'Claim the next task to work on: recently answered ones first, with their answers in comments, then the oldest. ' +
    `No other agent gets it until you park or complete it, or make no call on it for ${CLAIM_LIFE_MS / 60_000} minutes.`,
  tool: true,
  schema: record({}),
  run(_input: object, { store }: Caller): Promise<Result> {
    return store.write((transaction: Transaction): Result => {
      const { tasks, problems } = scanTasks(transaction);
      const [task] = queueOf(tasks, store.clock());
      if (!task) {
        const unread = problems[0] ? ` Tell the user that ${describeProblem(problems[0])}` : '';
        return {
          task: null,
          next: `No task is ready. Sum up what is done and what waits for the user, and stop.${unread}`,
        };
      }
      claimTask(transaction, task.id, store.clock());
      return {
        task: publicTask({ ...task, status: 'in_progress' }),
        next: 'Read its comments, which hold any answers from the user, and do the work. Then call complete_task, or ask_decision if you cannot go on.',
      };
    });
  },
};
