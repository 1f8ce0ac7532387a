// Who asked is known from the session, and what was asked from the whole wording.
import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { titleOf } from '../../src/inbox/sentences';
import { changeAnswer, setAside } from '../../src/operations/actions/answers';
import { continueList, discussTopic, pauseList } from '../../src/operations/actions/lists';
import { namedSession } from '../../src/operations/asker';
import { desk } from '../support/desk';
import { listIn, presenceIn } from '../support/presence';

const as = (session?: string, askedBy: string | undefined = 'Claude Code') => ({
  askedBy,
  session: namedSession(session),
});
const [ONE, TWO] = [as('one'), as('two')];
const topic = (id: string, problem: string, more = {}) => ({ id, problem, suggestions: ['yes', 'no'], ...more });
const confirm = (problem: string, more = {}) => ({ title: 'Confirm', decisions: [topic('go', problem, more)] });
const pair = (a: string, b: string) => ({ title: 'Confirm', decisions: [topic('a', a), topic('b', b)] });
const [TIDY, PUSH] = [confirm('Delete the temp files?'), confirm('Force-push to main?')];

function office() {
  const at = desk();
  return {
    ...at,
    ask: (list: object, who: object, more = {}) => at.call('collect_decisions', { ...list, ...more }, who),
    wait: (id: string, who: object) => at.call('wait_for_decisions', { id }, who),
    say: (result: any, value: string, index = 0) => at.answer(result.pending[index].decisionId, value),
    open: () => at.project.packets('pending').map(({ title }) => title),
  };
}

const STRANGERS = [
  ['two sessions of one product', ONE, TWO],
  ['two products', as(undefined, 'Codex'), as(undefined, 'Gemini CLI')],
] as const;
const ANYONE = [...STRANGERS, ['callers with no name', {}, {}], ['subagents of one session', ONE, ONE]] as const;

describe.each(ANYONE)('%s, with one title and one topic id', (_name, first, second) => {
  test('each get the answer to their own words', async () => {
    const { ask, wait, say, open } = office();
    const [tidy, push] = [await ask(TIDY, first), await ask(PUSH, second)];
    expect(open()).toEqual(['Delete the temp files?', 'Force-push to main?']);
    await say(tidy, 'yes');
    expect(await ask(PUSH, second)).toMatchObject({ id: push.id, status: 'waiting', answers: [] });
    await say(push, 'no');
    expect((await wait(tidy.id, first)).answers).toMatchObject([{ value: 'yes' }]);
    expect((await wait(push.id, second)).answers).toMatchObject([{ value: 'no' }]);
  });

  test("do not join each other's list by bringing the same answer", async () => {
    const { ask, say, open } = office();
    const tidy = await ask(pair('Run the tests?', 'Delete the temp files?'), first);
    await say(tidy, 'yes');
    await say(tidy, 'yes', 1);
    const initialAnswers = [{ id: 'a', value: 'yes' }];
    expect(await ask(pair('Run the tests?', 'Force-push to main?'), second, { initialAnswers })).toMatchObject({
      status: 'waiting',
      answers: [{ id: 'a', via: 'agent' }],
    });
    expect(open()).toEqual(['Force-push to main?']);
  });
});

describe.each(STRANGERS)('%s, with an identical list', (_name, first, second) => {
  test("get two cards, and neither ends the other's pause or question", async () => {
    const { ask, wait, person, call, open } = office();
    const own = await ask(TIDY, first);
    await pauseList(person, own.id);
    await wait(own.id, first);
    const other = await ask(TIDY, second);
    expect([other.status, open().length]).toEqual(['waiting', 2]);
    await call('withdraw_decision', { id: other.id }, second);
    expect(await wait(own.id, first)).toMatchObject({ status: 'paused', pending: own.pending });
  });

  test('each find their own finished list when they repeat its answers', async () => {
    const { ask, say, project } = office();
    const lists = [await ask(TIDY, first), await ask(TIDY, second)];
    for (const list of lists) await say(list, 'yes');
    for (const who of [first, second]) await ask(TIDY, who);
    const initialAnswers = [{ id: 'go', value: 'yes' }];
    expect((await ask(TIDY, first, { initialAnswers })).id).toBe(lists[0].id);
    expect((await ask(TIDY, second, { initialAnswers })).id).toBe(lists[1].id);
    expect(project.names('resolved')).toHaveLength(2);
  });
});

