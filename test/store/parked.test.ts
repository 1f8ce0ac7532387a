// No false answer to a parked question, a permission or a sign-off.
import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changeAnswer, confirmAnswer, setAside } from '../../src/operations/actions/answers';
import { discussTopic } from '../../src/operations/actions/lists';
import { setAutoOk } from '../../src/operations/actions/tasks';
import { namedSession } from '../../src/operations/asker';
import { requirePacket } from '../../src/store/packets';
import { desk } from '../support/desk';

const ANN = { askedBy: 'Claude Code', session: namedSession('ann') };
const BOB = { askedBy: 'Claude Code', session: namedSession('bob') };
const MIGRATION = { kind: 'permission', question: 'May I run the migration?', recommendation: 'It can be undone.' };

function night() {
  const at = desk();
  return {
    ...at,
    ask: (fields: object = {}, asker: object = ANN) => at.call('ask_decision', { ...MIGRATION, ...fields }, asker),
    complete: (summary: string, asker: object = ANN) => at.call('complete_task', { id: 'a', summary }, asker),
    addTask: () => at.call('add_task', { id: 'a', title: 'Launch' }),
    packet: (id: string) => requirePacket(at.store.peek(), id),
  };
}

describe('a repeated question', () => {
  test.each([
    [{ context: 'On staging.' }, { context: 'On production.' }],
    [{ recommendation: 'It costs $12.' }, { recommendation: 'It costs $1,200.' }],
    [{ files: ['staging.sql'] }, { files: ['production.sql'] }],
    [{ options: ['On a copy'] }, { options: ['On a replica'] }],
    [{ options: [{ label: 'Later', description: 'Today' }] }, { options: [{ label: 'Later', description: 'In May' }] }],
    [{ recommendedOption: 'yes' }, { recommendedOption: 'no' }],
    [{ question: 'May I delete Data?' }, { question: 'May I delete data?' }],
    [{ kind: 'question' }, { kind: 'input' }],
  ])('in other words is a question of its own: %j, then %j', async (first, second) => {
    const { ask, project } = night();
    const ids = [(await ask(first)).id, (await ask(second)).id];
    expect([(await ask(first)).id, (await ask(second)).id]).toEqual(ids);
    expect(project.names('parked')).toHaveLength(2);
  });

  test("from another session is that session's own, and no session is in a packet", async () => {
    const { ask, answer, call, project } = night();
    const [ann, bob] = [await ask(), await ask({}, BOB)];
    expect([(await ask()).id, (await ask({}, BOB)).id]).toEqual([ann.id, bob.id]);
    expect(JSON.stringify(project.packets('parked'))).not.toContain(ANN.session);
    await answer(ann.id, 'allow');
    expect(await call('wait_for_decisions', { id: bob.id }, BOB)).toMatchObject({ status: 'waiting', answers: [] });
  });

  test('with no session on record goes to the first asker of its name, and to no other', async () => {
    const { ask, project } = night();
    const { id } = await ask();
    rmSync(project.path('.local'), { recursive: true });
    expect((await ask({}, { askedBy: 'Codex' })).id).not.toBe(id);
    expect((await ask({}, BOB)).id).toBe(id);
    expect((await ask()).id).not.toBe(id);
  });

  test("is the asker's own, before an older one that it could inherit", async () => {
    const { ask, project } = night();
    const [older, own] = [await ask({}, BOB), await ask()];
    rmSync(project.path(`.local/askers/${older.id}.json`));
    expect((await ask()).id).toBe(own.id);
  });

  test('leaves no session behind once closed, but keeps one while git has taken its packet away', async () => {
    const { ask, answer, project } = night();
    const [closed, stashed] = [await ask({ context: 'Closed' }), await ask()];
    await answer(closed.id, 'refuse');
    const packet = readFileSync(project.path(`parked/${stashed.id}.json`));
    rmSync(project.path(`parked/${stashed.id}.json`));
    const latest = await ask({ context: 'Latest' });
    expect(project.names('.local/askers')).toEqual([`${stashed.id}.json`, `${latest.id}.json`].sort());
    project.write(`.paqad/decisions/parked/${stashed.id}.json`, packet);
    expect((await ask({}, BOB)).id).not.toBe(stashed.id);
  });

  test('that would block a blocked task is refused with a word, and can be asked beside it', async () => {
    const { ask, answer, call, project } = night();
    const staging = await ask({ task: 'a', context: 'On staging.' });
    const production = { task: 'a', context: 'On production.' };
    const refused = (message: RegExp) => ({ code: 'blocking_question_open', message: expect.stringMatching(message) });
    await expect(ask(production)).rejects.toMatchObject(refused(/was not parked.*withdraw/));
    await expect(ask({ task: 'a', context: 'On staging.' }, BOB)).rejects.toMatchObject(refused(/another asker/));
    expect(project.names('parked')).toHaveLength(1);

    const beside = await ask({ ...production, blocking: false });
    await answer(staging.id, 'allow');
    expect(await call('next_task')).toMatchObject({
      task: { comments: [{ decisionId: staging.id, context: 'On staging.', granted: true }] },
      next: expect.stringContaining(beside.id),
    });
  });

  test('can be told from its namesake wherever answers are listed', async () => {
    const { ask, answer, call } = night();
    const cheap = { context: 'On staging.', recommendation: 'It costs $12.', files: ['a.sql'] };
    const dear = { context: 'On production.', recommendation: 'It costs $1,200.', files: ['b.sql'] };
    const first = await ask({ ...cheap, task: 'a', blocking: false });
    const second = await ask({ ...dear, task: 'a', blocking: false }, { askedBy: 'Codex' });
    expect((await call('list_open_decisions')).open).toMatchObject([cheap, dear]);
    await answer(first.id, 'allow');
    await answer(second.id, 'refuse');
    const expected = [
      { ...cheap, askedBy: 'Claude Code', granted: true },
      { ...dear, askedBy: 'Codex', granted: false },
    ];
    expect((await call('list_open_decisions')).answered).toMatchObject(expected.toReversed());
    expect((await call('next_task')).task.comments).toMatchObject(expected);
  });
});

