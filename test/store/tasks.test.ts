import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLAIM_LIFE_MS } from '../../src/core/task';
import { changeAnswer, setAside } from '../../src/operations/actions/answers';
import { releaseTask, setAutoOk } from '../../src/operations/actions/tasks';
import { addNewTask } from '../../src/operations/addTask';
import { requireTask } from '../../src/store/tasks/state';
import { desk } from '../support/desk';

const DAY = 24 * 60 * 60 * 1000;

async function queue(...ids: string[]) {
  const at = desk();
  for (const id of ids) await at.call('add_task', { id, title: `Task ${id}` });
  return {
    ...at,
    ask: (fields: object = {}) =>
      at.call('ask_decision', { question: 'Buy the domain?', recommendation: 'Buy it for a year.', ...fields }),
    next: async () => (await at.call('next_task')).task?.id ?? null,
    complete: (id: string) => at.call('complete_task', { id, summary: 'Did it.' }),
    status: (id: string) => requireTask(at.store.peek(), id).status,
  };
}

describe('ask_decision', () => {
  test('parks a packet outside pending, with the recommendation as an option', async () => {
    const { ask, project, answer } = await queue();
    const { id, task } = await ask();
    expect(task).toBeUndefined();
    expect(project.names('pending')).toEqual([]);
    expect(project.packets('parked')).toMatchObject([
      {
        id,
        status: 'pending',
        context: 'Buy the domain?',
        kind: 'question',
        options: [{ option_key: 'recommendation', label: 'Buy it for a year.' }],
        recommendation: 'recommendation',
      },
    ]);
    expect((await answer(id, { picks: [], text: 'Five years' })).packet.answer?.label).toBe('Five years');
  });

  test.each([
    [{ options: ['Buy', 'Wait'], recommendedOption: 'wait' }, ['buy', 'wait'], 'wait'],
    [{ options: ['Buy', 'Recommendation'] }, ['recommendation', 'buy', 'recommendation-2'], 'recommendation'],
    [{ options: ['_id', 'id'], recommendedOption: 'id' }, ['id-2', 'id'], 'id'],
  ])('%j offers %j and recommends %s', async (fields, keys, recommendation) => {
    const { ask, project } = await queue();
    await ask(fields);
    const [packet] = project.packets('parked');
    expect(packet.options.map((option: any) => option.option_key)).toEqual(keys);
    expect(packet.recommendation).toBe(recommendation);
  });

  test.each([
    [{ recommendation: ' ' }, /recommendation/],
    [{ kind: 'approval' }, /kind/],
    [{ options: ['A', 'B'], recommendedOption: 'C', task: 'a' }, /recommendedOption/],
    [{ task: '../a' }, /task/],
  ])('refuses %j and writes nothing', async (fields, message) => {
    const { ask, project } = await queue();
    await expect(ask(fields)).rejects.toMatchObject({ code: 'invalid_input', message: expect.stringMatching(message) });
    expect(existsSync(project.path())).toBe(false);
  });

  test('a repeat returns the open id, and an answered question is asked anew', async () => {
    const { ask, answer } = await queue();
    const { id } = await ask({ task: 'a' });
    expect(await ask({ task: 'A' })).toMatchObject({ id, task: { id: 'a', status: 'needs_input' } });
    expect((await ask({ task: 'b' })).id).not.toBe(id);
    await answer(id, 'recommendation');
    expect((await ask({ task: 'a' })).id).not.toBe(id);
  });

  test('a non-blocking question that is repeated as blocking parks its task', async () => {
    const { ask } = await queue();
    const { id, task } = await ask({ task: 'a', blocking: false });
    expect(task.status).toBe('in_progress');
    expect(await ask({ task: 'a' })).toMatchObject({ id, task: { status: 'needs_input' } });
  });

  test('a repeat brings back a task whose file was deleted', async () => {
    const { ask, project } = await queue();
    const { id } = await ask({ task: 'a' });
    rmSync(project.path('tasks/a.json'));
    expect(await ask({ task: 'a' })).toMatchObject({ id, task: { status: 'needs_input' } });
  });

  test('a task has one blocking question, and any number of others', async () => {
    const { ask, next, complete } = await queue('a');
    const { id } = await ask({ task: 'a' });
    const blocked = { code: 'blocking_question_open', message: expect.stringContaining(id) };
    await expect(ask({ task: 'a', question: 'And email?' })).rejects.toMatchObject(blocked);
    await expect(complete('a')).rejects.toMatchObject(blocked);
    expect((await ask({ task: 'a', question: 'And email?', blocking: false })).task.status).toBe('needs_input');
    expect(await next()).toBeNull();
  });

  test('a withdrawal returns the task with a comment that is no answer', async () => {
    const { ask, call, person } = await queue('a');
    const withdrawn = await call('withdraw_decision', { id: (await ask({ task: 'a' })).id, reason: 'We own it' });
    expect(withdrawn.task).toEqual({ id: 'a', status: 'in_progress' });
    await setAside(person, (await ask({ task: 'a' })).id);
    expect((await call('next_task')).task.comments).toMatchObject([
      { kind: 'withdrawal', text: expect.stringContaining('We own it') },
      { kind: 'withdrawal', text: expect.stringContaining('not consent') },
    ]);
  });
});

