import { readFileSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { acceptRecommendations, changeAnswer, confirmAnswer, setAside } from '../../src/operations/actions/answers';
import { continueList, discussTopic, pauseList } from '../../src/operations/actions/lists';
import { requireList } from '../../src/store/lists';
import { waitersOf } from '../../src/store/presence';
import { desk } from '../support/desk';
import { needs } from '../support/needs';
import { CHECKOUT, resolvedPacket } from '../support/samples';

const HOUR = 60 * 60 * 1000;
const DEPLOY = { decisions: [{ id: 'deploy', problem: 'Deploy now?', suggestions: ['yes', 'no'] }] };
const reword = (list: any) => ({
  ...list,
  decisions: list.decisions.map((topic: any) => ({ ...topic, problem: `So: ${topic.problem}` })),
});

async function asked(list: any = CHECKOUT) {
  const at = desk();
  const first = await at.call('collect_decisions', list);
  const ids = Object.fromEntries(first.pending.map((topic: any) => [topic.id, topic.decisionId]));
  return { ...at, first, ids, id: first.id, resume: (more = {}) => at.call('collect_decisions', { ...list, ...more }) };
}

describe('asking', () => {
  test('writes one packet a topic, and returns the topics whole', async () => {
    const { project, first, id } = await asked();
    expect(first).toMatchObject({
      status: 'waiting',
      answers: [],
      closed: [],
      paused: false,
      pending: CHECKOUT.decisions,
    });
    expect(first.next).toContain('wait_for_decisions');
    expect(project.packets('pending').map((packet) => packet.collection)).toEqual(
      CHECKOUT.decisions.map((topic, index) => ({
        id,
        title: CHECKOUT.title,
        topic: topic.id,
        label: topic.label,
        position: index + 1,
        size: 4,
      })),
    );
    expect(project.packets('pending')[0].context).toBe(CHECKOUT.title);
  });

  test('a wait ends when the last topic is answered', async () => {
    const { call, answer, ids, id, store } = await asked();
    const waiting = call('wait_for_decisions', { id }, { waitSeconds: undefined, askedBy: 'Bot' });
    await expect.poll(() => waitersOf(store.peek()).some(({ by, until }) => by === 'Bot' && !until)).toBe(true);
    await answer(ids.docs, 'site');
    await answer(ids.scope, { picks: [], text: ' Only the header ', rationale: 'Small first' });
    await answer(ids.storage, 'redis');
    await answer(ids.auth, 'guest');
    const { status, answers } = await waiting;
    expect(status).toBe('complete');
    expect(answers.map((entry: any) => entry.value)).toEqual(['Only the header', 'redis', 'guest', 'site']);
    expect(answers[0]).toEqual({
      id: 'scope',
      value: 'Only the header',
      label: 'Only the header',
      wasCustom: true,
      rationale: 'Small first',
      via: 'panel',
      decisionId: ids.scope,
    });
    expect(waitersOf(store.peek())).toEqual([]);
  });

  test('several picks are appended as one option, and come back as values', async () => {
    const list = {
      decisions: [
        { id: 'os', problem: 'Which systems?', multiSelect: true, suggestions: ['Linux', 'macOS', 'Windows'] },
      ],
    };
    const { answer, ids, resume, project } = await asked(list);
    await answer(ids.os, { picks: ['Windows', 'Linux'] });
    expect(project.packets('resolved')[0]).toMatchObject({ chosen: 'other', selected: ['Linux', 'Windows'] });
    const { answers } = await resume();
    expect(answers[0]).toMatchObject({ values: ['Linux', 'Windows'], label: 'Linux; Windows', wasCustom: false });
    expect((await resume({ initialAnswers: answers })).conflicts).toBeUndefined();
    expect(project.names('resolved')).toHaveLength(1);
  });

  test('a suggestion named "other" is not mistaken for typed text, nor overwritten by it', async () => {
    const topic = { problem: 'Licence?', suggestions: ['mit', 'other'] };
    const { answer, ids, resume, project } = await asked({
      decisions: [
        { id: 'a', ...topic },
        { id: 'b', ...topic },
      ],
    });
    await answer(ids.a, 'other');
    await answer(ids.b, { picks: [], text: 'ISC' });
    expect((await resume()).answers).toMatchObject([
      { value: 'other', wasCustom: false },
      { value: 'ISC', wasCustom: true },
    ]);
    expect(project.packets('resolved')[1].chosen).toBe('other-2');
  });

  test('a refusal writes nothing, not even the folder', async () => {
    const { call, project } = desk();
    const strict = { id: 'a', problem: 'Region?', suggestions: ['eu', 'us'], allowCustom: false };
    const refused = [
      [{ decisions: [strict], initialAnswers: [{ id: 'a', value: 'mars' }] }, /takes no typed answer.*"eu", "us"/],
      [{ decisions: [strict], initialAnswers: [{ id: 'b', value: 'eu' }] }, /"b" is not a topic/],
      [{ decisions: [strict, strict] }, /id "a" twice/],
      [{ decisions: [{ ...strict, suggestions: [] }] }, /decisions\[0\] leaves the user no choice/],
      [{ decisions: [{ ...strict, recommendation: 'asia' }] }, /decisions\[0\].recommendation/],
      [{ decisions: [strict], listId: 'mine' }, /listId/],
    ] as const;
    for (const [input, message] of refused)
      await expect(call('collect_decisions', input)).rejects.toMatchObject({
        code: 'invalid_input',
        message: expect.stringMatching(message),
      });
    expect(project.names('')).toEqual([]);
  });
});

describe('recognising a list', () => {
  test('a retry is the same list, also with .local lost', async () => {
    const { resume, id, project, answer, ids } = await asked();
    await answer(ids.scope, { picks: [], text: 'Header' });
    expect((await resume()).id).toBe(id);
    rmSync(project.path('.local'), { recursive: true });
    expect(await resume()).toMatchObject({ id, answers: [{ value: 'Header' }] });
    expect(project.names('pending')).toHaveLength(3);
  });

  test("an undelivered result is found again, but yesterday's yes answers nothing", async () => {
    const { resume, id, answer, ids, call, passTime } = await asked(DEPLOY);
    await answer(ids.deploy, 'yes');
    expect(await resume()).toMatchObject({ id, status: 'complete' });
    const second = await resume();
    expect(second).toMatchObject({ status: 'waiting', answers: [] });
    await answer(second.pending[0].decisionId, 'no');
    passTime(HOUR + 1000);
    expect(await resume()).toMatchObject({ status: 'waiting', answers: [] });
    expect((await resume({ listId: id })).answers[0].value).toBe('yes');
    expect((await call('wait_for_decisions', { id: second.id })).answers[0].value).toBe('no');
  });

  test("repeating part of a finished list's answers asks the rest anew, and copies no packet", async () => {
    const { resume, person, seen, ids, project, id } = await asked();
    await acceptRecommendations(person, Object.values<string>(ids).map(seen));
    const { answers } = await resume();
    expect(await resume({ initialAnswers: answers })).toMatchObject({ id, status: 'complete' });
    const again = await resume({ initialAnswers: answers.slice(0, 3) });
    expect(again).toMatchObject({ status: 'waiting', answers: answers.slice(0, 3), pending: [{ id: 'docs' }] });
    expect([project.names('resolved').length, project.names('pending').length]).toEqual([4, 1]);
  });

  test('a list reworded by its id keeps its packets, and a Confirm on the old wording is refused', async () => {
    const { call, id, ids, seen, person, project } = await asked();
    const old = seen(ids.scope);
    expect((await call('collect_decisions', { ...reword(CHECKOUT), listId: id })).id).toBe(id);
    expect(project.packets('pending').map(({ title }) => title.slice(0, 3))).toEqual(['So:', 'So:', 'So:', 'So:']);
    await expect(confirmAnswer(person, old, { picks: ['cart'] })).rejects.toThrow(/reworded/);
  });

  test('with listId, added topics join and omitted ones stay', async () => {
    const { call, id } = await asked();
    const { pending } = await call('collect_decisions', { ...DEPLOY, listId: id });
    expect(pending.map((topic: any) => topic.id).sort()).toEqual(['auth', 'deploy', 'docs', 'scope', 'storage']);
  });

  test('a list that its asker withdrew can be asked again', async () => {
    const { call, id, resume, project } = await asked();
    await call('withdraw_decision', { id, reason: 'Dropped' });
    expect(project.packets('withdrawn').map((packet) => packet.withdrawn_reason)).toEqual(Array(4).fill('Dropped'));
    expect((await resume()).pending).toHaveLength(4);
  });
});

describe('initialAnswers', () => {
  test('resolve open topics by value, by label or as text, via agent', async () => {
    const { resume } = await asked();
    const { answers } = await resume({
      initialAnswers: [
        { id: 'scope', value: 'all' },
        { id: 'storage', value: 'REDIS' },
        { id: 'auth', value: 'guest', wasCustom: true },
        { id: 'docs', value: 'In the wiki' },
      ],
    });
    expect(answers.map(({ value, wasCustom, via }: any) => [value, wasCustom, via])).toEqual([
      ['all', false, 'agent'],
      ['redis', false, 'agent'],
      ['guest', true, 'agent'],
      ['In the wiki', true, 'agent'],
    ]);
  });

  test('never overwrite the record; the panel is offered the change', async () => {
    const { resume, answer, ids, store, id } = await asked();
    await answer(ids.storage, 'postgres');
    const result = await resume({ initialAnswers: [{ id: 'storage', value: 'redis' }] });
    expect(result).toMatchObject({
      conflicts: [{ id: 'storage', sent: 'redis', recorded: 'postgres' }],
      answers: [{ value: 'postgres', via: 'panel' }],
    });
    expect(requireList(store.peek(), id).record.offers).toEqual([{ topic: 'storage', picks: ['redis'] }]);
  });

  test.each([
    ['redis', undefined],
    ['postgres', [{ id: 'storage', sent: 'postgres', recorded: 'redis' }]],
  ])('conflicts follow a change made during the wait, with %s sent', async (value, conflicts) => {
    const { call, answer, person, store, project, id, ids } = await asked();
    await answer(ids.storage, 'postgres');
    const decisions = [{ id: 'more', problem: 'More?', suggestions: ['yes', 'no'] }];
    const input = { listId: id, decisions, initialAnswers: [{ id: 'storage', value }] };
    const waiting = call('collect_decisions', input, { waitSeconds: 20 });
    await expect.poll(() => waitersOf(store.peek()).length).toBe(1);
    await changeAnswer(person, { id: ids.storage, picks: ['redis'] });
    for (const packet of project.packets('pending')) await setAside(person, packet.id);
    expect((await waiting).conflicts).toEqual(conflicts);
  });

  test('a topic set aside stays closed on a resume, unless the resume answers it', async () => {
    const { resume, person, ids } = await asked();
    await setAside(person, ids.auth);
    const result = await resume();
    expect(result.closed).toEqual([{ id: 'auth', reason: 'skipped' }]);
    expect(result.next).toContain('not consent');
    expect(await resume({ initialAnswers: [{ id: 'auth', value: 'guest' }] })).toMatchObject({
      closed: [],
      answers: [{ id: 'auth', via: 'agent' }],
    });
  });
});

describe('pausing', () => {
  test('a blind retry gets the pause and its note; only the resume after that ends it', async () => {
    const { resume, person, id, ids, call, project } = await asked();
    await discussTopic(person, id, ids.storage, 'What does Redis cost?');
    const paused = {
      status: 'paused',
      paused: true,
      feedback: { topic: 'storage', text: 'What does Redis cost?' },
      answers: [],
    };
    expect(await resume()).toMatchObject(paused);
    expect(await call('wait_for_decisions', { id }, { waitSeconds: 30 })).toMatchObject(paused);
    const resumed = await resume();
    expect([resumed.status, resumed.feedback]).toEqual(['waiting', undefined]);
    expect(project.packets('pending')[1].discussion).toMatchObject([{ text: 'What does Redis cost?' }]);
  });

  test('Continue ends a pause, and a note that nobody has read still arrives', async () => {
    const { resume, person, id, ids } = await asked();
    await discussTopic(person, id, ids.scope, 'First');
    await discussTopic(person, id, ids.auth, 'Second');
    await continueList(person, id);
    expect(await resume()).toMatchObject({
      status: 'waiting',
      feedback: { text: 'Second' },
      earlierFeedback: [{ text: 'First' }],
    });
  });

  test('a lone packet is a list of one', async () => {
    const { call, person, answer } = desk();
    const { id } = await call('create_decision', { title: 'Tabs?', options: ['yes', 'no'] });
    await pauseList(person, id);
    expect(await call('wait_for_decisions', { id })).toMatchObject({
      id,
      status: 'paused',
      pending: [{ decisionId: id }],
    });
    await answer(id, 'no');
    expect(await call('wait_for_decisions', { id })).toMatchObject({ status: 'complete', answers: [{ value: 'no' }] });
  });
});

describe('changing an answer', () => {
  test('is in place until delivered, and a new packet after', async () => {
    const { resume, person, ids, answer, project } = await asked();
    await answer(ids.scope, { picks: [], text: 'Header' });
    await changeAnswer(person, { id: ids.scope, picks: ['all'] });
    expect(project.packets('resolved')).toMatchObject([{ id: ids.scope, chosen: 'all', options: [{}, {}] }]);

    await resume();
    const before = readFileSync(project.path(`resolved/${ids.scope}.json`));
    const { packet } = await changeAnswer(person, { id: ids.scope, picks: ['cart'] });
    expect(packet.supersedes).toBe(ids.scope);
    expect(readFileSync(project.path(`resolved/${ids.scope}.json`))).toEqual(before);
    expect((await resume()).answers).toMatchObject([{ value: 'cart', decisionId: packet.id }]);
    await expect(changeAnswer(person, { id: ids.scope, picks: ['cart'] })).rejects.toMatchObject({
      code: 'already_closed',
    });
  });

  test('of a lone packet is always a new packet, and a later wait gets the answer that stands', async () => {
    const { call, person, answer } = desk();
    const { id } = await call('create_decision', { title: 'Tabs?', options: ['yes', 'no'] });
    await answer(id, 'yes');
    const { packet } = await changeAnswer(person, { id, picks: ['no'] });
    await changeAnswer(person, { id: packet.id, picks: [], text: 'Both' });
    expect((await call('wait_for_decisions', { id })).answers[0].value).toBe('Both');
    expect((await call('list_open_decisions')).answered).toMatchObject([
      { answer: 'Both', supersedes: packet.id, previous_answer: 'no' },
    ]);
  });
});

describe('a wait that ends without an answer', () => {
  test('by timeout leaves all open, and the asker counts as waiting', async () => {
    const { call, id, project, store } = await asked();
    expect((await call('wait_for_decisions', { id }, { waitSeconds: 0.05 })).status).toBe('waiting');
    expect(project.names('pending')).toHaveLength(4);
    expect(waitersOf(store.peek())).toMatchObject([{ list: id }]);
  });

  test('by cancellation delivers nothing', async () => {
    const { call, id, ids, answer, resume } = await asked(DEPLOY);
    await answer(ids.deploy, 'yes');
    await call('wait_for_decisions', { id }, { waitSeconds: 30, signal: AbortSignal.abort() });
    expect(await resume()).toMatchObject({ id, status: 'complete' });
  });

  test('because the folder is gone reports the topics as missing', async () => {
    needs('moving and removing watched folders');
    const { call, id, project, store } = await asked(DEPLOY);
    const waiting = call('wait_for_decisions', { id }, { waitSeconds: 30 });
    await expect.poll(() => waitersOf(store.peek()).some(({ until }) => !until)).toBe(true);
    rmSync(project.path('..'), { recursive: true });
    expect(await waiting).toMatchObject({
      status: 'complete',
      answers: [],
      closed: [{ id: 'deploy', reason: 'missing' }],
    });
  });
});

describe('an answer is never given to the wrong question, or after it was replaced', () => {
  const pair = (a: string, b: string) => ({
    title: 'Release',
    decisions: [a, b].map((problem, index) => ({ id: 'ab'[index], problem, suggestions: ['yes', 'no'] })),
  });
  const PAIR = pair('Deploy to staging?', 'Tell the team?');

  test('a late resume does not undo a change that its asker never heard of', async () => {
    const { resume, person, ids, answer, passTime, project } = await asked(PAIR);
    await answer(ids.a, 'yes');
    const { answers } = await resume();
    await changeAnswer(person, { id: ids.a, picks: ['no'] });
    await answer(ids.b, 'yes');
    passTime(2 * HOUR);
    expect(await resume({ initialAnswers: answers })).toMatchObject({
      answers: [{ value: 'no' }],
      conflicts: [{ sent: 'yes', recorded: 'no' }],
    });
    expect(project.names('resolved')).toHaveLength(3);
  });

  test('an answered topic that is sent in other words says what was answered', async () => {
    const { call, id, ids, answer } = await asked(PAIR);
    await answer(ids.a, 'yes');
    const result = await call('collect_decisions', { ...pair('Drop the database?', 'Tell the team?'), listId: id });
    expect(result.answers[0].answeredQuestion).toBe('Deploy to staging?');
    expect(result.next).toContain('answeredQuestion');
  });

  test('an answer replaced by create_decision is not delivered', async () => {
    const { call, id, ids, answer } = await asked(PAIR);
    await answer(ids.a, 'yes');
    const change = await call('create_decision', {
      title: 'Deploy to staging?',
      options: ['yes', 'no'],
      supersedes: ids.a,
    });
    await answer(change.id, 'no');
    await answer(ids.b, 'yes');
    expect((await call('wait_for_decisions', { id })).answers[0]).toMatchObject({ value: 'no', decisionId: change.id });
  });

  test('a topic once set aside does not close a new question with its id', async () => {
    const { call, resume, person, ids, answer } = await asked(PAIR);
    await answer(ids.a, 'yes');
    await setAside(person, ids.b);
    const { answers } = await resume();
    const later = await call('collect_decisions', {
      ...pair('Deploy to staging?', 'Rotate the keys?'),
      initialAnswers: answers,
    });
    expect(later).toMatchObject({ closed: [], pending: [{ problem: 'Rotate the keys?' }] });
  });

  test("another agent's list with the same title and ids is another list", async () => {
    const { call } = desk();
    const first = await call('collect_decisions', PAIR, { askedBy: 'Codex' });
    expect((await call('collect_decisions', reword(PAIR), { askedBy: 'Gemini' })).id).not.toBe(first.id);
  });

  test('answers to packets that came back from a stash are still delivered', async () => {
    const { call, resume, id, ids, answer, project } = await asked(DEPLOY);
    renameSync(project.path('pending'), project.path('../stash'));
    expect((await call('wait_for_decisions', { id })).closed).toHaveLength(1);
    renameSync(project.path('../stash'), project.path('pending'));
    await answer(ids.deploy, 'no');
    expect(await resume()).toMatchObject({ id, answers: [{ value: 'no' }] });
  });

  test('an offer goes once the agent agrees with the record', async () => {
    const { resume, answer, ids, store, id } = await asked(PAIR);
    await answer(ids.a, 'yes');
    for (const value of ['no', 'yes']) await resume({ initialAnswers: [{ id: 'a', value }] });
    expect(requireList(store.peek(), id).record.offers).toEqual([]);
  });

  test('a note on a parked question reaches the next run', async () => {
    const { call, person } = desk();
    const { id } = await call('ask_decision', { question: 'Buy it?', recommendation: 'Yes.' });
    await discussTopic(person, id, id, 'At what price?');
    expect((await call('list_open_decisions')).open).toMatchObject([{ id, notes: ['At what price?'] }]);
  });

  test('callers at once find a change among more packets than are indexed in one go', async () => {
    const { call, project } = desk();
    const old = resolvedPacket();
    for (const packet of [
      old,
      ...Array.from({ length: 450 }, () => resolvedPacket()),
      resolvedPacket({ supersedes: old.id, chosen: 'rabbit' }),
    ])
      project.writePacket('resolved', packet);
    const results = await Promise.all([1, 2, 3].map(() => call('wait_for_decisions', { id: old.id })));
    expect(results.map(({ answers }) => answers[0].value)).toEqual(['rabbit', 'rabbit', 'rabbit']);
  });
});

describe('a call that waits while another rewords its list', () => {
  const deploy = (where: string) => ({
    title: 'Deploy',
    decisions: [
      { id: 'go', problem: `Deploy to ${where}?`, suggestions: ['yes', 'no'] },
      { id: 'tag', problem: 'Tag it?', suggestions: ['yes', 'no'] },
    ],
  });

  async function waiting(list: object) {
    const at = desk();
    const result = at.call('collect_decisions', list, { waitSeconds: 30 });
    await expect.poll(() => waitersOf(at.store.peek())).toHaveLength(1);
    const listId = at.project.packets('pending')[0].collection.id;
    return { ...at, result, rewordTo: (other: object) => at.call('collect_decisions', { ...other, listId }) };
  }

  test('does not get the answer to the new wording', async () => {
    const { rewordTo, answer, result } = await waiting(deploy('production'));
    for (const { decisionId } of (await rewordTo(deploy('staging'))).pending) await answer(decisionId, 'yes');
    expect(await result).toMatchObject({ answers: [{ id: 'tag' }], closed: [{ id: 'go', reason: 'withdrawn' }] });
  });

  test('ends once none of its questions is left, and leaves the new ones open', async () => {
    const only = (where: string) => ({ title: 'Deploy', decisions: deploy(where).decisions.slice(0, 1) });
    const { call, rewordTo, result } = await waiting(only('production'));
    const { id } = await rewordTo(only('staging'));
    expect(await result).toMatchObject({ status: 'complete', answers: [], closed: [{ id: 'go' }] });
    expect((await call('wait_for_decisions', { id })).pending).toMatchObject([{ problem: 'Deploy to staging?' }]);
  });

  test('keeps an answer that was given to its own wording', async () => {
    const { rewordTo, answer, result, project } = await waiting(deploy('production'));
    await answer(project.packets('pending').find(({ collection }) => collection.topic === 'go').id, 'no');
    await answer((await rewordTo(deploy('staging'))).pending[0].decisionId, 'yes');
    const { answers, closed } = await result;
    expect([answers[0].value, answers[0].answeredQuestion, closed]).toEqual(['no', undefined, []]);
  });
});

test.each([
  ['a; and also d', 'a; and also d'],
  ['a', 'a'],
])('a relayed multi-select with the value %j is recorded as %j', async (value, label) => {
  const decisions = [{ id: 'm', problem: 'Which?', multiSelect: true, suggestions: ['a', 'b'] }];
  const { answers } = await desk().call('collect_decisions', {
    decisions,
    initialAnswers: [{ id: 'm', value, values: ['a'] }],
  });
  expect(answers).toMatchObject([{ label, values: ['a'] }]);
});
