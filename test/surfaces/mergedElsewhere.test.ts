// A teammate's answer meets the user's in one checkout, while an agent works in another that has neither file.
import { expect, test } from 'vitest';
import { MERGE_CONFLICT } from '../../src/util/json';
import { desk, repositoryDesk, scratchProject } from '../support/desk';
import { conflictIn } from '../support/merges';
import { sessionIn } from '../support/recall';

async function answeredTwice(question: object, ours: string, theirs: string) {
  const main = repositoryDesk();
  const { id } = await main.call('ask_decision', { task: 'store', recommendation: 'Yes.', ...question });
  main.project.commit('Ask');
  const agent = main.worktree('agent');
  const teammate = desk({}, scratchProject().initGit());
  teammate.project.git('pull', '-q', main.project.root, 'main');
  for (const [at, key] of [
    [main, ours],
    [teammate, theirs],
  ] as const) {
    await at.answer(id, key);
    at.project.commit('Answer');
  }
  return { main, agent, teammate };
}

const PERMISSION = { kind: 'permission', question: 'May I drop the table?' };

test.each(['here', 'by the teammate'])('a permission that a merge %s took back is not granted', async (where) => {
  const { main, agent, teammate } = await answeredTwice(PERMISSION, 'allow', 'refuse');
  expect((await agent.call('list_open_decisions')).answered).toMatchObject([{ granted: true }]);
  const [merging, other] = where === 'here' ? [main.project, teammate.project] : [teammate.project, main.project];
  conflictIn(merging, 'pull', '--no-rebase', other.root, 'main');
  merging.git('checkout', where === 'here' ? '--theirs' : '--ours', '.');
  merging.commit('Merge');
  other.git('pull', '-q', '--ff-only', merging.root, 'main');

  expect((await agent.call('list_open_decisions')).answered).toMatchObject([{ granted: false }]);
  expect((await agent.call('next_task')).task.comments).toMatchObject([{ granted: false }]);
  expect((await sessionIn(agent.project).begin()).match(/Yes, go ahead|No, do not/g)).toEqual(['No, do not']);
});

test('while they are in conflict, no task goes on with either', async () => {
  const { main, agent, teammate } = await answeredTwice(PERMISSION, 'allow', 'refuse');
  conflictIn(main.project, 'pull', '--no-rebase', teammate.project.root, 'main');
  expect(await agent.call('list_open_decisions')).toMatchObject({
    answered: [],
    next: expect.stringContaining(MERGE_CONFLICT),
  });
  expect((await agent.call('next_task')).task).toBeNull();
  main.project.git('merge', '--abort');
  expect((await agent.call('next_task')).task.comments).toMatchObject([{ granted: true }]);
});

test('a rule that is in conflict is neither told nor found until that is settled', async () => {
  const rule = { question: 'Which store?', options: ['Postgres', 'Redis'], standing: true, files: ['a.ts'] };
  const { main, teammate } = await answeredTwice(rule, 'postgres', 'redis');
  main.worktree('later');
  const known = async () => [
    (await sessionIn(main.project).read('a.ts')).match(/Postgres|Redis/g) ?? [],
    (await main.call('search_decisions', { query: 'store' })).results.map(({ answer }: any) => answer),
  ];
  conflictIn(main.project, 'pull', '--no-rebase', teammate.project.root, 'main');
  expect(await known()).toEqual([[], []]);
  main.project.git('checkout', '--theirs', '.');
  expect(await known()).toEqual([['Redis'], ['Redis']]);
});