test("list_open_decisions gives each question's context", async () => {
  const { call } = night();
  const options = ['Yes', 'No'];
  for (const [title, context] of [
    ['Confirm?', 'A rebase.'],
    ['Confirm?', 'A force-push.'],
    ['Rename?', 'A file.'],
  ])
    await call('create_decision', { title, context, options });
  const { open } = await call('list_open_decisions');
  expect(open.map(({ context }: any) => context)).toEqual(['A rebase.', 'A force-push.', 'A file.']);
});

describe('a permission', () => {
  const [YES, NO] = ['allow: Yes, go ahead', 'refuse: No, do not do this'];

  test.each<[object, string[], string | undefined]>([
    [{}, [YES, NO], undefined],
    [{ recommendation: 'Wait until Monday.' }, [YES, NO], undefined],
    [{ recommendation: 'I would not run it.' }, [YES, NO], undefined],
    [{ recommendation: 'Yes, but only after the backup.' }, [YES, NO], undefined],
    [{ recommendation: 'Yes, in theory. Hold off.' }, [YES, NO], undefined],
    [{ recommendation: 'No risk at all.' }, [YES, NO], undefined],
    [{ recommendation: 'Yes: it can be undone.' }, [YES, NO], 'allow'],
    [{ recommendation: 'No, it locks the table.' }, [YES, NO], 'refuse'],
    [{ recommendedOption: 'Yes' }, [YES, NO], 'allow'],
    [{ recommendedOption: 'refuse', recommendation: 'Yes.' }, [YES, NO], 'refuse'],
    [{ options: ['No', 'Yes'], recommendedOption: 'no' }, ['allow: Yes', 'refuse: No'], 'refuse'],
    [{ options: ['Yes', 'No'], recommendation: 'Yes, it is safe.' }, ['allow: Yes', 'refuse: No'], 'allow'],
    [
      { options: ['Yes, run it', 'No, wait'], recommendedOption: 'Yes, run it' },
      ['allow: Yes, run it', 'refuse: No, wait'],
      'allow',
    ],
    [{ options: ['Yes (Recommended)', 'No thanks'] }, ['allow: Yes', 'refuse: No thanks'], 'allow'],
    [
      {
        options: [
          { value: 'no', label: 'Leave it' },
          { value: 'yes', label: 'Run it' },
        ],
        recommendedOption: 'no',
      },
      ['allow: Run it', 'refuse: Leave it'],
      'refuse',
    ],
    [
      {
        question: 'May I delete the logs and the backups?',
        options: ['Yes, delete the logs', 'Yes, delete the logs and the backups'],
      },
      ['allow: Yes, delete the logs and the backups', NO, 'yes-delete-the-logs: Yes, delete the logs'],
      undefined,
    ],
    [
      { question: 'May I deploy to staging and production?', options: ['Yes, staging'] },
      [YES, NO, 'yes-staging: Yes, staging'],
      undefined,
    ],
    [{ options: [{ label: 'Yes', description: 'On staging only.' }] }, [YES, NO, 'yes: Yes'], undefined],
    [
      {
        question: 'May I block it?',
        options: [
          { value: 'block', label: 'Block it' },
          { value: 'allow', label: 'Let it be' },
        ],
      },
      [YES, NO, 'block: Block it', 'let-it-be: Let it be'],
      undefined,
    ],
    [
      { options: [{ label: 'Yes', description: 'Staging now.' }, 'Yes, both'] },
      [YES, NO, 'yes: Yes', 'yes-both: Yes, both'],
      undefined,
    ],
    [
      {
        options: [
          { value: 'x', label: 'Run late' },
          { value: 'x', label: 'Run early (Recommended)' },
        ],
        recommendedOption: 'run-early-recommended',
      },
      [YES, NO, 'run-late: Run late', 'run-early: Run early'],
      'run-early',
    ],
    [
      { question: 'Any objection?', options: ['Yes', 'No, go ahead'] },
      [YES, NO, 'yes: Yes', 'no-go-ahead: No, go ahead'],
      undefined,
    ],
    [
      { options: [{ label: 'Approve', description: 'Only staging.' }, 'Deny'] },
      [YES, NO, 'approve: Approve', 'deny: Deny'],
      undefined,
    ],
    [{ question: 'Do you mind if I push?', options: ['Yes', 'No'] }, [YES, NO, 'yes: Yes', 'no: No'], undefined],
    [
      { options: [{ label: 'Allow', description: 'Let them in.' }, 'Deny'] },
      [YES, NO, 'allow-2: Allow', 'deny: Deny'],
      undefined,
    ],
    [{ options: ['Allow', 'Deny'], recommendedOption: 'Deny' }, [YES, NO], 'refuse'],
    [
      { options: ['Yes, on staging', 'No, copy it instead'], recommendedOption: 'Yes, on staging' },
      [YES, NO, 'yes-on-staging: Yes, on staging', 'no-copy-it-instead: No, copy it instead'],
      'yes-on-staging',
    ],
    [
      { question: 'May I block them?', options: ['Block', 'Allow'], recommendedOption: 'allow' },
      [YES, NO, 'block: Block', 'allow-2: Allow'],
      'allow-2',
    ],
    [
      { question: 'May I reject it?', options: ['Approve', 'Reject'], recommendedOption: 'Approve' },
      [YES, NO, 'approve: Approve', 'reject: Reject'],
      'approve',
    ],
  ])('%j offers %j, and selects %s', async (fields, offered, selected) => {
    const { ask, answer, call, packet } = night();
    const { options, recommendation, recommendationReason } = packet((await ask(fields)).id);
    expect(options.map(({ key, label }) => `${key}: ${label}`)).toEqual(offered);
    expect([recommendation, recommendationReason]).toEqual([selected, { ...MIGRATION, ...fields }.recommendation]);

    const verdicts = [];
    for (const { key } of options) {
      const { id } = await ask(fields);
      await answer(id, key);
      verdicts.push((await call('wait_for_decisions', { id })).answers[0].granted);
    }
    expect(verdicts).toEqual([true, false, ...offered.slice(2).map(() => undefined)]);
  });

  test.each([
    ['allow', true, /do the work/],
    ['refuse', false, /^(?!.*do the work).*refused/],
    [{ picks: [], text: 'Yes, go ahead' }, undefined, /^(?!.*do the work).*only what its answer says/],
  ])('answered %j has granted: %s wherever an agent reads it', async (reply, granted, advice) => {
    const { ask, answer, call } = night();
    const { id } = await ask({ task: 'a' });
    await answer(id, reply);
    const [taken, listed, waited, found] = [
      await call('next_task'),
      await call('list_open_decisions'),
      await call('wait_for_decisions', { id }),
      await call('search_decisions', { query: 'migration' }),
    ];
    const entries = [taken.task.comments[0], listed.answered[0], waited.answers[0], found.results[0]];
    expect(entries.map((entry) => entry.granted)).toEqual(Array(4).fill(granted));
    expect(taken.next).toMatch(advice);
    for (const { next } of [listed, waited]) expect(next.includes('refused')).toBe(granted === false);
  });

  test('that was set aside is no leave to do the work', async () => {
    const { ask, call, person } = night();
    await setAside(person, (await ask({ task: 'a' })).id);
    expect((await call('next_task')).next).toMatch(/^(?!.*do the work).*not consent/);
  });

  test('that the user takes back reads as refused, with the earlier answer', async () => {
    const { ask, answer, call, person } = night();
    const { id } = await ask({ task: 'a' });
    await answer(id, 'allow');
    await changeAnswer(person, { id, picks: ['refuse'] });
    expect((await call('next_task')).task.comments).toMatchObject([
      { granted: false, previous_answer: 'Yes, go ahead' },
    ]);
  });

  test.each([
    ['permission', 'allow', 'Yes, go ahead', true],
    ['permission', 'refuse', 'No, do not do this', false],
    ['permission', 'recommendation', 'I would not block them.', undefined],
    ['permission', 'allow', 'Allow', undefined],
    ['permission', 'refuse', 'Refuse', undefined],
    ['question', 'allow', 'Yes, go ahead', undefined],
  ])('as released (%s, %s, "%s") has granted: %s', async (kind, key, label, granted) => {
    const { answer, call, project } = night();
    const options = [{ option_key: key, label }];
    project.writePacket('parked', { id: 'D-1', title: 'May I block them?', kind, options, status: 'pending' });
    await answer('D-1', key);
    const [entry] = (await call('list_open_decisions')).answered;
    expect([entry.answer, entry.granted]).toEqual([label, granted]);
  });
});

