// Claude Code's dialog and the panel, both at once.
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { continueList, discussTopic, handBack } from '../../src/operations/actions/lists';
import { DIALOG_QUESTIONS } from '../support/agents';
import { claude, yesOrNo } from '../support/claudeDialogs';
import { repositoryDesk } from '../support/desk';
import { inboxOn } from '../support/inbox';
import { needs } from '../support/needs';
import { CLI, start } from '../support/project';
import { openPacket, richPacket } from '../support/samples';

const [STORAGE, CHECKS] = DIALOG_QUESTIONS.map(({ question }) => question);

describe('a question on both screens', () => {
  test('is answered in the panel, fills the dialog, and is recorded once', async () => {
    const { ask, open, answer, record, counts, store } = await claude();
    const { after, decision } = await ask();
    const { inbox, view } = inboxOn(store);
    await inbox.refresh();
    expect(view().list).toMatchObject({ canHandBack: false, alsoInDialog: expect.stringContaining('own dialog') });
    await answer(open('storage').id, { picks: [], text: 'Redis', rationale: 'Typed, not picked' });
    await answer(open('checks').id, { picks: ['lint', 'browser-tests'] });
    const { behavior, updatedInput } = await decision();
    expect([behavior, updatedInput.answers]).toEqual([
      'allow',
      { [STORAGE]: 'Redis', [CHECKS]: 'Lint, Browser tests' },
    ]);
    const written = record();
    expect(await after(updatedInput)).toBe('');
    expect([record(), counts()]).toEqual([written, [0, 2, 0]]);
  });

  test("is answered in the terminal, which closes its own cards and no other session's", async () => {
    const first = await claude();
    const { project, store, answer, record, counts } = first;
    const mine = await first.ask();
    const cards = project.names('pending');
    const { inbox, view } = inboxOn(store);
    await inbox.refresh();
    const theirs = await (await claude(first, 's2')).ask();
    await mine.after({ answers: { [STORAGE]: 'Redis', [CHECKS]: 'Lint' } });
    expect((await mine.hook).stdout).toBe('');
    expect([project.names('resolved'), counts()]).toEqual([cards, [2, 2, 0]]);
    expect(record()).toEqual(['redis via host', 'lint via host']);
    await inbox.refresh();
    expect(view().list?.topic?.decisionId).toBe(first.open('storage').id);
    await answer(first.open('storage').id, 'postgres');
    await answer(first.open('checks').id, 'browser-tests');
    expect((await theirs.decision()).updatedInput.answers[STORAGE]).toBe('Postgres (Recommended)');
  });

  test('has what the agent acts on as its record when both sides answer at once', async () => {
    const { ask, open, answer, call } = await claude();
    const { after, hook } = await ask();
    const { id } = open('storage');
    await answer(id, 'postgres');
    await answer(open('checks').id, 'lint');
    await hook;
    await after({ answers: { [STORAGE]: 'Redis', [CHECKS]: 'Lint' } });
    const { answered } = await call('list_open_decisions');
    expect(answered.map(({ answer, via, supersedes }: any) => [answer, via, supersedes])).toEqual([
      ['Redis', 'host', id],
      ['Lint', 'panel', undefined],
    ]);
  });

  test('tells the agent of an answer in the panel that the dialog skipped, and closes what nobody answered', async () => {
    const { ask, open, answer, counts } = await claude();
    const { after, hook } = await ask();
    await answer(open('storage').id, 'redis');
    expect(await after({ answers: { [STORAGE]: 'Postgres (Recommended)' }, afkTimeoutMs: 60_000 })).toContain(
      '"Redis"',
    );
    expect([(await hook).stdout, counts()]).toEqual(['', [0, 1, 1]]);
  });

  test('gets no card if the terminal was quicker than the hook, and a new one when it is asked again', async () => {
    const { dialog, ask, counts } = await claude();
    for (let round = 1; round <= 4; round++) {
      const { beside, after } = dialog();
      const hook = beside();
      await new Promise((resolve) => hook.child.once('spawn', () => setTimeout(resolve, round * 20)));
      await after({ answers: { [STORAGE]: 'Redis', [CHECKS]: 'Lint' } });
      expect([(await hook).stdout, counts()]).toEqual(['', [0, 2 * round, 0]]);
    }
    await ask();
    expect(counts()).toEqual([2, 8, 0]);
  });

  test('outlasts the editor, and needs none to be recorded', async () => {
    const { ask, dialog, beacon, record, counts } = await claude();
    const { after } = await ask();
    await beacon.stop();
    const answers = { [STORAGE]: 'Redis', [CHECKS]: 'Lint' };
    await after({ answers });
    const later = dialog();
    expect((await later.beside()).stdout).toBe('');
    await later.after({ answers });
    expect([record().slice(2), counts()]).toEqual([
      ['redis via host', 'lint via host'],
      [0, 4, 0],
    ]);
  });

  test.each(['Escape', 'a kill', 'a dialog that closes without a word'])('leaves the panel after %s', async (how) => {
    const { ask, store, project, call } = await claude();
    const other = await call(
      'create_decision',
      { title: 'Other?', context: 'x', options: ['A', 'B'] },
      { askedBy: 'Codex' },
    );
    const { hook, end } = await ask();
    if (how.startsWith('a dialog')) end();
    else hook.child.kill(how === 'Escape' ? 'SIGTERM' : 'SIGKILL');
    expect((await hook).stdout).toBe('');
    const { inbox } = inboxOn(store);
    await inbox.refresh();
    expect(inbox.state.queue.map(({ record }) => record.id)).toEqual([other.id]);
    expect(project.names('withdrawn')).toHaveLength(2);
  });

  test("is not shown again once the first release's hook has handed it back", async () => {
    const { dialog, waiters, person, open, counts } = await claude();
    const { before, beside } = dialog();
    const held = before();
    await waiters(1);
    await handBack(person, open('storage').collection.id);
    await held;
    expect([(await beside()).stdout, counts()]).toEqual(['', [0, 0, 2]]);
  });

  test('stays in the dialog when git clean takes its card', async () => {
    const { ask, open, answer, project, record } = await claude(repositoryDesk());
    const { hook, after } = await ask();
    await answer(open('storage').id, 'redis');
    project.git('clean', '-fdx');
    expect((await hook).stdout).toBe('');
    await after({ answers: { [STORAGE]: 'Redis', [CHECKS]: 'Lint' } });
    expect(record()).toContain('lint via host');
  });

  test('is withdrawn when Claude is killed and the shell around the hook lives on', async () => {
    needs('sh');
    const { project, waiters, counts } = await claude();
    const event = {
      hook_event_name: 'PermissionRequest',
      tool_name: 'AskUserQuestion',
      tool_input: { questions: DIALOG_QUESTIONS },
    };
    const shell = start(
      'sh',
      ['-c', '"$@" hook claude --wait 60; exit 0', 'sh', process.execPath, CLI],
      JSON.stringify(event),
      { cwd: project.root },
    );
    await waiters(1);
    // This is all that the system does for the children of a killed process.
    shell.child.stdout.destroy();
    await shell;
    expect(counts()).toEqual([0, 0, 2]);
  });
});