describe('the queue', () => {
  test('gives the latest answered first, with its answer, and then the oldest', async () => {
    const { ask, answer, call, next, passTime } = await queue('d', 'c', 'b', 'a');
    const [a, b] = [await ask({ task: 'a' }), await ask({ task: 'b' })];
    await answer(b.id, 'recommendation');
    passTime(1000);
    await answer(a.id, { picks: [], text: 'Use .dev', rationale: 'Cheaper' });
    expect((await call('next_task')).task).toMatchObject({
      id: 'a',
      status: 'in_progress',
      comments: [
        { kind: 'answer', question: 'Buy the domain?', answer: 'Use .dev', rationale: 'Cheaper', via: 'panel' },
      ],
    });
    expect([await next(), await next(), await next(), await next()]).toEqual(['b', 'd', 'c', null]);
  });

  test('a claim lapses, unless a call on its task renews it', async () => {
    const { ask, call, next, passTime } = await queue('a');
    expect(await next()).toBe('a');
    passTime(CLAIM_LIFE_MS * 0.75);
    await ask({ task: 'a', blocking: false });
    passTime(CLAIM_LIFE_MS * 0.75);
    await call('list_open_decisions', { task: 'a' });
    passTime(CLAIM_LIFE_MS * 0.75);
    expect(await call('next_task')).toEqual({ task: null, next: expect.stringContaining('claimed: "a"') });
    passTime(CLAIM_LIFE_MS * 0.5);
    expect(await next()).toBe('a');
  });

  test('a claim ends when its task is parked, or released by the user', async () => {
    const { ask, answer, next, person } = await queue('a');
    await next();
    await answer((await ask({ task: 'a' })).id, 'recommendation');
    expect([await next(), await next()]).toEqual(['a', null]);
    await releaseTask(person, 'a');
    expect(await next()).toBe('a');
  });

  test('losing .local loses only the claims', async () => {
    const { ask, answer, complete, next, project, status } = await queue('a', 'b', 'c');
    await answer((await complete('a')).approvalId, 'approve');
    await ask({ task: 'b' });
    await next();
    rmSync(project.path('.local'), { recursive: true });
    expect(['a', 'b', 'c'].map(status)).toEqual(['done', 'needs_input', 'todo']);
  });

  test('an empty project gets no files, and a broken task hides no other', async () => {
    const { call, next, project } = await queue();
    expect(await next()).toBeNull();
    expect(await call('list_open_decisions', { task: 'new' })).toMatchObject({ open: [], answered: [] });
    expect(existsSync(project.path())).toBe(false);
    project.write('.paqad/decisions/tasks/bad.json', '{');
    project.write('.paqad/decisions/tasks/good.json', { title: 'Written by hand' });
    expect(await next()).toBe('good');
    expect((await call('next_task')).next).toContain('tasks/bad.json is not valid JSON');
    await expect(call('add_task', { id: 'bad', title: 'Over it' })).rejects.toMatchObject({ code: 'storage' });
  });
});

