// Keeping an answer as a rule, retiring it, and marking what was chosen last time.
import { expect, test } from 'vitest';
import { precedentsFor } from '../../src/inbox/precedents';
import { setRule } from '../../src/operations/actions/rules';
import { standingRules } from '../../src/review/applying';
import { decidedOf } from '../../src/review/histories';
import { requirePacket } from '../../src/store/packets';
import { desk, repositoryDesk, type Desk } from '../support/desk';
import { decide, makeRule } from '../support/recall';
import { DEPENDENCIES, openPacket, richPacket } from '../support/samples';
import { ASKER, showingList } from '../support/showing';

const topic = (id: string, more: object = {}) => ({
  id,
  problem: `${id}?`,
  suggestions: ['yes', 'no'],
  recommendation: 'yes',
  ...more,
});
const rulesAt = async ({ store }: Pick<Desk, 'store'>) =>
  standingRules(await decidedOf(store).refresh())
    .map(({ title }) => title)
    .sort();

test("the asker proposes a rule, and the user's key decides, also when it is typed ahead", async () => {
  const proposed = { standing: true };
  const at = await showingList({
    decisions: [topic('kept', proposed), topic('declined', proposed), topic('own'), topic('plain')],
  });
  await at.keys('Enter', 'Alt+r', 'Enter', '2', 'Alt+r', 'Enter', 'Enter');
  const { answers, next } = await at.result();
  expect(answers.map(({ id, value, standing }: any) => [id, value, standing])).toEqual([
    ['kept', 'yes', true],
    ['declined', 'yes', undefined],
    ['own', 'no', true],
    ['plain', 'yes', undefined],
  ]);
  expect(answers.filter(({ answeredQuestion }: any) => answeredQuestion)).toEqual([]);
  expect(next).toContain('is a rule');
  expect(await rulesAt(at.worktree('feature'))).toEqual(['kept?', 'own?']);
});

test('a proposal that comes after the user has looked is not recorded unseen', async () => {
  const at = await showingList({ decisions: [topic('a'), topic('b')] });
  at.page.press('Enter');
  await at.call('collect_decisions', { listId: at.asked.id, decisions: [topic('a', { standing: true })] }, ASKER);
  await at.read();
  expect((await at.result()).answers).toMatchObject([{ id: 'a' }]);
  expect(await rulesAt(at)).toEqual([]);
});

test('accepting the rest records the rules that the overview showed, and a rule is on record', async () => {
  const decisions = [topic('a', { standing: true }), topic('b', { standing: true }), topic('c')];
  const at = await showingList({ record: false, decisions });
  await at.keys('Alt+r');
  at.page.screen.showOverview(true);
  expect(at.page.screen.overview.lines.map(({ reply }) => reply?.standing)).toEqual([false, true, false]);
  at.page.screen.acceptRemaining();
  await at.read();
  expect(at.project.packets('resolved')).toMatchObject([{ title: 'b?', standing: true, record: true }]);
});

test("a permission, a sign-off and paqad-ai's packet are never rules", async () => {
  const at = desk();
  const { id } = await at.call('ask_decision', {
    question: 'May I?',
    recommendation: 'Yes.',
    kind: 'permission',
    standing: true,
  });
  await at.answer(id, { picks: ['allow'], standing: true });
  const rich = richPacket();
  at.project.writePacket('pending', rich);
  await at.answer(rich.decision_id, { picks: ['reuse'], standing: true });
  decide(at.project, 'Approve', { kind: 'approval', standing: true });
  expect(await rulesAt(at)).toEqual([]);
  await expect(setRule(at.person, id, true)).rejects.toThrow('is for one occasion');
  await expect(setRule(at.person, rich.decision_id, true)).rejects.toThrow('belongs to paqad-ai');
});

test('keeping and retiring rewrite a file only while git does not have it', async () => {
  const at = repositoryDesk();
  const other = at.worktree('feature');
  const id = await makeRule(at, { standing: false });
  expect((await setRule(at.person, id, true)).id).toBe(id);
  expect(await rulesAt(other)).toEqual([DEPENDENCIES.title]);
  at.project.commit('Decide');
  const retired = await setRule(at.person, id, false);
  expect(at.project.git('status', '--porcelain')).toBe(`?? .paqad/decisions/resolved/${retired.id}.json`);
  expect(retired).toMatchObject({
    supersedes: id,
    retired: true,
    answer: { key: 'none', rationale: 'The package must stay small.' },
  });
  at.project.git('clean', '-fdq');
  expect([await rulesAt(at), await rulesAt(other)]).toEqual([[], []]);
  const { answered, next } = await at.call('list_open_decisions');
  expect([answered[0].retired, answered[0].standing, next]).toEqual([
    true,
    undefined,
    expect.stringContaining('no longer applies'),
  ]);
  await expect(setRule(at.person, id, false)).rejects.toMatchObject({ code: 'already_closed' });
  expect(await setRule(at.person, retired.id, true)).toMatchObject({ standing: true, retired: false });
  expect(await rulesAt(other)).toEqual([DEPENDENCIES.title]);
});