test.each([
  { files: ['src/billing.ts'] },
  { context: 'On production.' },
  { recommendation: 'yes', recommendationReason: 'It costs $1,200.' },
  { label: 'Production' },
  { multiSelect: true },
  { suggestions: [{ value: 'yes', label: 'yes', description: 'For good.' }, 'no'] },
])('the same sentence with %j is another question', async (change) => {
  const { ask, say } = office();
  const base = { files: ['tmp/cache.ts'], recommendation: 'yes', recommendationReason: 'It costs $12.' };
  await say(await ask(confirm('Delete these?', base), ONE), 'yes');
  expect(await ask(confirm('Delete these?', { ...base, ...change }), ONE)).toMatchObject({
    status: 'waiting',
    answers: [],
  });
});

test('a list that was sent with no session is taken over by one session only', async () => {
  const { ask } = office();
  const { id } = await ask(TIDY, as());
  expect((await ask(TIDY, ONE)).id).toBe(id);
  expect((await ask(TIDY, TWO)).id).not.toBe(id);
});

test('a session is in no file that git sees', async () => {
  const { ask, say, project } = office();
  project.initGit();
  await say(await ask(pair('A?', 'B?'), ONE), 'yes');
  const files = project.git('ls-files', '--others', '--exclude=.local').split('\n');
  expect(files).toHaveLength(2);
  for (const file of files) expect(readFileSync(`${project.root}/${file}`, 'utf8')).not.toContain(ONE.session);
});

