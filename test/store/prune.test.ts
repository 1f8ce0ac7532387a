import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changeAnswer } from '../../src/operations/actions/answers';
import { desk, repositoryDesk, type Desk } from '../support/desk';

const DAY = 24 * 60 * 60 * 1000;
const count = (folder: string) =>
  readdirSync(folder, { recursive: true }).filter((name) => /\.json$/.test(`${name}`)).length;

const answeredList = ({ call }: Desk, title: string) =>
  call('collect_decisions', {
    title,
    decisions: [{ id: 'go', problem: 'Go?', suggestions: ['yes', 'no'] }],
    initialAnswers: [{ id: 'go', value: 'yes' }],
  });

test('local state stops growing, and the oldest list can still be fetched', async () => {
  const main = repositoryDesk();
  const one = main.worktree('one');
  const first = await answeredList(one, 'First');
  for (let index = 0; index < 250; index++) await answeredList(one, `List ${index}`);
  expect(one.project.names('.local/finished')).toHaveLength(400);
  expect(count(main.store.repository!.shared.path('resolved'))).toBe(200);
  expect((await main.project.call('wait_for_decisions', { id: first.id })).answers).toEqual(first.answers);
});

test("after a month only changes, open questions and living tasks' outcomes are left", async () => {
  const at = repositoryDesk();
  const { project, call, answer, person } = at;
  const changed = (await answeredList(at, 'Changed')).answers[0].decisionId;
  await answeredList(at, 'Plain');
  await call('add_task', { id: 'done', title: 'Done' });
  project.commit('Base');
  await changeAnswer(person, { id: changed, picks: ['no'] });
  await answer((await call('complete_task', { id: 'done', summary: 'Done.' })).approvalId, 'approve');
  await call('ask_decision', { question: 'Which port?', recommendation: 'Take 80.' });
  project.git('clean', '-fdq');

  const later = desk({}, project);
  later.passTime(31 * DAY);
  await answeredList(later, 'New');
  expect([project.names('.local/finished'), count(at.store.repository!.shared.path('resolved'))]).toEqual([[], 2]);
  expect((await later.call('wait_for_decisions', { id: changed })).answers).toMatchObject([{ value: 'no' }]);
  expect((await later.call('list_open_decisions')).open).toMatchObject([{ question: 'Which port?' }]);
  expect((await later.call('next_task')).task).toBeNull();
});