describe('an input', () => {
  const INPUT = { kind: 'input', question: 'Which bucket?', recommendation: 'I could not find one.' };

  test.each([
    [{}, [], undefined],
    [{ options: ['eu', 'us'] }, ['eu', 'us'], undefined],
    [{ options: ['eu', 'us'], recommendedOption: 'us' }, ['eu', 'us'], 'us'],
    [{ recommendedOption: 'eu' }, ['eu'], 'eu'],
  ])("%j offers %j and selects %s, never the agent's remark", async (fields, labels, selected) => {
    const { ask, answer, call, packet } = night();
    const { id } = await ask({ ...INPUT, ...fields });
    const { options, recommendation, recommendationReason } = packet(id);
    expect([options.map(({ label }) => label), recommendation]).toEqual([labels, selected]);
    expect(recommendationReason).toBe(INPUT.recommendation);
    await answer(id, { picks: [], text: 'logs' });
    expect((await call('wait_for_decisions', { id })).answers).toMatchObject([{ value: 'logs', wasCustom: true }]);
  });
});

describe('options', () => {
  test('keep their descriptions, beside bare ones', async () => {
    const { ask, packet } = night();
    const options = [{ label: 'Keep', description: 'For a year.' }, 'Ask Legal', { value: 'rm', label: 'Delete' }];
    expect(packet((await ask({ kind: 'question', options, recommendedOption: 'rm' })).id)).toMatchObject({
      options: [{ label: 'Keep', description: 'For a year.' }, { label: 'Ask Legal' }, { label: 'Delete' }],
      recommendation: 'rm',
    });
    const permission = await ask({ options: [{ label: 'Yes', description: 'Locks the table.' }] });
    expect(packet(permission.id).options[0]).toMatchObject({ key: 'allow', description: 'Locks the table.' });
  });

  test.each([
    [[{ description: 'For a year.' }], 'options[0].label is missing'],
    [[['Keep']], 'options[0] has the wrong type. Send a string'],
    [['Keep', { label: 'Keep', description: 'For a year.' }], 'the label "Keep" twice'],
  ])('%j are refused', async (options, message) => {
    await expect(night().ask({ options })).rejects.toThrow(message);
  });
});