describe('a reworded list', () => {
  const [BEFORE, AFTER] = [pair('Deploy?', 'Tell the team?'), pair('Deploy?', 'Tell the whole team?')];

  async function paused() {
    const at = office();
    const first = await at.ask(BEFORE, ONE);
    await at.say(first, 'yes');
    await discussTopic(at.person, first.id, first.pending[1].decisionId, 'Which team?');
    const { answers } = await at.wait(first.id, ONE);
    return { ...at, first, answers };
  }

  test('is the same list as the resume of a pause', async () => {
    const { ask, first, answers, open } = await paused();
    expect(await ask(AFTER, ONE, { initialAnswers: answers })).toMatchObject({
      id: first.id,
      status: 'waiting',
      answers,
    });
    expect(open()).toEqual(['Tell the whole team?']);
  });

  test('is the same list where its asker was sent to chat and brings answers', async () => {
    const { ask, open } = office();
    const { id, status } = await ask(BEFORE, { ...ONE, needsEditor: true });
    expect(status).toBe('unavailable');
    expect((await ask(AFTER, ONE, { initialAnswers: [{ id: 'a', value: 'no' }] })).id).toBe(id);
    expect(open()).toEqual(['Tell the whole team?']);
  });

  test("is its own list from another session, or against the record, and names only its asker's other list", async () => {
    const { ask, wait, first } = await paused();
    expect((await ask(AFTER, TWO)).next).not.toContain(first.id);
    const own = await ask(AFTER, ONE, { initialAnswers: [{ id: 'a', value: 'no' }] });
    expect(own.id).not.toBe(first.id);
    expect(own.next).toMatch(new RegExp(`"${first.id}".*withdraw_decision`));
    expect(await wait(first.id, ONE)).toMatchObject({ status: 'paused', pending: [{ problem: 'Tell the team?' }] });
  });

  test.each([true, false])(
    'never brings back an answer that the user has changed (still paused: %s)',
    async (still) => {
      const { ask, first, answers, person } = await paused();
      if (!still) await ask(BEFORE, ONE);
      await changeAnswer(person, { id: first.pending[0].decisionId, picks: ['no'] });
      expect(await ask(AFTER, ONE, { initialAnswers: answers })).toMatchObject({
        answers: [{ value: 'no', via: 'panel' }],
        conflicts: [{ sent: 'yes', recorded: 'no' }],
      });
    },
  );

  test.each([
    ['a topic added', { ...BEFORE, decisions: [...BEFORE.decisions, topic('c', 'Tag it?')] }],
    ['a topic dropped', { ...BEFORE, decisions: BEFORE.decisions.slice(0, 1) }],
    ['no title', { decisions: BEFORE.decisions }],
    ['other words and no title', { decisions: pair('Shall I deploy?', 'Tell them?').decisions }],
  ])('asks a changed answer again when it comes back with %s', async (_name, list) => {
    const { ask, first, answers, person } = await paused();
    await changeAnswer(person, { id: first.pending[0].decisionId, picks: ['no'] });
    const result = await ask(list, ONE, { initialAnswers: answers });
    expect([result.answers, result.conflicts, result.pending[0].id]).toEqual([[], undefined, 'a']);
    expect(result.next).toContain('"a" was not recorded');
    // Having been told, the asker can report that the user did say it again.
    expect((await ask(list, ONE, { initialAnswers: answers })).answers).toMatchObject([{ value: 'yes', via: 'agent' }]);
  });

  test('keeps a change and a note for its asker when another session waits by id', async () => {
    const { ask, wait, say, person } = office();
    const first = await ask(BEFORE, ONE);
    await say(first, 'yes');
    const { answers } = await wait(first.id, ONE);
    await changeAnswer(person, { id: first.pending[0].decisionId, picks: ['no'] });
    await discussTopic(person, first.id, first.pending[1].decisionId, 'Back it up first');
    await wait(first.id, TWO);
    await continueList(person, first.id);
    await say(first, 'yes', 1);
    await wait(first.id, TWO);
    expect(await ask(BEFORE, ONE, { initialAnswers: answers })).toMatchObject({
      answers: [{ id: 'a', value: 'no' }],
      feedback: { text: 'Back it up first' },
    });
  });

  test('takes no relayed answer by id from one who may mean the old words', async () => {
    const { ask, call, first, open } = await paused();
    await ask(pair('Deploy?', 'Force-push to main?'), ONE);
    for (const who of [ONE, TWO])
      await expect(call('resolve_decision', { id: first.pending[1].decisionId, chosen: 'yes' }, who)).rejects.toThrow(
        /reworded.*Force-push/,
      );
    expect(open()).toEqual(['Force-push to main?']);
  });

  test('says what was answered, even if the answer is sent along', async () => {
    const { ask, answers } = await paused();
    const result = await ask(pair('Drop the database?', 'Tell the team?'), ONE, { initialAnswers: answers });
    expect(result.answers).toMatchObject([{ answeredQuestion: 'Deploy?' }]);
  });

  test('tells a subagent that waits by id what was answered', async () => {
    const { ask, wait, say, first } = await paused();
    await say(await ask(pair('Deploy?', 'Force-push to main?'), ONE), 'yes');
    expect((await wait(first.id, ONE)).answers[1].answeredQuestion).toBe('Force-push to main?');
  });

  test.each([true, false])('counts for a wait that follows its cancelled call (by id: %s)', async (byId) => {
    const { ask, wait, say } = office();
    const first = await ask(pair('Deploy to staging?', 'Tag it?'), ONE);
    await say(first, 'yes');
    const more = { listId: byId ? first.id : undefined, initialAnswers: [{ id: 'b', value: 'no' }] };
    const cancelled = ask(pair('Deploy to production?', 'Tag it?'), { ...ONE, signal: AbortSignal.abort() }, more);
    expect((await wait(first.id, ONE)).answers[0].answeredQuestion).toBe('Deploy to staging?');
    await cancelled;
  });

  test('asks again what the user set aside in other words', async () => {
    const { ask, person } = office();
    const first = await ask(BEFORE, ONE);
    await setAside(person, first.pending[1].decisionId);
    expect(await ask(AFTER, ONE, { listId: first.id })).toMatchObject({
      closed: [],
      pending: AFTER.decisions.map(({ problem }) => ({ problem })),
    });
  });

  test('shows each topic under the title that it was last sent with', async () => {
    const { ask, store } = office();
    const { id } = await ask({ ...BEFORE, title: 'Staging' }, ONE);
    await ask({ title: 'Production', decisions: BEFORE.decisions.slice(0, 1) }, TWO, { listId: id });
    const list = listIn(store, id);
    expect(list.topics.map((shown) => titleOf(list, shown))).toEqual(['Production', 'Staging']);
  });

  test("in a dialog's shape is resumed by id, and a part of it replaces no other question", async () => {
    const { ask, open } = office();
    const questions = ['Deploy?', 'Tag it?'].map((question) => ({
      header: 'Confirm',
      question,
      options: ['yes', 'no'],
    }));
    const { id, pending } = await ask({ questions }, ONE);
    expect((await ask({ questions }, ONE, { listId: id })).pending).toEqual(pending);
    await ask({ questions: [{ ...questions[1], question: 'Tag it now?' }] }, ONE, { listId: id });
    expect(open()).toContain('Deploy?');
  });

  test('does not bring back an answer that was read in a listing and then changed in place', async () => {
    const { ask, wait, say, call, person } = office();
    const first = await ask(BEFORE, ONE);
    await say(first, 'yes');
    const [{ answer: value }] = (await call('list_open_decisions')).answered;
    await changeAnswer(person, { id: first.pending[0].decisionId, picks: ['no'] });
    const result = await ask(AFTER, ONE, { initialAnswers: [{ id: 'a', value }] });
    expect([result.answers[0].value, (await wait(first.id, TWO)).answers[0].value]).toEqual(['no', 'no']);
  });
});

