import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { changeAnswer } from '../../src/operations/actions/answers';
import { latestAnswers } from '../../src/store/closed/queries';
import { Files } from '../../src/store/files';
import { allProblems } from '../../src/store/problems';
import { desk } from '../support/desk';
import { filesIn } from '../support/faults';
import { CHECKOUT, openPacket, resolvedPacket } from '../support/samples';

const { title, options } = openPacket();
const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]{12}Z$/);

function withOpen(fields: object = {}) {
  const at = desk();
  const packet = openPacket({ id: 'D-1', ...fields });
  at.project.writePacket('pending', packet);
  return { ...at, packet, resolve: (input: object) => at.call('resolve_decision', { id: 'D-1', ...input }) };
}

describe('create_decision', () => {
  test('writes two-space JSON with the required fields, and nothing that says nothing', async () => {
    const { id, path } = await desk().call('create_decision', { title, options, files: [], context: '' });
    const text = readFileSync(path, 'utf8');
    expect(text).toBe(`${JSON.stringify(JSON.parse(text), null, 2)}\n`);
    const defaults = { category: 'general', context: title, recommendation: null, status: 'pending' };
    expect(JSON.parse(text)).toEqual({ id, title, options, created_at: TIME, ...defaults });
  });

  test('stores files relative to the project, once each', async () => {
    const { call, project } = desk();
    await call('create_decision', {
      title,
      options,
      files: [join(project.root, 'src/a.ts'), './src/a.ts', 'src\\b.ts'],
    });
    expect(project.packets('pending')[0].files).toEqual(['src/a.ts', 'src/b.ts']);
  });

  test.each([
    [{ id: 'D-4' }, 'invalid_input', 'always minted'],
    [{ title: ' ' }, 'invalid_input', 'title is missing'],
    [{ options: [options[0]] }, 'invalid_input', 'at least 2'],
    [{ options: [options[0], {}] }, 'invalid_input', 'options[1].option_key'],
    [{ files: ['../secret'] }, 'invalid_input', 'not a file in the project'],
    [{ supersedes: 'D-404' }, 'not_found', 'D-404'],
  ])('refuses %j, and writes nothing', async (fields, code, cause) => {
    const { call, project } = desk();
    await expect(call('create_decision', { title, options, ...fields })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(cause),
    });
    expect(filesIn(project.root)).toEqual({});
  });
});

describe('resolve_decision', () => {
  test('keeps every field, adds the answer and moves the file', async () => {
    const { resolve, project, packet } = withOpen({ extra: [1] });
    expect(await resolve({ chosen: 'rabbitmq' })).toMatchObject({
      chosen: 'rabbit',
      path: project.path('resolved/D-1.json'),
    });
    const added = {
      chosen: 'rabbit',
      rationale: '',
      resolved_at: TIME,
      resolved_by: expect.objectContaining({ via: 'agent' }),
    };
    expect(project.packets('resolved')).toEqual([{ ...packet, ...added, status: 'resolved' }]);
    expect(project.names('pending')).toEqual([]);
  });

  test('appends a typed answer under a free key', async () => {
    const { resolve, project } = withOpen({ options: [...options, { option_key: 'other', label: 'Another' }] });
    expect((await resolve({ chosen: 'other', other: ' Kafka ' })).chosen).toBe('other-2');
    expect(project.packets('resolved')[0].options.at(-1)).toEqual({ option_key: 'other-2', label: 'Kafka' });
  });

  test.each([
    [{}, {}, 'chosen is missing'],
    [{}, { chosen: 'kafka' }, 'Choose one of "sqs", "rabbit"'],
    [{}, { chosen: 'sqs', other: 'Kafka' }, 'both sent'],
    [{}, { selected: ['sqs', 'rabbit'] }, 'one answer'],
    [{ allow_custom: false }, { other: 'Kafka' }, 'no typed answer'],
  ])('of %j with %j is refused, and leaves it open', async (fields, input, cause) => {
    const { resolve, project, packet } = withOpen(fields);
    await expect(resolve(input)).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining(cause),
    });
    expect([project.packets('pending'), project.names('resolved')]).toEqual([[packet], []]);
  });
});

describe('withdraw_decision', () => {
  test('moves the packet aside with its reason, where it is no answer', async () => {
    const { call, project, packet } = withOpen();
    await call('withdraw_decision', { id: 'D-1', reason: 'Dropped.' });
    expect(project.packets('withdrawn')).toMatchObject([
      { ...packet, status: 'withdrawn', withdrawn_at: TIME, withdrawn_reason: 'Dropped.' },
    ]);
    expect(await call('wait_for_decisions', { id: 'D-1' })).toMatchObject({
      answers: [],
      closed: [{ reason: 'withdrawn' }],
    });
  });

  test("of a list keeps its answers, and cannot pass for the user's skip", async () => {
    const { call, answer } = desk();
    const { id, pending } = await call('collect_decisions', CHECKOUT);
    await answer(pending[0].decisionId, 'cart');
    await call('withdraw_decision', { id, reason: 'skipped' });
    const { answers, closed } = await call('wait_for_decisions', { id });
    expect([answers.length, closed.map((topic: any) => topic.reason)]).toEqual([1, Array(3).fill('withdrawn')]);
    await expect(call('withdraw_decision', { id })).rejects.toMatchObject({ code: 'already_closed' });
  });

  test("of a sign-off is a person's to do", async () => {
    const { call } = withOpen({ kind: 'approval' });
    await expect(call('withdraw_decision', { id: 'D-1' })).rejects.toMatchObject({ code: 'needs_human' });
    expect(await call('withdraw_decision', { id: 'D-1' }, { via: 'cli' })).toMatchObject({ id: 'D-1' });
  });
});