describe('what Claude wrote before the question', () => {
  test("is its context, without an earlier turn's text, while a preview stays with its option", async () => {
    const { ask, log, open } = await claude();
    log('assistant', { type: 'text', text: 'An earlier turn.' });
    log('user', { type: 'text', text: 'Go on' });
    log('assistant', { type: 'thinking', thinking: 'Private.' }, { type: 'text', text: 'Carts are in memory.' });
    const options = [{ label: 'A', preview: 'a()' }, { label: 'B' }];
    await ask([{ question: 'Which?', header: 'Pick', options }], 'A deploy empties them.');
    expect(open('pick')).toMatchObject({
      context: 'Carts are in memory.\n\nA deploy empties them.',
      options: [{ preview: 'a()' }, { label: 'B' }],
    });
  });

  test('is on the record of an answer in the terminal, cut at its start if it is long', async () => {
    const { dialog, project } = await claude();
    await dialog(undefined, `Start\n\`\`\`\n${'code\n'.repeat(2000)}\`\`\`\nSo:`).after({
      answers: { [STORAGE]: 'Redis' },
    });
    const [{ context }] = project.packets('resolved');
    expect(context).toMatch(/^…\n\n```\n(code\n)+```\nSo:$/);
    expect(context.length).toBeLessThan(4100);
  });

  test("is not an earlier dialog's, whose result the transcript has yet to show", async () => {
    const { dialog, project, open, waiters, transcript_path } = await claude();
    const question = DIALOG_QUESTIONS.slice(0, 1);
    const first = dialog(question, 'For the shop.');
    const lagging = readFileSync(transcript_path, 'utf8');
    await first.after({ answers: { [STORAGE]: 'Redis' } });
    const second = dialog(question, 'For the admin tool.');
    writeFileSync(transcript_path, lagging);
    void second.beside();
    await waiters(1);
    expect(project.packets('resolved')[0].context).toBe('For the shop.');
    expect(open('storage').context).toBe(STORAGE);
  });

  test('is found before another tool of the same message', async () => {
    const { log, ask, open } = await claude();
    log('assistant', { type: 'text', text: 'Why.' }, { type: 'tool_use', id: 'todo', input: {} });
    log('user', { type: 'tool_result', tool_use_id: 'todo', content: '' });
    await ask();
    expect(open('storage').context).toBe('Why.');
  });

  test('makes a repeated answer a record of its own, if the words before it are new', async () => {
    const { ask, dialog, open, answer, project } = await claude();
    const first = await ask([yesOrNo('Apply it?'), DIALOG_QUESTIONS[0]], 'It adds an index.');
    await answer(open('go').id, 'yes');
    first.hook.child.kill('SIGTERM');
    await first.hook;
    first.end();
    await dialog([yesOrNo('Apply it?')], 'It drops a table.').after({ answers: { 'Apply it?': 'Yes' } });
    expect(project.packets('resolved').map(({ context }) => context)).toEqual([
      'It adds an index.',
      'It drops a table.',
    ]);
  });

  test.each(['in chat', 'with Continue'])(
    'may differ when a discussion ends %s, and the answers so far are kept',
    async (how) => {
      const { ask, open, answer, person, counts } = await claude();
      const first = await ask(undefined, 'Why.');
      const { id, collection } = open('checks');
      await answer(open('storage').id, 'redis');
      await discussTopic(person, collection.id, id, 'How slow is CI?');
      expect(await first.decision()).toEqual({ behavior: 'deny', message: expect.stringMatching(/Redis[^]*How slow/) });
      first.end();
      if (how === 'with Continue') await continueList(person, collection.id);
      const second = await ask(undefined, 'CI takes a minute.');
      expect(open('checks')).toMatchObject({ id, context: 'Why.\n\nCI takes a minute.' });
      await answer(id, 'lint');
      const { updatedInput } = await second.decision();
      expect(updatedInput.answers).toEqual({ [STORAGE]: 'Redis', [CHECKS]: 'Lint' });
      expect(await second.after(updatedInput)).toMatch(
        /^The user answered "Where should carts[^\n]* before what you wrote[^\n]*$/,
      );
      expect(counts()).toEqual([0, 2, 0]);
    },
  );

  test('does not hide that an interrupted question was answered again', async () => {
    const { ask, open, answer, call } = await claude();
    const first = await ask(undefined, 'First try.');
    const { id } = open('storage');
    await answer(id, 'redis');
    first.hook.child.kill('SIGTERM');
    await first.hook;
    first.end();
    const second = await ask(undefined, 'Second try.');
    await answer(open('storage').id, 'postgres');
    await answer(open('checks').id, 'lint');
    await second.hook;
    const { answered } = await call('list_open_decisions');
    expect(answered.filter(({ question }: any) => question === STORAGE)).toMatchObject([
      { answer: 'Postgres', supersedes: id },
    ]);
  });
});