test('the error for a closed question gives the answer that stands, and the question where it was reworded', async () => {
  const { ask, say, call, person } = office();
  const { id: listId, pending } = await ask(PUSH, ONE);
  await say(await ask(TIDY, TWO, { listId }), 'yes');
  await ask(TIDY, TWO, { listId });
  await changeAnswer(person, { id: pending[0].decisionId, picks: ['no'] });
  await expect(call('withdraw_decision', { id: pending[0].decisionId }, ONE)).rejects.toMatchObject({
    code: 'already_closed',
    outcome: { chosen: 'no' },
    message: expect.stringContaining('"no". That answer stands for "Delete the temp files?"'),
  });
});

test('a listing says what each answer was about, and who asked', async () => {
  const { ask, say, call } = office();
  await say(await ask(confirm('Proceed?', { context: 'With the temp files.' }), as('two', 'Codex')), 'yes');
  expect((await call('list_open_decisions', {}, ONE)).answered).toMatchObject([
    { context: 'With the temp files.', askedBy: 'Codex' },
  ]);
});

describe('an answer that its asker relays by id', () => {
  const relay = ({ call }: ReturnType<typeof office>, result: any, index = 0) =>
    call('resolve_decision', { id: result.pending[index].decisionId, chosen: 'yes' }, ONE);

  test('answers no later question', async () => {
    const at = office();
    await relay(at, await at.ask(PUSH, ONE));
    expect(await at.ask(PUSH, ONE)).toMatchObject({ status: 'waiting', answers: [] });
  });

  test('sends the asker to fetch a note that it has not read', async () => {
    const at = office();
    const first = await at.ask(PUSH, ONE);
    await discussTopic(at.person, first.id, first.pending[0].decisionId, 'Back up first');
    expect((await relay(at, first)).next).toContain('wait_for_decisions');
    expect((await at.wait(first.id, ONE)).feedback.text).toBe('Back up first');
  });

  test('does not come back once changed, and the asker is sent to fetch the change', async () => {
    const at = office();
    const first = await at.ask(pair('Drop it?', 'Tag it?'), ONE);
    await relay(at, first);
    await changeAnswer(at.person, { id: first.pending[0].decisionId, picks: ['no'] });
    expect((await relay(at, first, 1)).next).toContain(`wait_for_decisions with id "${first.id}"`);
    const again = await at.ask(pair('Drop it?', 'Tag it now?'), ONE, { initialAnswers: [{ id: 'a', value: 'yes' }] });
    expect(again.answers).toMatchObject([{ id: 'a', value: 'no' }]);
  });
});

describe('a list that another asker rewords by its id', () => {
  async function reworded() {
    const at = office();
    const first = await at.ask(TIDY, ONE);
    return { ...at, first, second: await at.ask(PUSH, TWO, { listId: first.id }) };
  }

  test('answers only that asker, also between two waits of the first', async () => {
    const { ask, wait, say, first, second, store } = await reworded();
    await say(second, 'yes');
    expect(await wait(first.id, ONE)).toMatchObject({ answers: [], closed: [{ id: 'go', reason: 'withdrawn' }] });
    expect(presenceIn(store, first.id)).not.toContain('has the result');
    expect(await ask(TIDY, ONE)).toMatchObject({ status: 'waiting', answers: [] });
    expect(await ask(PUSH, TWO)).toMatchObject({ id: first.id, answers: [{ value: 'yes' }] });
    expect((await wait(first.id, as('three'))).answers[0].answeredQuestion).toBe('Force-push to main?');
  });

  test('takes no answer that the first asker relays for its own words', async () => {
    const { ask, call, first, open } = await reworded();
    const relayed = call('resolve_decision', { id: first.pending[0].decisionId, chosen: 'yes' }, ONE);
    await expect(relayed).rejects.toThrow(/reworded.*Force-push/);
    const more = { listId: first.id, initialAnswers: [{ id: 'go', value: 'yes' }] };
    await expect(ask({ decisions: [topic('next', 'Next?')] }, ONE, more)).rejects.toThrow(/reworded "go"/);
    expect(open()).toEqual(['Force-push to main?']);
  });
});