describe('a sign-off', () => {
  test('is reworded by a corrected summary, and the stale one cannot be approved', async () => {
    const { addTask, answer, call, complete, packet, person, seen } = night();
    await addTask();
    const { approvalId: id } = await complete('All tests pass.');
    const stale = seen(id);
    await discussTopic(person, id, id, 'Even the slow ones?');
    expect(await complete('Two tests fail.')).toMatchObject({ approvalId: id });
    expect(packet(id)).toMatchObject({ context: 'Two tests fail.', discussion: [{ text: 'Even the slow ones?' }] });
    await expect(confirmAnswer(person, stale, { picks: ['approve'] })).rejects.toThrow('reworded');
    await answer(id, 'approve');
    const [approved] = (await call('wait_for_decisions', { id }, ANN)).answers;
    expect([approved.value, approved.answeredQuestion]).toEqual(['approve', undefined]);
  });

  test("shows another asker's summary beside the first, and neither can remove the other's", async () => {
    const { addTask, complete, packet } = night();
    await addTask();
    const { approvalId } = await complete('Wrote the page.');
    for (const [summary, asker] of [
      ['The page is broken.', BOB],
      ['The page is broken.', BOB],
      ['Mended it.', ANN],
    ] as const)
      expect(await complete(summary, asker)).toMatchObject({ approvalId });
    expect(packet(approvalId).context.match(/Wrote the page|The page is broken|Mended it/g)).toEqual([
      'Wrote the page',
      'The page is broken',
      'Mended it',
    ]);
  });

  test.each(['approved', 'auto-OK'])('of a task that is done (%s) does not cover a later summary', async (how) => {
    const { addTask, answer, complete, person } = night();
    await addTask();
    if (how === 'auto-OK') await setAutoOk(person, 'a', true);
    const { approvalId } = await complete('All tests pass.');
    if (approvalId) await answer(approvalId, 'approve');
    const [retried, late] = [await complete('All tests pass.'), await complete('Two tests fail.')];
    expect([retried.approvalId, retried.next]).toEqual([approvalId, 'The task is done. Call next_task.']);
    expect([late.approvalId, late.next]).toEqual([undefined, expect.stringContaining('was not recorded')]);
    expect(JSON.stringify(late.task)).toContain('All tests pass.');
  });

  test.each(['at once', 'after an approval'])('sent back %s brings its summary and discussion', async (when) => {
    const { addTask, answer, call, complete, person } = night();
    await addTask();
    const { approvalId: id } = await complete('Wrote the page.');
    await discussTopic(person, id, id, 'Why is it blue?');
    const sendBack = { picks: ['send-back'], rationale: 'Make it green' };
    await answer(id, when === 'at once' ? sendBack : 'approve');
    if (when !== 'at once') await changeAnswer(person, { id, ...sendBack });
    expect(await call('next_task', {}, BOB)).toMatchObject({
      task: {
        comments: [
          { kind: 'send-back', rationale: 'Make it green', summary: 'Wrote the page.', notes: ['Why is it blue?'] },
        ],
      },
      next: expect.stringContaining('sent'),
    });
  });
});