describe('supersedes', () => {
  test('leaves the old file as it is, and lets only one answer replace it', async () => {
    const { call, answer, project } = desk();
    project.writePacket('resolved', resolvedPacket({ id: 'D-1' }));
    const old = readFileSync(project.path('resolved/D-1.json'));
    const ask = () => call('create_decision', { title, options, supersedes: 'D-1' });
    const [first, second] = [await ask(), await ask()];
    await answer(first.id, 'rabbit');
    await expect(answer(second.id, 'sqs')).rejects.toMatchObject({
      code: 'already_closed',
      outcome: { chosen: 'rabbit' },
    });
    await expect(ask()).rejects.toThrow(first.id);
    expect(readFileSync(project.path('resolved/D-1.json'))).toEqual(old);
  });

  test.each([
    ['dangles', { 'D-1': 'D-404' }],
    ['names its own packet', { 'D-1': 'D-1' }],
    ['runs in a circle', { 'D-1': 'D-3', 'D-2': 'D-1', 'D-3': 'D-2' }],
  ])('that %s breaks nothing', async (_name, links) => {
    const { call, project, person, store } = desk();
    for (const [id, supersedes] of Object.entries(links))
      project.writePacket('resolved', resolvedPacket({ id, supersedes, chosen: id === 'D-1' ? 'sqs' : 'rabbit' }));
    const standing = async () => (await call('wait_for_decisions', { id: 'D-1' })).answers[0].value;
    expect([await standing(), await store.read(allProblems)]).toEqual(['sqs', []]);
    await changeAnswer(person, { id: 'D-1', picks: [], text: 'Kafka' });
    expect([await standing(), await store.read(allProblems)]).toEqual(['Kafka', []]);
  });
});

describe('the index of closed packets', () => {
  test('follows what other tools add and remove, and survives being lost or garbled', async () => {
    const { call, project, resolve } = withOpen();
    const answered = async () => (await call('list_open_decisions')).answered.map(({ id }: any) => id).sort();
    await resolve({ chosen: 'sqs' });
    expect(await answered()).toEqual(['D-1']);
    project.writePacket('resolved', resolvedPacket({ id: 'D-2', resolved_at: new Date().toISOString() }));
    await expect.poll(answered).toEqual(['D-1', 'D-2']);
    rmSync(project.path('resolved/D-1.json'));
    expect(await answered()).toEqual(['D-2']);
    project.write('.paqad/decisions/.local/index/closed.json', '{"tasks": 1');
    expect(await answered()).toEqual(['D-2']);
    rmSync(project.path('.local'), { recursive: true });
    expect(await answered()).toEqual(['D-2']);
  });

  test('keeps the 50 latest answers, whatever the order of their ids', async () => {
    const { project, store } = desk();
    const minutesAgo = (index: number) => (index * 37) % 120;
    const indexes = Array.from({ length: 120 }, (_, index) => index);
    for (const index of indexes) {
      const resolved_at = new Date(Date.UTC(2026, 0, 1, 0, -minutesAgo(index))).toISOString();
      project.writePacket('resolved', resolvedPacket({ id: `D-${index}`, resolved_at }));
    }
    const latest = indexes.sort((a, b) => minutesAgo(a) - minutesAgo(b)).slice(0, 50);
    expect((await store.read(latestAnswers)).packets.map(({ id }) => id)).toEqual(latest.map((index) => `D-${index}`));
  });

  test('keeps asking and answering from reading the history', async () => {
    const { call, answer, project } = desk();
    for (let index = 0; index < 50; index++) project.writePacket('resolved', resolvedPacket({ id: `D-OLD${index}` }));
    await call('add_task', { id: 't', title: 'T' });
    const load = vi.spyOn(Files.prototype, 'load');
    const { id, pending } = await call('collect_decisions', CHECKOUT);
    for (const topic of pending) await answer(topic.decisionId, topic.recommendation);
    await call('wait_for_decisions', { id });
    await answer(
      (await call('ask_decision', { question: 'Go?', recommendation: 'Yes.', task: 't' })).id,
      'recommendation',
    );
    const read = load.mock.calls.map(([file]) => file);
    load.mockRestore();
    expect(read).toContain(`pending/${pending[0].decisionId}.json`);
    expect(read.filter((file) => file.includes('D-OLD'))).toEqual([]);
  });
});
