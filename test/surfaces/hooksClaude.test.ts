// Claude Code's own question dialog, and its clarify blocks.
import { spawn } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listStatusOf } from '../../src/core/list';
import { changeAnswer, setAside } from '../../src/operations/actions/answers';
import { discussTopic, handBack, pauseList } from '../../src/operations/actions/lists';
import { requireList } from '../../src/store/lists';
import { waitersOf } from '../../src/store/presence';
import { announceEditor, CLARIFY_MESSAGE, DIALOG_QUESTIONS } from '../support/agents';
import { desk } from '../support/desk';
import { inboxOn } from '../support/inbox';
import { needs } from '../support/needs';
import { presenceIn } from '../support/presence';
import { CLI } from '../support/project';

const [STORAGE, CHECKS] = DIALOG_QUESTIONS.map(({ question }) => question);

async function session({ editor = true } = {}) {
  const at = desk();
  const { project, store } = at;
  const beacon = await announceEditor(store);
  onTestFinished(() => beacon.stop());
  if (!editor) await beacon.stop();
  const hook = (event: object, ...flags: string[]) =>
    project.cli(['hook', 'claude', ...flags], JSON.stringify({ session_id: 's1', ...event }));
  const use = (hook_event_name: string, tool_use_id: string, questions: unknown = DIALOG_QUESTIONS) => ({
    hook_event_name,
    tool_name: 'AskUserQuestion',
    tool_use_id,
    tool_input: { questions },
  });
  const open = (topic: string) => project.packets('pending').find(({ collection }) => collection.topic === topic);
  return {
    ...at,
    beacon,
    hook,
    use,
    open,
    listOf: (topic: string) => open(topic).collection.id,
    before: (id: string, ...flags: string[]) => hook(use('PreToolUse', id), ...flags),
    after: (id: string, answers: object, more = {}) =>
      hook({ ...use('PostToolUse', id), tool_response: { questions: DIALOG_QUESTIONS, answers, ...more } }),
    waiters: (count = 1) => expect.poll(() => waitersOf(store.peek()).length).toBe(count),
    record: () =>
      project.packets('resolved').map(({ options, chosen, resolved_by }) => {
        const { label } = options.find(({ option_key }: any) => option_key === chosen);
        return `${label} via ${resolved_by.via}`;
      }),
  };
}

