// Search, precedents and staging, with decisions in other worktrees and with those that git has taken away.
import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readPacket } from '../../src/core/readPacket';
import { changeAnswer } from '../../src/operations/actions/answers';
import { writeRecords } from '../../src/review/adrExport';
import { forgettingWarning } from '../../src/review/forgetting';
import { decidedAround, decidedOf, historyOf } from '../../src/review/histories';
import { exported } from '../../src/review/exportable';
import { findPrecedents } from '../../src/review/precedents';
import { stageDecisions } from '../../src/review/stage';
import { keyIn } from '../../src/store/closed/keys';
import { forgetLost, lostOutcomes } from '../../src/store/kept/lost';
import { repositoryDesk, type Desk } from '../support/desk';
import { decision } from '../support/historyShop';

const CARTS = 'Where are carts stored?';

async function decide(at: Desk, problem = CARTS, pick = 'Postgres') {
  await at.call('collect_decisions', {
    title: problem,
    decisions: [{ id: 'topic', problem, suggestions: ['Postgres', 'Redis'] }],
  });
  const [{ id }] = at.project.packets('pending');
  await at.answer(id, pick);
  return id as string;
}

const change = async (at: Desk, id: string, pick = 'Redis') =>
  (await changeAnswer(at.person, { id, picks: [pick] })).packet.id;
const hits = async (at: Desk, query = 'carts') => (await at.call('search_decisions', { query })).results as any[];
const standing = async (at: Desk, query?: string) =>
  (await hits(at, query)).flatMap((hit) => (hit.superseded_by ? [] : hit.answer)).sort();
const staged = ({ project }: Desk) => project.git('diff', '--cached', '--name-only').split('\n').filter(Boolean);

async function precedents({ store }: Desk) {
  const raw = decision(CARTS, ['Postgres', 'Redis'], 0, { status: 'pending' });
  const found = await findPrecedents(decidedAround(store), readPacket(raw, 'pending', `${raw.id}.json`, []));
  return found.map(({ answer }) => answer?.label);
}

describe('search', () => {
  test("has each checkout's decisions once, ranked together, and History keeps to its own", async () => {
    const main = repositoryDesk();
    const shared = await decide(main, 'Which queue tells of abandoned carts and orders?');
    main.project.commit('Queue');
    const [one, two] = [main.worktree('one'), main.worktree('two')];
    expect(await hits(main)).toHaveLength(1);
    const theirs = await decide(two);
    two.project.commit('Carts');
    one.project.git('merge', '-q', 'two');
    const found = async (at: Desk) => (await hits(at, 'carts stored')).map(({ id, branch }) => [id, branch]);
    expect(await found(main)).toEqual([
      [theirs, 'two'],
      [shared, undefined],
    ]);
    expect(await found(one)).toEqual([
      [theirs, undefined],
      [shared, undefined],
    ]);
    expect(JSON.parse((await main.project.cli(['search', 'stored', '--json'])).stdout).results[0].branch).toBe('two');
    expect(await precedents(main)).toEqual(['Postgres']);
    expect(exported(await historyOf(main.store).refresh()).map(({ id }) => id)).toEqual([shared]);
  });

  test('follows a worktree that pulls a decision and is removed, and gets past one that is broken', async () => {
    const main = repositoryDesk();
    main.worktree('broken').project.write('.paqad/decisions/resolved', 'not a folder');
    const other = main.worktree('other');
    other.project.writePacket('resolved', decision(CARTS, ['Postgres']));
    expect(await hits(main)).toMatchObject([{ branch: 'other' }]);
    main.project.git('worktree', 'remove', '--force', other.project.root);
    expect(await hits(main)).toEqual([]);
  });

  test.each([
    ['left there', () => undefined],
    ['stashed', (at: Desk) => at.project.git('stash', '-uq')],
    ['cleaned away', (at: Desk) => at.project.git('clean', '-fdxq')],
    ['removed with it', (at: Desk, main: Desk) => main.project.git('worktree', 'remove', '--force', at.project.root)],
  ])('knows of a change in another worktree that is %s', async (_name, then) => {
    const main = repositoryDesk();
    const old = await decide(main);
    main.project.commit('Carts');
    const other = main.worktree('other');
    expect(await standing(main)).toEqual(['Postgres']);
    const next = await change(other, old);
    then(other, main);
    expect(await hits(main)).toMatchObject([
      { id: next, branch: 'other' },
      { id: old, superseded_by: next },
    ]);
    expect(await precedents(main)).toEqual(['Redis']);
    const { history } = decidedOf(main.store);
    expect(history.decisions.map((packet) => decidedOf(main.store).isReplaced(packet))).toEqual([true]);
  });

  test('does not go by a file that was put back after its answer was changed in place', async () => {
    const at = repositoryDesk();
    const id = await decide(at);
    const [before] = at.project.packets('resolved');
    expect(await change(at, id)).toBe(id);
    at.project.writePacket('resolved', before);
    expect([await standing(at), await precedents(at)]).toEqual([['Redis'], ['Redis']]);
    const decided = decidedOf(at.store);
    expect(decided.isReplaced(decided.history.decisions[0])).toBe(true);
  });

  test('tells apart two packets with one number, and what replaces each', async () => {
    const main = repositoryDesk();
    main.project.writePacket('resolved', decision('Who owns carts?', ['Web', 'Shop'], 0, { id: 'D-3' }));
    main.project.commit('Owner');
    const other = main.worktree('other');
    main.project.writePacket('resolved', decision('Do carts expire?', ['Yes', 'Nay'], 0, { id: 'D-4' }));
    other.project.writePacket('resolved', decision('Do carts travel?', ['Aye', 'Not'], 0, { id: 'D-4' }));
    expect((await hits(main, 'D-4')).map(({ id, answer, branch }) => [id, answer, branch])).toEqual([
      ['D-4', 'Yes', undefined],
      ['D-4', 'Aye', 'other'],
    ]);
    const decided = decidedOf(main.store);
    expect(decided.find('D-4', main.store.checkouts()[1])?.title).toBe('Do carts travel?');
    expect(decided.find(keyIn(main.store, 'D-4'), main.store.checkouts()[1])?.title).toBe('Do carts expire?');
    await change(other, 'D-4', 'o1');
    await change(other, 'D-3', 'o1');
    expect(await standing(main)).toEqual(['Not', 'Shop', 'Yes']);
    expect(await standing(other)).toEqual(['Not', 'Shop', 'Yes']);
    main.project.git('worktree', 'remove', '--force', other.project.root);
    expect(await standing(main)).toEqual(['Not', 'Shop', 'Yes']);
  });

  test("from a window's other worktrees uses the window's one history", () => {
    const main = repositoryDesk();
    main.worktree('other');
    expect(decidedAround(main.store.checkouts()[1])).toBe(decidedOf(main.store));
  });
});