test('a topic that ended missing opens again when it is resent', async () => {
  const { ask, wait, say, project } = office();
  project.initGit();
  const list = pair('Deploy?', 'Tag it?');
  const { id } = await ask(list, ONE);
  project.git('clean', '-fxq', project.path(`pending/${project.names('pending')[0]}`));
  expect((await wait(id, ONE)).closed).toEqual([{ id: 'a', reason: 'missing' }]);
  const again = await ask(list, ONE);
  expect(again).toMatchObject({ id, closed: [], pending: [{ id: 'a' }, { id: 'b' }] });
  await say(again, 'no');
  expect((await wait(id, ONE)).answers).toMatchObject([{ id: 'a', value: 'no' }]);
});

describe('the panel says that an asker has the result', () => {
  const NOBODY = 'Saved. Nobody is waiting for it';

  test('of a lone decision once it has, and not after a change', async () => {
    const { call, wait, answer, store, person } = office();
    const { id } = await call('create_decision', { title: 'Tabs?', options: ['yes', 'no'] }, ONE);
    await answer(id, 'yes');
    expect(presenceIn(store, id)).toBe(NOBODY);
    await wait(id, ONE);
    expect(presenceIn(store, id)).toBe('Claude Code has the result');
    await changeAnswer(person, { id, picks: ['no'] });
    expect(presenceIn(store, id)).toBe(NOBODY);
  });

  test('by the name of the one who took it, and never on a guess', async () => {
    const { ask, wait, say, store, project } = office();
    const first = await ask(TIDY, ONE);
    await say(first, 'yes');
    expect(presenceIn(store, first.id)).toBe('Saved for Claude Code');
    await wait(first.id, as('other', 'Codex'));
    expect(presenceIn(store, first.id)).toBe('Codex has the result');
    rmSync(project.path('.local'), { recursive: true });
    expect(presenceIn(store, first.id)).toBe(NOBODY);
  });
});

describe('a topic that has had two wordings', () => {
  test('is in doubt for a resume that leaves it out, which cannot answer it either', async () => {
    const { ask, wait, say, person } = office();
    const { id: listId } = await ask(pair('Delete the temp files?', 'Tag it?'), ONE);
    await pauseList(person, listId);
    await wait(listId, ONE);
    const sibling = await ask(pair('Force-push to main?', 'Tag it?'), ONE);
    const rest = { title: 'Confirm', decisions: [topic('b', 'Tag it?')], listId };
    await expect(ask(rest, ONE, { initialAnswers: [{ id: 'a', value: 'yes' }] })).rejects.toThrow(/reworded "a"/);
    await say(sibling, 'yes');
    expect((await ask(rest, ONE)).answers).toMatchObject([{ answeredQuestion: 'Force-push to main?' }]);
  });

  test('stays in doubt for its first asker, however many others send it', async () => {
    const { ask, wait, say } = office();
    const first = await ask(TIDY, ONE);
    for (let other = 0; other < 20; other++) await ask(PUSH, as(`other ${other}`), { listId: first.id });
    await wait(first.id, ONE);
    await say(first, 'yes');
    expect((await wait(first.id, ONE)).answers).toMatchObject([{ answeredQuestion: 'Force-push to main?' }]);
  });

  test('is in no doubt for the only one who has sent it', async () => {
    const { ask, wait, say } = office();
    const { id: listId } = await ask(TIDY, ONE);
    await say(await ask(PUSH, ONE, { listId }), 'yes');
    expect((await wait(listId, ONE)).answers[0]).not.toHaveProperty('answeredQuestion');
  });
});

test.each([
  ['in slightly other words', confirm('Force-push to the main branch?'), ONE],
  ['from a restarted session that cannot inherit the list', PUSH, TWO],
])('a changed answer does not come back %s', async (_name, list, who) => {
  const { ask, say, person } = office();
  const first = await ask(PUSH, ONE);
  await say(first, 'yes');
  const { answers } = await ask(PUSH, ONE);
  await changeAnswer(person, { id: first.pending[0].decisionId, picks: ['no'] });
  expect(await ask(list, who, { initialAnswers: answers })).toMatchObject({ status: 'waiting', answers: [] });
});

test.each(['withdraw_decision', 'resolve_decision'])(
  '%s sends the asker to fetch a note on a lone decision',
  async (name) => {
    const { call, wait, person } = office();
    const { id } = await call('create_decision', { title: 'Tabs?', options: ['yes', 'no'] }, ONE);
    await discussTopic(person, id, id, 'Ask the team');
    expect((await call(name, { id, chosen: 'yes' }, ONE)).next).toContain('wait_for_decisions');
    expect((await wait(id, ONE)).feedback.text).toBe('Ask the team');
  },
);