describe('add_task', () => {
  test('is safe to repeat, and never overwrites another task', async () => {
    const { call, project } = await queue('a');
    expect((await call('add_task', { id: 'A', title: 'Task a' })).task.id).toBe('a');
    await expect(call('add_task', { id: 'a', title: 'Other' })).rejects.toMatchObject({ code: 'invalid_input' });
    expect(project.packets('tasks')).toMatchObject([{ id: 'a', title: 'Task a' }]);
  });

  test('gives a title to a task that a question created', async () => {
    const { ask, call } = await queue();
    await ask({ task: 'a' });
    expect((await call('add_task', { id: 'a', title: 'Launch' })).task).toMatchObject({
      title: 'Launch',
      status: 'needs_input',
    });
  });

  test("a new task never inherits a deleted one's approval", async () => {
    const { answer, call, complete, project } = await queue('a');
    await answer((await complete('a')).approvalId, 'approve');
    rmSync(project.path('tasks/a.json'));
    await expect(call('add_task', { id: 'a', title: 'New work' })).rejects.toThrow(/earlier task/);
  });
});

describe('the approval gate', () => {
  test('a task is done only once approved, whatever else is asked and answered', async () => {
    const { ask, answer, complete, next, project, status } = await queue('a');
    const { approvalId, task } = await complete('a');
    expect(task.status).toBe('awaiting_approval');
    expect(project.packets('parked')).toMatchObject([
      {
        kind: 'approval',
        task: 'a',
        context: 'Did it.',
        options: [{ option_key: 'approve' }, { option_key: 'send-back' }],
      },
    ]);
    const closed = { code: 'task_closed', message: expect.stringContaining('blocking: false') };
    await expect(ask({ task: 'a' })).rejects.toMatchObject(closed);
    await answer((await ask({ task: 'a', blocking: false })).id, 'recommendation');
    expect(await complete('a')).toMatchObject({ approvalId, task: { status: 'awaiting_approval' } });
    expect(await next()).toBeNull();

    await answer(approvalId, 'approve');
    await expect(ask({ task: 'a' })).rejects.toMatchObject(closed);
    await answer((await ask({ task: 'a', blocking: false })).id, 'recommendation');
    expect([status('a'), await next()]).toEqual(['done', null]);
  });

  test('sending back carries the note, and the next completion asks again', async () => {
    const { answer, call, complete } = await queue('old', 'a');
    const { approvalId } = await complete('a');
    await answer(approvalId, { picks: ['send-back'], rationale: 'Add a test' });
    expect((await call('next_task')).task).toMatchObject({
      id: 'a',
      comments: [{ kind: 'send-back', text: 'Sent back. Note: Add a test' }],
    });
    expect((await complete('a')).approvalId).not.toBe(approvalId);
  });

  test('an approval that the user changes reopens the task', async () => {
    const { answer, complete, next, person } = await queue('a');
    const { approvalId: id } = await complete('a');
    await answer(id, 'approve');
    await changeAnswer(person, { id, picks: ['send-back'] });
    expect(await next()).toBe('a');
  });

  test('an open sign-off counts although its clock was behind', async () => {
    const { answer, complete, passTime, status } = await queue('a');
    await answer((await complete('a')).approvalId, 'send-back');
    passTime(-DAY);
    const { approvalId } = await complete('a');
    expect(status('a')).toBe('awaiting_approval');
    await answer(approvalId, 'approve');
    expect(status('a')).toBe('done');
  });

  test('an agent can neither approve, permit, drop a sign-off nor mark auto-OK', async () => {
    const { ask, call, complete, project, status, store } = await queue('a');
    const { approvalId: id } = await complete('a');
    const permission = await ask({ kind: 'permission' });
    const agent = { store, via: 'agent' } as const;
    for (const attempt of [
      () => call('resolve_decision', { id, chosen: 'approve' }),
      () => call('resolve_decision', { id, chosen: 'approve' }, { via: 'host' }),
      () => call('resolve_decision', { id: permission.id, other: 'Yes' }),
      () => call('withdraw_decision', { id }),
      () => call('add_task', { title: 'Mine', autoOk: true }),
      () => addNewTask({ title: 'Mine', autoOk: true }, agent),
      () => setAutoOk(agent, 'a', true),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: 'needs_human' });
    expect([status('a'), project.names('tasks'), project.names('parked').length]).toEqual([
      'awaiting_approval',
      ['a.json'],
      2,
    ]);
  });

  test('an auto-OK task ends with its summary, and keeps fields that we do not know', async () => {
    const { complete, person, project } = await queue();
    project.write('.paqad/decisions/tasks/a.json', { title: 'Tidy', ticket: 7 });
    await setAutoOk(person, 'a', true);
    const result = await complete('a');
    expect(result.task).toMatchObject({ status: 'done', comments: [{ kind: 'summary', text: 'Did it.' }] });
    expect(result.approvalId).toBeUndefined();
    expect(JSON.parse(readFileSync(project.path('tasks/a.json'), 'utf8')).ticket).toBe(7);
    await expect(setAutoOk(person, 'a', false)).rejects.toMatchObject({ code: 'task_closed' });
    await expect(complete('nope')).rejects.toMatchObject({ code: 'not_found' });
  });
});

