import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changeAnswer } from '../../src/operations/actions/answers';
import { allProblems } from '../../src/store/problems';
import { MERGE_CONFLICT } from '../../src/util/json';
import { desk } from '../support/desk';
import { CHECKOUT, openPacket, resolvedPacket } from '../support/samples';

function repository() {
  const at = desk();
  const { project } = at;
  project.initGit().commit('Start');
  return {
    ...at,
    check: (...flags: string[]) => project.cli(['check', ...flags]),
    /** Commits what is there, does each piece of work on its own branch, and merges. Returns the conflicted files. */
    async merge(ours: () => Promise<unknown>, theirs: () => Promise<unknown>) {
      project.commit('Base');
      project.git('switch', '-qc', 'theirs');
      await theirs();
      project.commit('Theirs');
      project.git('switch', '-q', 'main');
      // The two branches are two people's, on two machines.
      rmSync(`${project.root}/.git/decision-panel`, { recursive: true, force: true });
      await ours();
      project.commit('Ours');
      try {
        project.git('merge', '--no-edit', 'theirs');
      } catch (error: any) {
        if (!error.stdout.includes('CONFLICT')) throw error;
      }
      return project.git('diff', '--name-only', '--diff-filter=U').split('\n').filter(Boolean);
    },
  };
}

test('branches that add different decisions and tasks merge with no conflict', async () => {
  const { call, answer, merge, project, check } = repository();
  const work = (name: string) => async () => {
    const { pending } = await call('collect_decisions', { ...CHECKOUT, title: name });
    for (const topic of pending) await answer(topic.decisionId, topic.recommendation);
    await call('add_task', { title: name });
    await call('ask_decision', { question: `${name}?`, recommendation: 'Yes.', task: name });
  };
  expect(await merge(work('ours'), work('theirs'))).toEqual([]);
  expect(['resolved', 'parked', 'tasks'].map((folder) => project.names(folder).length)).toEqual([8, 2, 4]);
  expect(project.git('ls-files')).not.toContain('.local');
  expect(project.git('status', '--porcelain')).toBe('');
  expect((await check()).code).toBe(0);
  expect((await call('list_open_decisions')).answered).toHaveLength(8);
});

test('answering the last parked question does not drag the one that another branch parks into resolved/', async () => {
  const { call, answer, merge } = repository();
  const ask = (question: string) => call('ask_decision', { question, recommendation: 'Yes.' });
  const { id } = await ask('First?');
  expect(
    await merge(
      () => answer(id, 'recommendation'),
      () => ask('Second?'),
    ),
  ).toEqual([]);
  expect(await call('list_open_decisions')).toMatchObject({ open: [{ question: 'Second?' }], answered: [{ id }] });
});

test('a parked question that was never committed leaves nothing behind', async () => {
  const { call, answer, project } = repository();
  await answer((await call('ask_decision', { question: 'Go?', recommendation: 'Yes.' })).id, 'recommendation');
  expect(project.names('parked')).toEqual([]);
});

test('a pending packet that git moves into resolved/ is never an answer, and check says how to mend it', async () => {
  const { answer, merge, project, check } = repository();
  project.writePacket('pending', openPacket({ id: 'D-1' }));
  const ask = async () => project.writePacket('pending', openPacket({ id: 'D-2', title: 'Other?' }));
  await merge(() => answer('D-1', 'sqs'), ask);
  expect(await check()).toMatchObject({ code: 1, stderr: expect.stringMatching(/D-2.json .*move it back to pending/) });
});