test.each([false, true])('an old worktree knows of a sign-off that was pulled (indexed: %s)', async (indexed) => {
  const main = repositoryDesk();
  await main.call('add_task', { id: 't', title: 'Tidy the carts' });
  main.project.commit('Task');
  const old = main.worktree('old');
  const asked = decision(CARTS, ['Postgres'], 0, { task: 't' });
  main.project.writePacket('resolved', asked);
  if (indexed) await main.call('list_open_decisions');
  const later = decision('Do carts expire?', ['Yes'], 0, { task: 't' });
  main.project.writePacket('resolved', later);
  const { task } = await old.call('next_task');
  expect([asked, later].map(({ title }) => JSON.stringify(task).includes(title))).toEqual([true, true]);
  const history = await historyOf(main.store).refresh();
  const [record] = writeRecords(
    await decidedOf(history.store).refresh(),
    exported(history),
    `${main.project.root}/adr`,
  );
  expect(readFileSync(record, 'utf8')).toContain('Task: Tidy the carts');
});

describe('an answer that git has destroyed', () => {
  test('is written back by staging, in its own checkout, and only if it is selected', async () => {
    const main = repositoryDesk();
    const other = main.worktree('other');
    const [first, second] = [await decide(other), await decide(other, 'Where do orders go?')];
    other.project.git('clean', '-fdq');
    expect(await stageDecisions(historyOf(main.store))).toMatchObject({ files: [], restored: 0 });
    const theirs = historyOf(main.store.checkouts()[1]);
    expect(await stageDecisions(theirs, ({ id }) => id === first)).toMatchObject({ restored: 1 });
    expect(other.project.names('resolved')).toEqual([`${first}.json`]);
    await stageDecisions(theirs);
    expect(staged(other)).toEqual([first, second].sort().map((id) => `.paqad/decisions/resolved/${id}.json`));
    expect(staged(main)).toEqual([]);
  });

  test('is not one that is in a stash', async () => {
    const at = repositoryDesk();
    const id = await decide(at);
    at.project.git('stash', '-uq');
    expect(await stageDecisions(historyOf(at.store))).toMatchObject({ files: [], restored: 0 });
    expect(await forgetLost(at.store, id)).toBe(false);
    expect((await hits(at)).map(({ id, branch }) => [id, branch])).toEqual([[id, undefined]]);
    at.project.git('stash', 'pop');
    expect((await decidedOf(at.store).refresh()).away).toEqual([]);
  });

  test('can be forgotten for good, with a warning if the earlier answer then stands', async () => {
    const main = repositoryDesk();
    const old = await decide(main);
    main.project.commit('Carts');
    const other = main.worktree('other');
    const next = await change(main, old);
    rmSync(main.project.path(`resolved/${next}.json`));
    const decided = await decidedOf(main.store).refresh();
    const [lost] = await lostOutcomes(main.store, [...decided.away]);
    expect(forgettingWarning(decided, lost)).toBe('The earlier answer, “Postgres”, would stand again.');
    expect([await forgetLost(other.store, next), await standing(other)]).toEqual([false, ['Redis']]);
    expect([await forgetLost(main.store, next), await standing(other)]).toEqual([true, ['Postgres']]);
    expect(await stageDecisions(historyOf(main.store))).toMatchObject({ restored: 0 });
    expect(await change(main, old)).not.toBe(next);
  });
});
