// Every door must agree on which answer stands.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changeAnswer, setAside } from '../../src/operations/actions/answers';
import { desk } from '../support/desk';
import { resolvedPacket } from '../support/samples';

const HOUR = 60 * 60 * 1000;
const options = ['a', 'b', 'c', 'd'];
const LIST = { title: 'Stack', decisions: [{ id: 'db', problem: 'Which store?', suggestions: options }] };

async function expectStanding({ call }: ReturnType<typeof desk>, ids: string[], answer: string) {
  for (const id of ids) expect((await call('wait_for_decisions', { id })).answers).toMatchObject([{ label: answer }]);
  expect((await call('list_open_decisions')).answered).toMatchObject([{ answer }]);
  const { results } = await call('search_decisions');
  expect(results.filter((hit: any) => !hit.superseded_by)).toMatchObject([{ answer }]);
}

test('of two lines of changes, the one that ends latest stands', async () => {
  const at = desk();
  await at.call('add_task', { id: 't', title: 'T' });
  const write = (label: string, minutesAgo: number, supersedes?: string) =>
    at.project.writePacket(
      'resolved',
      resolvedPacket({
        id: `D-${label}`,
        options: [{ option_key: 'sqs', label }],
        task: 't',
        supersedes,
        resolved_at: new Date(Date.now() - minutesAgo * 60_000).toISOString(),
      }),
    );
  write('A', 4);
  write('B', 3, 'D-A');
  write('C', 2, 'D-A');
  await at.project.cli(['export', '--format', 'adr']);
  write('D', 1, 'D-B');

  await expectStanding(at, ['D-A', 'D-B', 'D-C', 'D-D'], 'D');
  expect((await at.call('next_task')).task.comments).toMatchObject([{ answer: 'D' }]);
  at.project.initGit().git('add', 'docs', ...['A', 'B', 'C'].map((name) => at.project.path(`resolved/D-${name}.json`)));
  at.project.git('commit', '-qm', 'Three');
  await at.project.cli(['export', '--format', 'adr', '--since', 'HEAD']);
  expect(at.project.git('grep', '--untracked', '-l', 'status: accepted')).toMatch(/^docs[^\n]*$/);
});

test('a change that was set aside and then answered replaces the original', async () => {
  const at = desk();
  const first = await at.call('create_decision', { title: 'Which store?', options });
  await at.answer(first.id, 'a');
  const second = await at.call('create_decision', { title: 'Which store?', options, supersedes: first.id });
  await setAside(at.person, second.id);
  await expectStanding(at, [first.id], 'a');
  expect((await at.call('wait_for_decisions', { id: second.id })).closed).toMatchObject([{ reason: 'skipped' }]);
  await changeAnswer(at.person, { id: second.id, picks: ['b'] });
  await expectStanding(at, [first.id, second.id], 'b');
});

test('a stale resume does not undo two changes', async () => {
  const at = desk();
  const { id: list, pending } = await at.call('collect_decisions', LIST);
  let id = pending[0].decisionId;
  await at.answer(id, 'a');
  await at.call('wait_for_decisions', { id: list });
  for (const key of ['b', 'c']) id = (await changeAnswer(at.person, { id, picks: [key] })).packet.id;
  const { conflicts } = await at.call('collect_decisions', { ...LIST, initialAnswers: [{ id: 'db', value: 'a' }] });
  expect(conflicts).toEqual([{ id: 'db', sent: 'a', recorded: 'c' }]);
  await expectStanding(at, [list], 'c');
});

test.each(['kept', 'lost'])(
  'an unreadable change does not bring back the old answer, with the index %s',
  async (index) => {
    const { call, answer, person, project } = desk();
    const { id } = await call('create_decision', { title: 'Which store?', options });
    await answer(id, 'a');
    const { file } = (await changeAnswer(person, { id, picks: ['b'] })).packet;
    writeFileSync(project.path(file), readFileSync(project.path(file), 'utf8').slice(0, -3));
    if (index === 'lost') rmSync(project.path('.local/index'), { recursive: true });
    await expect(call('wait_for_decisions', { id })).rejects.toThrow(file);
  },
);

test('an answer that nobody fetched is changed in place only for an hour', async () => {
  const { call, answer, person, passTime } = desk();
  const { decisionId: id } = (await call('collect_decisions', LIST)).pending[0];
  await answer(id, 'a');
  expect((await changeAnswer(person, { id, picks: ['b'] })).packet.id).toBe(id);
  passTime(HOUR + 1);
  expect((await changeAnswer(person, { id, picks: ['c'] })).packet.supersedes).toBe(id);
});