test('list_open_decisions shows open, recent and changed answers, and consumes none', async () => {
  const { ask, answer, call, passTime, person } = await queue();
  const first = await ask({ task: 'a', options: ['Buy', 'Wait'] });
  const second = await ask({ question: 'Tweet?' });
  await answer(first.id, 'buy');
  const listed = await call('list_open_decisions');
  expect(listed).toMatchObject({
    open: [{ id: second.id, question: 'Tweet?' }],
    answered: [{ id: first.id, task: 'a', answer: 'Buy' }],
  });
  expect(await call('list_open_decisions')).toEqual(listed);

  passTime(8 * DAY);
  expect((await call('list_open_decisions')).answered).toEqual([]);
  expect(await call('list_open_decisions', { task: 'a' })).toMatchObject({ open: [], answered: [{ id: first.id }] });
  await changeAnswer(person, { id: first.id, picks: ['wait'] });
  passTime(8 * DAY);
  expect((await call('list_open_decisions')).answered).toMatchObject([
    { answer: 'Wait', previous_answer: 'Buy', supersedes: first.id },
  ]);
  expect((await call('next_task')).task.comments).toMatchObject([{ answer: 'Wait' }]);
});

describe("a deleted task's id", () => {
  test('does not bring its permission to a new task', async () => {
    const { ask, answer, call, project } = await queue('a');
    const { id } = await ask({ task: 'a', kind: 'permission' });
    await answer(id, 'allow');
    rmSync(project.path('tasks/a.json'));
    await expect(call('add_task', { id: 'a', title: 'New' })).rejects.toThrow(`whose permission is ${id}`);
  });

  test('does not bring its approval to a task that a question creates', async () => {
    const { ask, answer, complete, project } = await queue('a');
    await answer((await complete('a')).approvalId, 'approve');
    rmSync(project.path('tasks/a.json'));
    await expect(ask({ task: 'a', blocking: false })).rejects.toThrow('task: "a" belonged to an earlier task');
    expect(project.names('tasks')).toEqual([]);
  });
});

describe('a packet that cannot be read', () => {
  test.each([
    ['parked', 'kept'],
    ['resolved', 'kept'],
    ['resolved', 'lost'],
  ])('in %s holds its task and no other until it is mended, with the index %s', async (folder, index) => {
    const { ask, answer, call, complete, next, status, project } = await queue('a', 'b');
    const { id } = await ask({ task: 'a', kind: 'permission' });
    if (folder === 'resolved') await answer(id, 'refuse');
    const file = `${folder}/${id}.json`;
    const whole = readFileSync(project.path(file), 'utf8');
    writeFileSync(project.path(file), whole.slice(0, -3));
    if (index === 'lost') rmSync(project.path('.local/index'), { recursive: true });

    expect(await call('next_task')).toMatchObject({ task: { id: 'b' }, next: expect.stringContaining(file) });
    expect([await next(), status('a')]).toEqual([null, 'needs_input']);
    await expect(complete('a')).rejects.toThrow(file);
    await expect(ask({ task: 'a', question: 'Another?' })).rejects.toThrow(file);
    for (const input of [{}, { task: 'a' }]) expect((await call('list_open_decisions', input)).next).toContain(file);

    writeFileSync(project.path(file), whole);
    if (folder === 'parked') await answer(id, 'refuse');
    expect((await call('next_task')).task).toMatchObject({ id: 'a', comments: [{ answer: 'No, do not do this' }] });
  });

  test('and no longer names its task is reported with every task handed out', async () => {
    const { ask, call, project } = await queue('a');
    const { id } = await ask({ task: 'a' });
    writeFileSync(project.path(`parked/${id}.json`), '{');
    expect((await call('next_task')).next).toContain(`parked/${id}.json`);
  });
});