test('a question that replaces a rule is proposed as one, for the same files', async () => {
  const at = desk();
  const { title, options } = DEPENDENCIES;
  const { id } = await at.call('create_decision', { title, options, supersedes: await makeRule(at) });
  expect(requirePacket(at.store.peek(), id)).toMatchObject({ standing: true, files: ['package.json'] });
});

test('a glob that is too intricate to match is refused only for a rule', async () => {
  const { call, project } = desk();
  const question = { ...DEPENDENCIES, files: ['*a*a*a*a*a*a*a*b'] };
  await expect(call('create_decision', question)).rejects.toThrow('too intricate a glob');
  await call('create_decision', { ...question, standing: undefined });
  expect(project.packets('pending')).toMatchObject([{ files: question.files }]);
});

test("a rule's question that is asked again leaves the rule standing, unless it is asked as a change", async () => {
  const at = repositoryDesk();
  const id = await makeRule(at);
  const other = at.worktree('feature');
  const outlasting = async (fields: object) => {
    const asked = await other.call('create_decision', { ...DEPENDENCIES, ...fields });
    const found = await precedentsFor(other.store, requirePacket(other.store.peek(), asked.id));
    return found.filter(({ outlasts }) => outlasts).map(({ answer }) => answer);
  };
  expect(await outlasting({})).toEqual(['No new runtime dependencies']);
  expect(await outlasting({ supersedes: id })).toEqual([]);
});

test("a limit keeps the caller's own questions, and counts the rest", async () => {
  const at = repositoryDesk();
  const other = at.worktree('feature');
  const park = ({ call }: Desk, question: string) =>
    call('ask_decision', { question, recommendation: 'Yes.', options: ['a', 'b'] });
  for (const question of ['Theirs 1?', 'Theirs 2?']) await park(other, question);
  await park(at, 'Ours?');
  for (const question of ['One?', 'Two?', 'Three?']) await at.answer((await park(at, question)).id, 'a');
  const questions = (entries: any[]) => entries.map(({ question }) => question);
  const limited = await at.call('list_open_decisions', { limit: 1 });
  expect([questions(limited.open), questions(limited.answered), limited.more]).toEqual([
    ['Ours?'],
    ['Three?'],
    { open: 2, answered: 2 },
  ]);
  expect(limited.next).toContain('raise limit');
  const whole = await at.call('list_open_decisions');
  expect([whole.open.length, whole.answered.length, whole.more]).toEqual([3, 3, undefined]);
});

const options = (...labels: string[]) => labels.map((label, index) => ({ option_key: `k${index}`, label }));
const CARTS = { title: 'Where should carts be stored?', options: options('Redis', 'Postgres') };
const ORDER = { title: 'Run the backup before the migration?', options: options('No', 'Yes') };
const MOVE = { title: 'Move sessions to Redis?', options: options('Reject', 'Approve') };
const SHIP = { title: 'Ship it?', options: options('No', 'Yes'), context: 'The importer.' };

test.each([
  ['the same question', CARTS, CARTS, ['k1']],
  [
    'other words and keys',
    CARTS,
    { title: 'Where do we store carts?', options: options('Postgres (Recommended)', 'Files') },
    ['k0'],
  ],
  ['another subject', CARTS, { ...CARTS, title: 'Where should invoices be stored?' }, []],
  ['other files', { ...CARTS, files: ['a.ts'] }, { ...CARTS, files: ['b.ts'] }, []],
  ['the reverse', ORDER, { ...ORDER, title: 'Run the migration before the backup?' }, []],
  ['the other way', MOVE, { ...MOVE, title: 'Move sessions from Redis?' }, []],
  ['another sign', { ...MOVE, title: 'Drop rows with age > 30?' }, { ...MOVE, title: 'Drop rows with age < 30?' }, []],
  ['another language', { ...MOVE, title: 'Move the port to C++?' }, { ...MOVE, title: 'Move the port to C#?' }, []],
  ['a short question', SHIP, SHIP, ['k1']],
  ['a short question on something else', SHIP, { ...SHIP, context: 'The exporter.' }, []],
])('what was chosen last time, for %s', async (_name, before, now, picks) => {
  const at = repositoryDesk();
  const common = { recommendation: null };
  decide(at.project, '', { ...before, ...common, chosen: 'k0', resolved_at: '2026-01-01T00:00:00Z' });
  decide(at.worktree('feature').project, '', {
    ...before,
    ...common,
    chosen: 'k1',
    resolved_at: '2026-02-01T00:00:00Z',
  });
  const asked = openPacket({ ...now, ...common });
  at.project.writePacket('pending', asked);
  const found = await precedentsFor(at.store, requirePacket(at.store.peek(), asked.id));
  expect(found.flatMap((precedent) => precedent.picks ?? [])).toEqual(picks);
});
