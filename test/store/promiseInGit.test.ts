// The promise, over random days on which agents in several worktrees also run git.
import fc from 'fast-check';
import { test } from 'vitest';
import { liveThrough } from './promise/days';
import { AGENT_MOVES, GitDay, USER_MOVES } from './promise/gitDay';
import { GIT_MOVES } from './promise/gitMoves';

const STEP = fc.record({
  kind: fc.constantFrom(...AGENT_MOVES, ...AGENT_MOVES, ...USER_MOVES, ...GIT_MOVES, 'remove'),
  who: fc.nat(11),
  pick: fc.nat(23),
});
const DOORS = ['a list', 'the news', 'a refusal', 'a task'];

test('git loses no question, undoes no answer and frees no task, and is never held up', async () => {
  await liveThrough({
    seed: 12,
    days: 12,
    steps: fc.noBias(fc.array(STEP, { minLength: 70, maxLength: 80 })),
    begin: (cast, reached) => new GitDay(cast > 0, reached),
    events: [
      ...new Set(GIT_MOVES),
      ...DOORS.flatMap((door) => [`answered at ${door}`, `changed at ${door}`]),
      ...['remove', 'missing', 'approve', 'send-back'],
    ],
  });
}, 0);