describe('a question that paqad-ai has written down too', () => {
  const REUSE = {
    question: 'Should invoices reuse the order table?',
    header: 'Table',
    options: [{ label: 'Reuse the table (Recommended)' }, { label: 'Get its own table' }],
  };

  async function withPacket(fields: object = {}) {
    const at = await claude();
    const packet = richPacket(fields);
    at.project.write(`.paqad/decisions/pending/${packet.decision_id}.json`, { id: packet.decision_id, ...packet });
    return { ...at, id: packet.decision_id, ...inboxOn(at.store) };
  }

  test('is one card, which the user keeps in hand, and its answer reaches both', async () => {
    const { ask, inbox, view, send, id, project, answer, open, counts } = await withPacket();
    await inbox.refresh();
    const { decision, after } = await ask([REUSE, DIALOG_QUESTIONS[0]]);
    await inbox.refresh();
    expect([inbox.state.queue.length, view().list?.topic?.decisionId, view().list?.waiting]).toEqual([1, id, true]);
    await send('confirm', { picks: ['reuse'] });
    await answer(open('storage').id, 'redis');
    const { updatedInput } = await decision();
    expect(updatedInput.answers).toEqual({ [REUSE.question]: 'Reuse the table (Recommended)', [STORAGE]: 'Redis' });
    expect(await after(updatedInput)).toContain(`${id} is already resolved with "Reuse the table"`);
    expect(counts()).toEqual([0, 2, 0]);
    expect(project.packets('resolved')[0].human_response.chosen_option_key).toBe('reuse');
  });

  test.each([true, false])('takes the answer from the terminal, with a card: %s', async (hasCard) => {
    const { ask, dialog, project, id, counts } = await withPacket();
    const { after } = hasCard ? await ask([REUSE]) : dialog([REUSE]);
    expect(await after({ answers: { [REUSE.question]: 'Get its own table' } })).toContain('already resolved');
    expect(counts()).toEqual([0, 1, 0]);
    expect(project.packets('resolved')).toMatchObject([{ id, human_response: { chosen_option_key: 'new' } }]);
  });

  test('is not asked twice if the user was quicker than the dialog, and is a new question the next time', async () => {
    const { dialog, ask, answer, id, counts, log } = await withPacket();
    log('user', { type: 'tool_result', content: `Created ${id}` });
    await answer(id, 'new');
    const { beside, after } = dialog([REUSE]);
    const { updatedInput } = (await beside()).json.hookSpecificOutput.decision;
    expect(updatedInput.answers).toEqual({ [REUSE.question]: 'Get its own table' });
    await after(updatedInput);
    await ask([REUSE]);
    expect(counts()).toEqual([1, 1, 0]);
  });

  const YES_OR_NO = {
    question: 'Drop the table?',
    options: ['yes', 'no'].map((key) => ({ option_key: key, label: key })),
  };

  test.each([
    [
      'a follow-up that cites it',
      YES_OR_NO,
      true,
      (id: string) => yesOrNo(`You approved ${id}. Delete the backups too?`),
    ],
    ['a session that does not know it', {}, false, () => REUSE],
  ])('once answered, does not answer for %s', async (_who, fields, isKnown, question) => {
    const { ask, answer, id, log, project, counts } = await withPacket(fields);
    if (isKnown) log('user', { type: 'tool_result', content: `Created ${id}` });
    await answer(id, project.packets('pending')[0].options[0].option_key);
    await ask([question(id)]);
    expect(counts()).toEqual([1, 1, 0]);
  });

  test.each([true, false])('takes a bare yes only from a session that knows it: %s', async (isKnown) => {
    const { dialog, id, log, counts } = await withPacket(YES_OR_NO);
    if (isKnown) log('user', { type: 'tool_result', content: `Created ${id}` });
    const question = `${isKnown ? `${id}: ` : ''}Drop the table?`;
    await dialog([yesOrNo(question)]).after({ answers: { [question]: 'Yes' } });
    expect(counts()).toEqual([isKnown ? 0 : 1, 1, 0]);
  });

  test("does not tell Claude the panel's answer after the dialog's has replaced it", async () => {
    const { ask, answer, id, project } = await withPacket();
    const { after, hook } = await ask([REUSE]);
    await answer(id, 'reuse');
    await hook;
    const told = await after({ answers: { [REUSE.question]: 'Get its own table' } });
    expect(told).toBe(`${id} is already resolved and this dialog's answer replaces that one. Do not resolve it again.`);
    expect(project.packets('resolved')[1].supersedes).toBe(id);
  });

  test('stays open, as a card of its own, after Escape', async () => {
    const { ask, inbox, view, id, counts } = await withPacket();
    const { hook } = await ask([REUSE]);
    await inbox.refresh();
    hook.child.kill('SIGTERM');
    await hook;
    await inbox.refresh();
    expect([counts(), inbox.state.queue.length, view().list?.key.split(' ')[0]]).toEqual([[1, 0, 0], 1, id]);
  });

  test.each([
    ['an option that only it knows', {}, 'Always use this answer for this kind of question'],
    ['a check that it still requires', { earlier_check: { status: 'required' } }, 'Get its own table'],
  ])('is left for paqad-ai to resolve after %s', async (_what, fields, label) => {
    const { ask, counts } = await withPacket(fields);
    const always = { label: 'Always use this answer for this kind of question' };
    const { after, hook } = await ask([{ ...REUSE, options: [...REUSE.options, always] }]);
    expect(await after({ answers: { [REUSE.question]: label } })).toBe('');
    expect([(await hook).stdout, counts()]).toEqual(['', [1, 0, 0]]);
  });

  test('cannot be resolved by an agent before that check, but can by the user', async () => {
    const { call, answer, id, counts } = await withPacket({ earlier_check: { status: 'required' } });
    await expect(call('resolve_decision', { id, chosen: 'new' })).rejects.toThrow('earlier_check');
    await answer(id, 'new');
    expect(counts()).toEqual([0, 1, 0]);
  });

  test.each([
    ['another agent asked it', [{ asked_by: 'Codex' }]],
    ['its options differ', [{ options: [{ option_key: 'sqs', label: 'SQS' }] }]],
    ['two packets ask it', [{}, {}]],
  ])('is asked twice where %s', async (_why, packets) => {
    const { project, ask } = await claude();
    const others = packets.map((fields) => openPacket(fields));
    for (const packet of others) project.writePacket('pending', packet);
    const question = others[0].title;
    const { after } = await ask([{ question, header: 'Queue', options: [{ label: 'SQS' }, { label: 'RabbitMQ' }] }]);
    await after({ answers: { [question]: 'SQS' } });
    expect([project.names('pending').length, project.names('resolved').length]).toEqual([others.length, 1]);
  });
});
