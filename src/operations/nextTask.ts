import type { Advice, Task } from '../core/api';
import { sameTask } from '../core/ids';
import { grantedBy } from '../core/permission';
import { publicTask } from '../core/publicTask';
import { CLAIM_LIFE_MS, isClaimed, queueOf, wasSentBack, type TaskState } from '../core/task';
import { readAheadElsewhere } from '../store/closed/linksElsewhere';
import { branchOf, type Files } from '../store/files';
import { restoreQuietly } from '../store/kept/lost';
import { withWarning } from '../store/packets';
import { claimTask } from '../store/tasks/claims';
import { hasTasks } from '../store/tasks/copies';
import { scanTasks } from '../store/tasks/state';
import { record } from '../util/schema';
import { quote } from '../util/text';
import { defineOperation } from './operation';

/** An agent that lost its place, as after a crash, would otherwise take an empty queue for finished work. */
function adviceWhenEmpty(tasks: TaskState[], now: number, root: string): string {
  const named = (some: TaskState[]): string =>
    some
      .slice(0, 10)
      .map(({ id }) => quote(id))
      .join(', ');
  const claimed = tasks.filter((task) => isClaimed(task, now) && (task.claim?.checkout ?? root) === root);
  const held = tasks.filter(({ status, waitsFor }) => status !== 'done' && waitsFor?.length);
  return [
    claimed.length === 0
      ? 'No task is ready.'
      : `No task is free, and these are claimed: ${named(claimed)}. Finish any that you claimed yourself.`,
    ...(held.length > 0 ? [`These wait for tasks that are not done: ${named(held)}.`] : []),
    'Sum up what is done and what waits for the user, and stop.',
  ].join(' ');
}

/** Where the work that a task builds on is, unless it is here. */
function whereabouts(files: Files, { workplace, dependsOn }: TaskState, tasks: TaskState[]): string[] {
  const isOther = (branch?: string): branch is string => branch !== undefined && branch !== branchOf(files);
  const { checkout = files.layout.root, branch } = workplace ?? {};
  const parked = [
    ...(checkout === files.layout.root ? [] : [`in the checkout ${JSON.stringify(checkout)}`]),
    ...(isOther(branch) ? [`on the branch ${JSON.stringify(branch)}`] : []),
  ];
  const earlier = tasks.flatMap(({ id, workplace: done }) =>
    dependsOn.some((other) => sameTask(other, id)) && isOther(done?.branch)
      ? `It builds on ${quote(id)}, done on the branch ${JSON.stringify(done.branch)}: check that you have that work.`
      : [],
  );
  const start = parked.length > 0 ? [`It was parked ${parked.join(', ')}: start from the work that is there.`] : [];
  return [...start, ...earlier.slice(0, 10)];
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
  return [
    limits.length === 0 ? `${read}, and do the work.` : `${read}.`,
    ...(wasSentBack(task) ? ['They sent it back: that comment has the summary they read, and their notes.'] : []),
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
  async run(_input, { store, askedBy }): Promise<Advice & { task: Task | null }> {
    await store.index.catchUp(hasTasks);
    await readAheadElsewhere(store.peek(), hasTasks);
    const { task, next } = await store.write((transaction) => {
      const { tasks, problems } = scanTasks(transaction);
      const [task] = queueOf(tasks, store.clock(), store.root);
      if (!task) return { next: withWarning(adviceWhenEmpty(tasks, store.clock(), store.root), problems) };
      claimTask(transaction, task, store.clock(), askedBy);
      const advice = [...whereabouts(transaction, task, tasks), adviceOn(task)];
      return { task, next: withWarning(advice.join(' '), problems) };
    });
    if (task) await restoreQuietly(store, task.packets);
    return { task: task ? publicTask({ ...task, status: 'in_progress' }) : null, next };
  },
});