describe('AskUserQuestion', () => {
  test('passes on the reason from the panel when the terminal repeats its answer', async () => {
    const { before, after, waiters, open, answer, person, listOf } = await session();
    const asking = before('t1');
    await waiters();
    await answer(open('storage').id, { picks: ['redis'], rationale: 'Only after a backup' });
    await handBack(person, listOf('checks'));
    await asking;
    const { json } = await after('t1', { [STORAGE]: 'Redis', [CHECKS]: 'Lint' });
    expect(json.hookSpecificOutput.additionalContext).toContain('"Redis", noting "Only after a backup"');
  });

  test('is answered in the panel, recorded once, and a new question when it is asked again', async () => {
    const { project, before, after, waiters, open, answer, record } = await session();
    const asking = before('t1');
    await waiters();
    expect(open('storage')).toMatchObject({
      asked_by: 'Claude Code',
      recommendation: 'postgres',
      options: [{ label: 'Postgres', description: 'One store to back up.' }, { label: 'Redis' }],
    });
    await answer(open('storage').id, { picks: ['postgres'], rationale: 'Orders are there.' });
    await answer(open('checks').id, { picks: ['lint', 'browser-tests'], text: 'Audit; weekly' });
    const { hookSpecificOutput: output } = (await asking).json;
    expect(output).toEqual({
      hookEventName: 'PreToolUse',
      permissionDecision: 'allow',
      updatedInput: {
        questions: DIALOG_QUESTIONS,
        answers: { [STORAGE]: 'Postgres (Recommended)', [CHECKS]: 'Lint, Browser tests, Audit; weekly' },
        annotations: { [STORAGE]: { notes: 'Orders are there.' } },
      },
    });
    await after('t1', output.updatedInput.answers);
    expect(record()).toEqual(['Postgres via panel', 'Lint; Browser tests; Audit; weekly via panel']);

    void before('t2');
    await waiters();
    expect(project.names('pending')).toHaveLength(2);
  });

  test("with no editor is left to Claude's dialog, whose answers are recorded once for each asking", async () => {
    const { project, before, after, record } = await session({ editor: false });
    expect(await before('t1')).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect(project.names('pending')).toEqual([]);
    const answers = { [STORAGE]: 'Postgres (Recommended)', [CHECKS]: 'Lint, then types, Browser tests, a, b' };
    await Promise.all([after('t1', answers), after('t1', answers)]);
    const once = ['Postgres via host', 'Lint, then types; Browser tests; a, b via host'];
    expect(record()).toEqual(once);
    expect(project.packets('resolved')[1].selected).toEqual(['lint-then-types', 'browser-tests']);
    await after('t2', answers);
    expect(record()).toEqual([...once, ...once]);
    expect([project.names('pending'), project.names('withdrawn')]).toEqual([[], []]);
  });

  test('records nothing that no person answered', async () => {
    const { after, record } = await session({ editor: false });
    await after('idle', { [STORAGE]: 'Redis' }, { afkTimeoutMs: 60_000 });
    await after('skipped', { [STORAGE]: '[No preference]', [CHECKS]: '' });
    await after('closed', { [STORAGE]: 'Closed' }, { annotations: { [STORAGE]: { unanswered: 'dismissed' } } });
    await after('chat', {}, { response: 'Why do you ask?' });
    expect(record()).toEqual([]);
    await after('half', { [STORAGE]: 'redis, if it is free' });
    expect(record()).toEqual(['redis, if it is free via host']);
  });

  test.each([
    ['repeats', 'Redis', ['Redis via panel', 'Lint via host']],
    ['changes', 'Postgres (Recommended)', ['Redis via panel', 'Postgres via host', 'Lint via host']],
  ])('handed back halfway leaves nothing open, and the dialog %s the first answer', async (_how, again, expected) => {
    const { project, person, before, after, waiters, open, listOf, answer, record } = await session();
    const asking = before('t1');
    await waiters();
    const [storage, checks] = [open('storage').id, open('checks').id];
    await answer(storage, 'redis');
    await handBack(person, listOf('checks'));
    expect((await asking).stdout).toBe('');
    expect(project.names('pending')).toEqual([]);
    await expect(answer(checks, 'lint')).rejects.toMatchObject({ code: 'already_closed' });
    await after('t1', { [STORAGE]: again, [CHECKS]: 'Lint' });
    expect(record()).toEqual(expected);
    const replaced = project.packets('resolved').flatMap(({ supersedes }) => supersedes ?? []);
    expect(replaced).toEqual([storage, checks].slice(3 - expected.length));
  });

  test('goes to the dialog when the wait runs out, with nobody shown as waiting', async () => {
    const { project, before, after, waiters, record } = await session();
    expect(await before('t1', '--wait', '0.2')).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect([project.names('pending').length, project.names('withdrawn').length]).toEqual([0, 2]);
    await waiters(0);
    await after('t1', { [STORAGE]: 'Redis', [CHECKS]: 'Lint' });
    expect(record()).toEqual(['Redis via host', 'Lint via host']);
  });

  test('goes to the dialog when the editor closes', async () => {
    const { project, beacon, before, waiters } = await session();
    const asking = before('t1');
    await waiters();
    await beacon.stop();
    expect((await asking).stdout).toBe('');
    expect(project.names('pending')).toEqual([]);
  });

  test('brings a note and the answers so far to the model, and goes on when asked again', async () => {
    const { project, person, before, waiters, open, listOf, answer } = await session();
    const asking = before('t1');
    await waiters();
    await answer(open('storage').id, 'redis');
    await discussTopic(person, listOf('checks'), open('checks').id, 'How slow is CI?');
    const { permissionDecision, permissionDecisionReason: reason } = (await asking).json.hookSpecificOutput;
    expect(permissionDecision).toBe('deny');
    expect(reason).toContain(`"${STORAGE}": "Redis"`);
    expect(reason).toContain(`"${CHECKS}": still open (${open('checks').id})`);
    expect(reason).toContain('not an answer: "How slow is CI?"');

    const resumed = before('t2');
    await waiters();
    await answer(open('checks').id, 'lint');
    expect((await resumed).json.hookSpecificOutput.updatedInput.answers).toEqual({
      [STORAGE]: 'Redis',
      [CHECKS]: 'Lint',
    });
    expect([project.names('resolved').length, project.names('withdrawn').length]).toEqual([2, 0]);
  });

  test('leaves no orphan when the model asks only the rest after a pause, or the editor has gone', async () => {
    const { project, person, beacon, hook, use, before, waiters, listOf } = await session();
    const asking = before('t1');
    await waiters();
    await pauseList(person, listOf('checks'));
    await asking;
    const rest = hook(use('PreToolUse', 't2', DIALOG_QUESTIONS.slice(1)));
    await waiters();
    expect(project.packets('pending').map(({ title }) => title)).toEqual([CHECKS]);
    await pauseList(person, listOf('checks'));
    await rest;
    await beacon.stop();
    await before('t3');
    expect(project.names('pending')).toEqual([]);
  });

  test('is a new question after the model has relayed its answers', async () => {
    const { before, waiters, open, listOf, call, person, project } = await session();
    const asking = before('t1');
    await waiters();
    await pauseList(person, listOf('storage'));
    await asking;
    for (const topic of ['storage', 'checks']) await call('resolve_decision', { id: open(topic).id, other: 'Later' });
    void before('t2');
    await waiters();
    expect(project.names('pending')).toHaveLength(2);
  });

  test('keeps typed text whole beside a padded label', async () => {
    const { hook, use, waiters, open, answer } = await session();
    const options = [{ label: ' A ' }, { label: 'B' }];
    const asking = hook(use('PreToolUse', 't1', [{ question: 'Which?', header: 'Pick', multiSelect: true, options }]));
    await waiters();
    await answer(open('pick').id, { picks: ['a', 'b'], text: 'more' });
    expect((await asking).json.hookSpecificOutput.updatedInput.answers).toEqual({ 'Which?': ' A , B, more' });
  });

  test('never gives two questions with one sentence the same answer', async () => {
    const { hook, use, waiters, open, answer, record } = await session();
    const options = [{ label: 'Yes' }, { label: 'No' }];
    const questions = ['A', 'B'].map((header) => ({ question: 'Go?', header, options }));
    await hook({ ...use('PostToolUse', 't0', questions), tool_response: { answers: { 'Go?': 'Yes' } } });
    expect(record()).toEqual([]);
    const asking = hook(use('PreToolUse', 't1', questions));
    await waiters();
    await answer(open('a').id, 'no');
    await answer(open('b').id, 'yes');
    expect((await asking).json.hookSpecificOutput.permissionDecisionReason).toMatch(/"A"\): "No"\n.*"B"\): "Yes"/);
  });

  test('never passes a question that was set aside for an answer', async () => {
    const { person, before, waiters, open, answer } = await session();
    const asking = before('t1');
    await waiters();
    await answer(open('storage').id, 'redis');
    await setAside(person, open('checks').id);
    expect((await asking).json.hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringMatching(/"Redis"\n.*not consent/),
    });
  });

  test('gives a second session its own card, which stays when the first gives up', async () => {
    const { project, hook, use, before, waiters, open, answer } = await session();
    const staying = hook({ ...use('PreToolUse', 'other'), session_id: 's2' });
    await waiters();
    const own = project.names('pending');
    expect((await before('t1', '--wait', '0.1')).stdout).toBe('');
    expect([project.names('pending'), project.names('withdrawn').length]).toEqual([own, 2]);
    await answer(open('storage').id, 'redis');
    await answer(open('checks').id, 'lint');
    expect((await staying).json.hookSpecificOutput.updatedInput.answers).toEqual({
      [STORAGE]: 'Redis',
      [CHECKS]: 'Lint',
    });
  });

  test("leaves a session's pause and answers alone when another asks the same", async () => {
    const { store, person, hook, use, before, waiters, open, listOf, answer, project } = await session();
    const asking = before('t1');
    await waiters();
    const first = listOf('checks');
    await answer(open('storage').id, 'redis');
    await pauseList(person, first);
    await asking;
    const other = hook({ ...use('PreToolUse', 't1'), session_id: 's2' });
    await waiters();
    expect(listStatusOf(requireList(store.peek(), first))).toBe('paused');
    for (const { id, collection, options } of project.packets('pending'))
      if (collection.id !== first) await answer(id, options[0].option_key);
    expect((await other).json.hookSpecificOutput.updatedInput.answers[STORAGE]).toBe('Postgres (Recommended)');
    expect(project.packets('pending')).toMatchObject([{ collection: { id: first } }]);
  });

  test('never passes on the answer to words that another asker put in its place', async () => {
    const { before, waiters, open, listOf, answer, call } = await session();
    const asking = before('t1');
    await waiters();
    const decisions = [{ id: 'storage', problem: 'Which store may be wiped?', suggestions: ['postgres', 'redis'] }];
    await call('collect_decisions', { listId: listOf('storage'), decisions }, { askedBy: 'Codex' });
    await answer(open('storage').id, 'redis');
    await answer(open('checks').id, 'lint');
    expect((await asking).json.hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining(`"${STORAGE}": closed without an answer`),
    });
  });

  test('does not answer the next question with the card of a hook that was killed', async () => {
    const { project, before, after, waiters, open, answer } = await session();
    const killed = before('t1');
    await waiters();
    killed.child.kill('SIGKILL');
    await killed;
    await answer(open('storage').id, 'redis');
    await answer(open('checks').id, 'lint');
    await after('t1', { [STORAGE]: 'Redis', [CHECKS]: 'Lint' });
    void before('t2');
    await expect.poll(() => project.names('pending')).toHaveLength(2);
  });

  test('lets no changed answer come back when the agent goes on through its server', async () => {
    const { person, before, waiters, open, listOf, answer, call } = await session();
    const asking = before('t1');
    await waiters();
    const { packet } = await answer(open('storage').id, 'redis');
    await pauseList(person, listOf('checks'));
    await asking;
    await changeAnswer(person, { id: packet.id, picks: ['postgres'] });
    const input = { questions: DIALOG_QUESTIONS, initialAnswers: [{ id: 'storage', value: 'Redis' }] };
    expect((await call('collect_decisions', input, { askedBy: 'Claude Code' })).answers).toEqual([]);
  });

  test('passes on what the user said in a pause that the agent leaves, and records a note added in the dialog', async () => {
    const { person, hook, use, before, after, waiters, open, listOf, answer, project } = await session();
    const asking = before('t1');
    await waiters();
    const { packet } = await answer(open('storage').id, 'redis');
    await pauseList(person, listOf('checks'));
    await asking;
    await changeAnswer(person, { id: packet.id, picks: ['postgres'] });
    await discussTopic(person, listOf('checks'), open('checks').id, 'CI is slow');
    const rest = hook(use('PreToolUse', 't2', DIALOG_QUESTIONS.slice(1)));
    await waiters();
    await handBack(person, listOf('checks'));
    const { permissionDecision, additionalContext } = (await rest).json.hookSpecificOutput;
    expect([permissionDecision, additionalContext]).toEqual([
      undefined,
      expect.stringMatching(/"Postgres"[^]*CI is slow/),
    ]);

    const again = before('t3');
    await waiters();
    await answer(open('storage').id, 'redis');
    await handBack(person, listOf('checks'));
    await again;
    await after('t3', { [STORAGE]: 'Redis' }, { annotations: { [STORAGE]: { notes: 'Until March' } } });
    expect(project.packets('resolved').at(-1)).toMatchObject({ chosen: 'redis', rationale: 'Until March' });
  });

  test.each(['SIGTERM', 'SIGKILL'] as const)('does not claim that an agent has the result after %s', async (signal) => {
    const { store, before, waiters, open, listOf, answer } = await session();
    const asking = before('t1');
    await waiters();
    const id = listOf('storage');
    await answer(open('storage').id, 'redis');
    asking.child.kill(signal);
    await asking;
    await inboxOn(store).inbox.refresh();
    expect(presenceIn(store, id)).toBe('Saved. Nobody is waiting for it');
  });

  test.each(['SIGTERM', 'SIGKILL'] as const)('holds up no edit after the hook got %s', async (signal) => {
    const { project, hook, before, waiters } = await session();
    const asking = before('t1');
    await waiters();
    asking.child.kill(signal);
    expect((await asking).stdout).toBe('');
    const uncaught = signal === 'SIGKILL' || process.platform === 'win32';
    expect(project.names('pending')).toHaveLength(uncaught ? 2 : 0);
    expect((await hook({ hook_event_name: 'PreToolUse', tool_name: 'Edit' }, '--block-edits')).stdout).toBe('');
    expect(project.names('pending')).toEqual([]);
  });

  test('is withdrawn when only the shell around the hook is killed', async () => {
    const { project, use, waiters } = await session();
    const shell = spawn(`"${process.execPath}" "${CLI}" hook claude --wait 60 || exit 0`, {
      shell: true,
      cwd: project.root,
    });
    shell.stdin.end(JSON.stringify({ ...use('PreToolUse', 't1'), cwd: project.root }));
    await waiters();
    shell.kill('SIGKILL');
    await expect.poll(() => project.names('withdrawn')).toHaveLength(2);
  });
});