describe('two branches that answer one packet differently', () => {
  test.each([
    ['with two options', { picks: ['sqs'] }, { picks: ['rabbit'] }],
    ['with two typed answers', { picks: [], text: 'Kafka' }, { picks: [], text: 'RabbitMQ' }],
  ])('%s conflict, and check fails until that is settled', async (_name, ours, theirs) => {
    const { answer, merge, project, check, store, call } = repository();
    project.writePacket('pending', openPacket({ id: 'D-1' }));
    const file = '.paqad/decisions/resolved/D-1.json';
    expect(
      await merge(
        () => answer('D-1', ours),
        () => answer('D-1', theirs),
      ),
    ).toEqual([file]);
    expect(await store.read(allProblems)).toEqual([{ file: 'resolved/D-1.json', cause: MERGE_CONFLICT }]);
    expect(await check()).toMatchObject({ code: 1, stderr: expect.stringContaining(`${file} ${MERGE_CONFLICT}`) });
    await expect(call('wait_for_decisions', { id: 'D-1' })).rejects.toThrow(MERGE_CONFLICT);
    await expect(call('resolve_decision', { id: 'D-1', chosen: 'sqs' })).rejects.toThrow(MERGE_CONFLICT);

    project.git('checkout', '--theirs', file);
    expect((await check()).code).toBe(0);
    expect((await call('wait_for_decisions', { id: 'D-1' })).answers).toMatchObject([{ label: 'RabbitMQ' }]);
  });

  test('keep its task from the queue', async () => {
    const { answer, merge, call } = repository();
    const { id } = await call('ask_decision', {
      task: 't',
      kind: 'permission',
      question: 'Pay?',
      recommendation: 'Pay.',
    });
    await merge(
      () => answer(id, 'refuse'),
      () => answer(id, 'allow'),
    );
    expect(await call('next_task')).toMatchObject({ task: null, next: expect.stringContaining(MERGE_CONFLICT) });
  });

  test('by each changing it leave the later change as the only one that stands', async () => {
    const { merge, project, person, call, passTime } = repository();
    project.writePacket('resolved', resolvedPacket({ id: 'D-1' }));
    const ids: Record<string, string> = {};
    const change = (text: string) => async () => {
      passTime(1000);
      ids[text] = (await changeAnswer(person, { id: 'D-1', picks: [], text })).packet.id;
    };
    await merge(change('Later'), change('Earlier'));
    expect((await call('list_open_decisions')).answered).toMatchObject([{ answer: 'Later' }]);
    const { results } = await call('search_decisions');
    expect(results.map((hit: any) => hit.superseded_by)).toEqual([undefined, ids.Later, ids.Later]);
    expect((await project.cli(['show', ids.Earlier, '--json'])).json.superseded_by).toBe(ids.Later);
    expect((await project.cli(['export'])).stdout.match(/\(replaced\)/g)).toHaveLength(2);
  });

  test('are not settled by keeping both sides', async () => {
    const { answer, merge, project, check } = repository();
    project.writePacket('pending', openPacket({ id: 'D-1' }));
    project.write('.gitattributes', '*.json merge=union\n');
    await merge(
      () => answer('D-1', 'sqs'),
      () => answer('D-1', 'rabbit'),
    );
    expect(await check()).toMatchObject({ code: 1, stderr: expect.stringContaining('has "chosen" twice') });
  });

  test('where one withdraws it, conflict in git and fail check', async () => {
    const { answer, merge, project, check, call } = repository();
    project.writePacket('pending', openPacket({ id: 'D-1' }));
    const conflicted = await merge(
      () => answer('D-1', 'sqs'),
      () => call('withdraw_decision', { id: 'D-1' }),
    );
    expect(conflicted).toContain('.paqad/decisions/resolved/D-1.json');
    expect(await check()).toMatchObject({ code: 1, stderr: expect.stringContaining(MERGE_CONFLICT) });
  });

  test('by each changing it merge cleanly in git, and check fails until they agree', async () => {
    const { merge, project, check, person } = repository();
    project.writePacket('resolved', resolvedPacket({ id: 'D-1' }));
    let id = '';
    const change = (text: string) => async () =>
      (id = (await changeAnswer(person, { id: 'D-1', picks: [], text })).packet.id);
    expect(await merge(change('Kafka'), change('NATS'))).toEqual([]);
    expect(await check()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/changes D-1 to "Kafka", but .* "NATS"/),
    });
    await changeAnswer(person, { id, picks: [], text: 'NATS' });
    expect((await check()).code).toBe(0);
  });
});

describe('a branch switch under a waiting agent', () => {
  async function waitingOnBranch() {
    const at = repository();
    at.project.git('switch', '-qc', 'feature');
    const { id, pending } = await at.call('collect_decisions', CHECKOUT);
    at.project.git('add', '--force', at.project.path('pending'));
    at.project.commit('Ask');
    const waiting = at.project.call('wait_for_decisions', { id }, ['--wait', '50']);
    await expect.poll(() => at.project.names('.local/waiters').length).toBe(2);
    return { ...at, id, pending, waiting };
  }

  test('that removes the packets ends the wait with no consent, and switching back brings them back', async () => {
    const { project, waiting, call, id } = await waitingOnBranch();
    project.git('switch', '-q', 'main');
    const result = await waiting;
    expect(result).toMatchObject({ status: 'complete', answers: [], next: expect.stringContaining('not consent') });
    expect(result.closed).toEqual(CHECKOUT.decisions.map((topic) => ({ id: topic.id, reason: 'missing' })));
    project.git('switch', '-q', 'feature');
    expect(await call('collect_decisions', CHECKOUT)).toMatchObject({ id, status: 'waiting', closed: [] });
    expect(project.names('pending')).toHaveLength(4);
  });

  test("that brings a teammate's answers delivers them", async () => {
    const { project, waiting, pending } = await waitingOnBranch();
    const teammate = desk();
    rmSync(teammate.project.root, { recursive: true });
    project.git('clone', '-q', '.', teammate.project.root);
    teammate.project.initGit();
    for (const topic of pending) await teammate.answer(topic.decisionId, topic.recommendation);
    teammate.project.commit('Answer');
    project.git('fetch', '-q', teammate.project.root, 'feature:answered');
    project.git('switch', '-q', 'answered');
    const { status, answers, closed } = await waiting;
    expect([status, answers.length, closed]).toEqual(['complete', 4, []]);
  });
});