test('a late cancel does not undo the delivery to another call', async () => {
  const { ask, wait, say } = office();
  const first = await ask(PUSH, ONE);
  await say(first, 'yes');
  let takeBack = async () => undefined as void;
  await wait(first.id, { ...ONE, offerTakeBack: (offered: typeof takeBack) => (takeBack = offered) });
  await wait(first.id, ONE);
  await takeBack();
  expect((await ask(PUSH, ONE)).answers).toEqual([]);
});

test('one who only waits by id is told what was answered after a rewording', async () => {
  const { ask, wait, say } = office();
  const { id: listId } = await ask(TIDY, ONE);
  await say(await ask(PUSH, ONE, { listId }), 'yes');
  expect((await wait(listId, TWO)).answers).toMatchObject([{ answeredQuestion: 'Force-push to main?' }]);
});

test("a resend with no title does not take on another asker's", async () => {
  const { ask, say } = office();
  const { decisions } = confirm('Drop the tables?');
  const { id: listId } = await ask({ title: 'Production', decisions }, ONE);
  await say(await ask({ title: 'Scratch', decisions }, TWO, { listId }), 'yes');
  expect((await ask({ decisions }, ONE, { listId })).answers).toMatchObject([{ answeredQuestion: 'Drop the tables?' }]);
});

test('an answer without its topic is refused where another asker has reopened that in other words', async () => {
  const { ask, person, open } = office();
  const { id: listId, pending } = await ask(pair('Deploy to staging?', 'Tag it?'), ONE);
  await setAside(person, pending[0].decisionId);
  await ask(pair('Deploy to production?', 'Tag it?'), TWO, { listId });
  const rest = { decisions: [topic('b', 'Tag it?')], listId, initialAnswers: [{ id: 'a', value: 'yes' }] };
  await expect(ask(rest, ONE)).rejects.toThrow(/reworded "a"/);
  expect(open()).toContain('Deploy to production?');
});

test('a context and files for the whole list go to each topic, and are part of its wording', async () => {
  const { ask, say } = office();
  const list = (context: string) => ({ ...confirm('Deploy?', { context: 'Now.' }), context, files: ['deploy.sh'] });
  const first = await ask(list('On staging.'), ONE);
  expect(first.pending).toMatchObject([{ context: 'On staging.\n\nNow.', files: ['deploy.sh'] }]);
  await say(first, 'yes');
  expect((await ask(list('On production.'), ONE)).answers).toEqual([]);
});

test('a changed lone decision does not come back as a topic', async () => {
  const { ask, call, answer, person } = office();
  const { id } = await call('create_decision', { title: 'Force-push to main?', options: ['yes', 'no'] }, ONE);
  await answer(id, 'yes');
  await changeAnswer(person, { id, picks: ['no'] });
  expect((await ask(PUSH, ONE, { initialAnswers: [{ id: 'go', value: 'yes' }] })).answers).toEqual([]);
});

test('an asker that keeps resending an answer which the user has changed never gets it back', async () => {
  const { ask, say, wait, person, project } = office();
  const asked = await ask(PUSH, ONE);
  await say(asked, 'yes');
  await wait(asked.id, ONE);
  await changeAnswer(person, { id: asked.pending[0].decisionId, picks: ['no'] });
  for (let retry = 0; retry < 3; retry++) {
    const result = await ask(PUSH, ONE, { initialAnswers: [{ id: 'go', value: 'yes' }] });
    expect(result).toMatchObject({ answers: [{ value: 'no' }], conflicts: [{ id: 'go' }] });
  }
  expect(project.packets('resolved')).toHaveLength(2);
});

test('an agent that comes too late to relay an answer is told which question stands, and to fetch it', async () => {
  const { ask, say, call, wait } = office();
  const asked = await ask(pair('Push to staging?', 'B?'), ONE);
  await say(asked, 'yes');
  await ask(pair('Push to production?', 'B?'), ONE, { listId: asked.id });
  const { decisionId: id } = asked.pending[0];
  await expect(call('resolve_decision', { id, chosen: 'no' }, ONE)).rejects.toThrow(
    /"Push to staging\?".*wait_for_decisions/,
  );
  expect((await wait(id, ONE)).answers).toMatchObject([{ answeredQuestion: 'Push to staging?' }]);
});