describe('what the user says after a pause', () => {
  const question = (text: string, header: string, description = 'Do it') => ({
    question: text,
    header,
    options: [{ label: 'Yes', description }, { label: 'No' }],
  });
  const [DROP, TABS, NEXT] = [question('Drop it?', 'Drop'), question('Tabs?', 'Tabs'), question('Next?', 'Next')];

  async function asking() {
    const at = await session();
    let calls = 0;
    const start = (questions: object[]) => at.hook(at.use('PreToolUse', `t${++calls}`, questions));
    const card = async (topic: string) => {
      await expect.poll(() => at.open(topic) && waitersOf(at.store.peek()).length > 0).toBe(true);
      return at.open(topic);
    };
    return {
      ...at,
      start,
      card,
      async pause(questions: object[], topic = 'drop') {
        const hook = start(questions);
        const packet = await card(topic);
        await pauseList(at.person, packet.collection.id);
        await hook;
        return packet;
      },
      async answered(asked: object, topic: string, reply = 'yes') {
        const hook = start([asked]);
        await at.answer((await card(topic)).id, reply);
        return (await hook).json.hookSpecificOutput;
      },
      async inTerminal(reply: string) {
        const { stdout } = await start([DROP]);
        const tool_response = { answers: { [DROP.question]: reply } };
        await at.hook({ ...at.use('PostToolUse', `t${calls}`, [DROP]), tool_response });
        return stdout;
      },
    };
  }

  test('is told once, as it stands at the reply and with its reason', async () => {
    const { person, pause, answer, start, card, answered } = await asking();
    const { id } = await pause([DROP]);
    await answer(id, 'yes');
    const other = start([TABS]);
    const tabs = await card('tabs');
    await changeAnswer(person, { id, picks: ['no'], rationale: 'No backup' });
    await answer(tabs.id, 'yes');
    expect((await other).json.hookSpecificOutput.additionalContext).toContain('is "No", noting "No backup"');
    expect((await answered(DROP, 'drop')).additionalContext).toBeUndefined();
  });

  test.each(['answered', 'interrupted', 'killed'])(
    'gives way to a new answer to the same question, %s',
    async (how) => {
      const { store, pause, answer, start, card, answered, call } = await asking();
      const { id } = await pause([TABS, DROP]);
      await answer(id, 'yes');
      const again = start(how === 'answered' ? [DROP] : [DROP, question('More?', 'More')]);
      await expect.poll(async () => (await card('drop')).collection.position).toBe(1);
      await answer((await card('drop')).id, 'no');
      if (how !== 'answered') again.child.kill(how === 'killed' ? 'SIGKILL' : 'SIGTERM');
      expect((await again).stdout).not.toContain('Since the pause');
      await inboxOn(store).inbox.refresh();
      expect((await call('list_open_decisions')).answered).toMatchObject([{ answer: 'No', supersedes: id }]);
      expect((await answered(NEXT, 'next')).additionalContext).toBeUndefined();
    },
  );

  test.each(['panel', 'terminal'])(
    'is replaced once by an answer in the %s, and later askings stand alone',
    async (place) => {
      const { person, beacon, answer, start, card, answered, inTerminal, call } = await asking();
      const first = start([DROP, TABS]);
      const { id, collection } = await card('drop');
      await answer(id, 'yes');
      await pauseList(person, collection.id);
      await first;
      await answered(NEXT, 'next');
      if (place === 'terminal') await beacon.stop();
      for (const reply of ['No', 'Yes'])
        await (place === 'terminal' ? inTerminal(reply) : answered(DROP, 'drop', reply.toLowerCase()));
      const standing = (await call('list_open_decisions')).answered.filter(
        (each: any) => each.question === DROP.question,
      );
      expect(standing.map((each: any) => [each.answer, each.supersedes])).toEqual([
        ['Yes', undefined],
        ['No', id],
      ]);
    },
  );

  test('is not replaced by a later asking once its dialog was resumed to the end', async () => {
    const { beacon, pause, answered, inTerminal, project } = await asking();
    await pause([DROP]);
    await answered(DROP, 'drop');
    await beacon.stop();
    await inTerminal('Yes');
    expect(project.packets('resolved').map(({ supersedes }) => supersedes)).toEqual([undefined, undefined]);
  });

  test.each(['told', 'untold', 'killed'])("never stands in for the terminal's later answer: %s", async (how) => {
    const { project, store, beacon, pause, answer, start, card, answered, inTerminal } = await asking();
    const killed = how === 'killed' ? start([DROP]) : undefined;
    const { id } = await (killed ? card('drop') : pause([DROP]));
    killed?.child.kill('SIGKILL');
    await killed;
    await answer(id, 'yes');
    await beacon.stop();
    if (how === 'told') expect((await start([TABS])).stdout).toContain('Since the pause');
    expect(await inTerminal('No')).toBe('');
    expect(project.packets('resolved').at(-1).supersedes).toBe(id);
    const reopened = await announceEditor(store);
    onTestFinished(() => reopened.stop());
    expect((await answered(DROP, 'drop', 'no')).updatedInput.answers).toEqual({ [DROP.question]: 'No' });
  });

  test('is told apart from a question with the same sentence', async () => {
    const { person, pause, answer, start, card } = await asking();
    await answer((await pause([question('Migrate?', 'Staging', 'On staging')], 'staging')).id, 'yes');
    const hook = start([question('Migrate?', 'Production', 'On production')]);
    await setAside(person, (await card('production')).id);
    expect((await hook).json.hookSpecificOutput.permissionDecisionReason).toMatch(
      /header "Staging".*"On staging".*earlier question only/,
    );
  });

  test.each(['block', 'dialog', 'resume'])('outlasts a %s that brings no reply', async (kind) => {
    const { person, hook, pause, answer, open, start, card, answered } = await asking();
    const { id, collection } = await pause([DROP, TABS]);
    await answer(id, 'no');
    if (kind !== 'resume') await discussTopic(person, collection.id, open('tabs').id, 'Never in YAML');
    const silent =
      kind === 'block'
        ? hook({ hook_event_name: 'Stop', last_assistant_message: CLARIFY_MESSAGE })
        : start(kind === 'resume' ? [DROP, TABS] : [NEXT]);
    const shown = await card({ block: 'clarify', dialog: 'next' }[kind] ?? 'tabs');
    if (kind === 'block') await setAside(person, shown.id);
    else silent.child.kill('SIGTERM');
    expect((await silent).stdout).toBe('');
    const { additionalContext } = await answered(NEXT, 'next');
    expect(additionalContext).toMatch(kind === 'resume' ? /is "No"/ : /is "No"[^]*Never in YAML/);
  });

  test('says what an agent relayed, and what was set aside', async () => {
    const { person, pause, call, open, start, card } = await asking();
    await call('resolve_decision', { id: (await pause([DROP, TABS])).id, chosen: 'yes' });
    await setAside(person, open('tabs').id);
    const hook = start([NEXT, question('More?', 'More')]);
    await call('resolve_decision', { id: (await card('next')).id, chosen: 'no' });
    await setAside(person, open('more').id);
    expect((await hook).json.hookSpecificOutput.permissionDecisionReason).toMatch(
      /"No" \(Relayed by an agent[^]*"Yes" \(Relayed by an agent[^]*set aside your earlier question "Tabs/,
    );
  });
});

describe('a clarify block', () => {
  const stop = (last_assistant_message = CLARIFY_MESSAGE) => ({ hook_event_name: 'Stop', last_assistant_message });

  test('is answered in the panel, and the turn goes on with the choice', async () => {
    const { hook, waiters, open, answer, record } = await session();
    const stopping = hook({ ...stop(CLARIFY_MESSAGE.replaceAll('\n', '\r\n')), stop_hook_active: true });
    await waiters();
    await answer(open('clarify').id, 'the-pdf-report');
    expect((await stopping).json).toEqual({
      decision: 'block',
      reason: expect.stringContaining(': "The PDF report"\n'),
    });
    expect(record()).toEqual(['The PDF report via panel']);
  });

  test('never takes the answer to a topic that another asker added', async () => {
    const { person, hook, waiters, open, listOf, answer, call } = await session();
    const stopping = hook(stop());
    await waiters();
    const decisions = [{ id: 'wipe', problem: 'Wipe it?', suggestions: ['yes', 'no'] }];
    await call('collect_decisions', { listId: listOf('clarify'), decisions }, { askedBy: 'Codex' });
    await answer(open('wipe').id, 'yes');
    await setAside(person, open('clarify').id);
    expect((await stopping).stdout).toBe('');
  });

  test('brings a note that came with the answer', async () => {
    needs('POSIX signals');
    const { person, hook, waiters, open, listOf, answer } = await session();
    const stopping = hook(stop());
    await waiters();
    // Held still, the hook finds both when it looks again.
    stopping.child.kill('SIGSTOP');
    await discussTopic(person, listOf('clarify'), open('clarify').id, 'Only on Mondays');
    await answer(open('clarify').id, 'the-pdf-report');
    stopping.child.kill('SIGCONT');
    expect((await stopping).json.reason).toMatch(/The PDF report"\n.*not an answer: Only on Mondays/);
  });

  test('brings a note to the model, and leaves nothing open', async () => {
    const { project, person, hook, waiters, open, listOf } = await session();
    const stopping = hook(stop());
    await waiters();
    await discussTopic(person, listOf('clarify'), open('clarify').id, 'Are they the same code?');
    expect((await stopping).json.reason).toContain('not an answer: Are they the same code?');
    expect(project.names('pending')).toEqual([]);
  });

  test('lets the turn end if it is quoted, broken or doubled, or if nobody answers', async () => {
    const { project, beacon, hook } = await session();
    const [quoted, broken] = [`\`\`\`\n${CLARIFY_MESSAGE}\n\`\`\``, CLARIFY_MESSAGE.replace('{', '')];
    for (const message of [quoted, broken, `${CLARIFY_MESSAGE}\n${CLARIFY_MESSAGE}`])
      expect(await hook(stop(message))).toMatchObject({ code: 0, stdout: '' });
    expect(project.names('withdrawn')).toEqual([]);
    expect((await hook(stop(), '--wait', '0.1')).stdout).toBe('');
    await beacon.stop();
    expect((await hook(stop())).stdout).toBe('');
    expect([project.names('pending').length, project.names('withdrawn').length]).toEqual([0, 1]);
  });
});