test("a parked question's answer has the value that its option was sent with", async () => {
  const { ask, answer, call, packet } = night();
  const options = [
    { value: '1', label: '2' },
    { value: '2', label: '5' },
  ];
  const { id } = await ask({ kind: 'question', options, recommendedOption: '2' });
  expect(packet(id).recommendation).toBe('2');
  await answer(id, packet(id).options[0].key);
  expect((await call('wait_for_decisions', { id }, BOB)).answers).toMatchObject([options[0]]);
});

test('each asker of a shared sign-off is told that it was approved, and only that', async () => {
  const { addTask, complete, answer } = night();
  await addTask();
  const { approvalId } = await complete('Wrote it.');
  await complete('Tested it.', BOB);
  await answer(approvalId, 'approve');
  expect([(await complete('Wrote it.')).approvalId, (await complete('Tested it.', BOB)).approvalId]).toEqual([
    approvalId,
    approvalId,
  ]);
  expect((await complete('Wrote')).next).toContain('not recorded');
});

test('a summary is not replaced by a caller of another name, even one that inherits the sign-off', async () => {
  const { addTask, complete, packet } = night();
  await addTask();
  const { approvalId } = await complete('Dropped the table.', { askedBy: 'Codex' });
  await complete('Fixed a typo.', { session: BOB.session });
  expect(packet(approvalId).context).toMatch(/Dropped the table[^]*Fixed a typo/);
});

test('an approval comes with the summary that the user judged', async () => {
  const { addTask, complete, answer, call } = night();
  await addTask();
  const { approvalId } = await complete('Dropped the old table.');
  await complete('Fixed a typo.');
  await answer(approvalId, 'approve');
  expect((await call('wait_for_decisions', { id: approvalId }, ANN)).answers).toMatchObject([
    { summary: 'Fixed a typo.' },
  ]);
});

test('a retry that crosses Send back is told of it', async () => {
  const { addTask, complete, answer } = night();
  await addTask();
  await answer((await complete('Dropped it.')).approvalId, { picks: ['send-back'], rationale: 'Restore it.' });
  const { next, task } = await complete('Dropped it.');
  expect([next, task.comments[0].rationale]).toEqual([
    expect.stringContaining('sent the last summary back'),
    'Restore it.',
  ]);
});
