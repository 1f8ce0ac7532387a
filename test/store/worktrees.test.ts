// One inbox and one queue for all the worktrees of a repository.
import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { readQueue } from '../../src/inbox/queue';
import { changeAnswer } from '../../src/operations/actions/answers';
import { dropTask, renameTask } from '../../src/operations/actions/tasks';
import { storesInReach } from '../../src/store/homes';
import { EDITORS } from '../../src/store/layout';
import { PresenceFile } from '../../src/store/presence';
import { scanTasks } from '../../src/store/tasks/state';
import { desk, repositoryDesk, type Desk } from '../support/desk';
import { Project } from '../support/project';
import { openPacket } from '../support/samples';

const list = (problem: string) => ({ title: 'Go', decisions: [{ id: 'go', problem, suggestions: ['yes', 'no'] }] });
const park = (task?: string) => ({ task, question: 'Which port?', recommendation: 'Take 80.' });

function office() {
  const main = repositoryDesk();
  return { main, one: main.worktree('one'), two: main.worktree('two', `${main.project.root}/.claude/worktrees/two`) };
}

/** Each open question that a window on this desk shows, with the checkout that it is answered in. */
const inPanel = ({ store }: Desk) =>
  storesInReach(store).flatMap((each) =>
    readQueue({ name: '', root: each.root, store: each }, each.peek()).map(({ topics }) => [
      topics[0].packet?.title,
      each.root,
    ]),
  );
const titles = async ({ store }: Desk) => (await store.read(scanTasks)).tasks.map(({ title }) => title);

describe('one inbox', () => {
  test('has a question once for each asker, and an id leads from any checkout to its own', async () => {
    const { main, one, two } = office();
    const [first, second] = [
      await one.call('collect_decisions', list('Go?')),
      await two.call('collect_decisions', list('Go?')),
    ];
    expect(inPanel(main).sort()).toEqual([one, two].map(({ project }) => ['Go?', project.root]).sort());
    await main.project.call('resolve_decision', { id: first.pending[0].decisionId, chosen: 'no' });
    expect(one.project.packets('resolved')).toMatchObject([{ chosen: 'no', branch: 'one' }]);
    expect((await two.call('wait_for_decisions', { id: first.id })).answers).toMatchObject([{ value: 'no' }]);
    expect((await two.call('collect_decisions', list('Go?'))).status).toBe('waiting');
    await one.call('withdraw_decision', { id: second.id });
    expect([two.project.names('withdrawn').length, existsSync(main.project.path())]).toEqual([1, false]);
  });

  test("marks another checkout's questions and answers as not the caller's", async () => {
    const { one, two } = office();
    await one.answer((await one.call('ask_decision', park())).id, 'recommendation');
    await one.call('collect_decisions', list('Go?'));
    const theirs = [{ checkout: one.project.root, branch: 'one' }];
    expect(await two.call('list_open_decisions')).toMatchObject({ open: theirs, answered: theirs });
    expect(JSON.stringify(await one.call('list_open_decisions'))).not.toContain('checkout');
  });

  test('shows a committed question once, and an answer closes every copy', async () => {
    const main = repositoryDesk();
    const { id } = await main.call('ask_decision', park());
    main.project.commit('Ask');
    const one = main.worktree('one');
    expect(inPanel(one)).toEqual([['Which port?', main.project.root]]);
    await main.answer(id, 'recommendation');
    expect(inPanel(one)).toEqual([]);
    await expect(one.answer(id, { picks: [], text: '81' })).rejects.toMatchObject({ code: 'already_closed' });
  });

  test('keeps apart two packets that only share a number', async () => {
    const { main, one, two } = office();
    one.project.writePacket('pending', openPacket({ id: 'D-1', title: 'First?' }));
    two.project.writePacket('pending', openPacket({ id: 'D-1', title: 'Second?' }));
    await one.call('resolve_decision', { id: 'D-1', chosen: 'sqs' });
    expect((await two.call('wait_for_decisions', { id: 'D-1' })).status).toBe('waiting');
    expect(inPanel(main)).toEqual([['Second?', two.project.root]]);
  });

  test('gives every checkout a change that was made in one', async () => {
    const main = repositoryDesk();
    const { id } = await main.call('create_decision', { title: 'Tabs?', options: ['yes', 'no'] });
    await main.answer(id, 'yes');
    main.project.commit('Tabs');
    const one = main.worktree('one');
    await changeAnswer(main.person, { id, picks: ['no'] });
    const { answered } = await one.call('list_open_decisions');
    expect(answered.map(({ answer, checkout }: any) => [answer, checkout])).toEqual([['no', undefined]]);
  });

  test('takes in submodules, and no other repository', async () => {
    const [main, library, stranger] = [repositoryDesk(), repositoryDesk(), repositoryDesk()];
    main.project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.project.root, 'lib');
    const nested = desk({}, new Project(`${main.project.root}/vendor`).initGit());
    const sub = desk({}, new Project(`${main.project.root}/lib`));
    const { id } = await sub.call('collect_decisions', list('In the submodule?'));
    for (const other of [library, stranger, nested]) await other.call('collect_decisions', list('Elsewhere?'));
    expect(inPanel(main)).toEqual([['In the submodule?', sub.project.root]]);
    await main.call('withdraw_decision', { id });
    expect(sub.project.names('withdrawn')).toHaveLength(1);
  });

  test('counts an editor on any checkout as present', async () => {
    const { main, one } = office();
    const ask = () => one.call('collect_decisions', list('Go?'), { needsEditor: true });
    expect((await ask()).status).toBe('unavailable');
    const presence = new PresenceFile(main.store.repository!.shared, EDITORS);
    await presence.refresh();
    expect((await ask()).status).toBe('waiting');
    await presence.stop();
  });

  test('ends the waits of a removed worktree, keeps its parked question, and frees its claim', async () => {
    const { main, one } = office();
    for (const id of ['parked', 'claimed']) await main.call('add_task', { id, title: id });
    await one.call('next_task');
    const parked = await one.call('ask_decision', park('parked'));
    await one.call('next_task');
    const asked = await one.call('collect_decisions', list('Go?'));
    const waits = [asked, parked].map(({ id }) => one.project.call('wait_for_decisions', { id }, ['--wait', '50']));
    await expect.poll(() => one.project.names('.local/waiters').length).toBe(3);
    main.project.git('worktree', 'remove', '--force', one.project.root);
    const ended = {
      answers: [],
      closed: [{ reason: 'missing' }],
      next: expect.stringContaining('checkout was removed'),
    };
    expect(await Promise.all(waits)).toMatchObject([ended, ended]);
    await expect(one.call('collect_decisions', list('Go?'))).rejects.toThrow('has been removed');
    expect([existsSync(one.project.root), inPanel(main)]).toEqual([false, [['Which port?', main.project.root]]]);
    expect((await main.call('next_task')).task.id).toBe('claimed');
    await main.answer(parked.id, 'recommendation');
    expect((await main.call('next_task')).task).toMatchObject({ id: 'parked', branch: 'one' });
  });
});

describe('one queue', () => {
  test('gives an answered task first to the checkout that parked it, and tells any other where that is', async () => {
    const { main, one, two } = office();
    for (const id of ['a', 'b', 'c']) await main.call('add_task', { id, title: id });
    await one.call('next_task');
    await one.answer((await one.call('ask_decision', park('a'))).id, 'recommendation');
    expect((await two.call('next_task')).task.id).toBe('b');
    expect((await one.call('next_task')).task.id).toBe('a');
    await one.answer((await one.call('ask_decision', park('a'))).id, 'recommendation');
    expect((await two.call('next_task')).task.id).toBe('c');
    const { task, next } = await two.call('next_task');
    expect(task).toMatchObject({ id: 'a', checkout: one.project.root, branch: 'one', comments: [{}, {}] });
    expect(next).toContain(`parked in the checkout ${JSON.stringify(one.project.root)}, on the branch "one"`);
    expect(await one.call('next_task')).toMatchObject({ task: null, next: expect.stringMatching(/^No task is ready/) });
  });

  test('holds a task back until those that it depends on are done, in any checkout', async () => {
    const { main, one, two } = office();
    await main.call('add_task', { id: 'schema', title: 'Schema' });
    await two.call('add_task', { id: 'api', title: 'API', dependsOn: ['SCHEMA'] });
    expect(two.project.packets('tasks')).toMatchObject([{ depends_on: ['schema'] }]);
    await one.call('next_task');
    const { approvalId } = await one.call('complete_task', { id: 'schema', summary: 'Done.' });
    expect(await two.call('next_task')).toMatchObject({ task: null, next: expect.stringContaining('not done: "api"') });
    await one.answer(approvalId, 'approve');
    expect(await two.call('next_task')).toMatchObject({
      task: { id: 'api', dependsOn: ['schema'] },
      next: expect.stringContaining('done on the branch "one"'),
    });
  });

  test('refuses an unknown id and a circle, and names a circle that was written by hand', async () => {
    const { main, one } = office();
    const add = (id: string, ...dependsOn: string[]) =>
      one.call('add_task', { id, title: id.toUpperCase(), dependsOn });
    await add('a');
    await add('b', 'a');
    for (const ids of [
      ['c', 'nope'],
      ['c', 'c'],
      ['a', 'b'],
    ])
      await expect(add(ids[0], ids[1])).rejects.toMatchObject({ code: 'invalid_input' });
    one.project.write('.paqad/decisions/tasks/a.json', { id: 'a', depends_on: 'b' });
    expect(await main.call('next_task')).toMatchObject({ task: null, next: expect.stringContaining('a → b → a') });
  });

  test('follows an edit to any copy of a task, and drops it once all are deleted', async () => {
    const main = repositoryDesk();
    await main.call('add_task', { id: 'a', title: 'Old' });
    main.project.commit('Task');
    const one = main.worktree('one');
    main.project.write('.paqad/decisions/tasks/a.json', { ...main.project.packets('tasks')[0], title: 'Edited' });
    const two = main.worktree('two');
    expect([await titles(one), await titles(two)]).toEqual([['Edited'], ['Edited']]);
    await renameTask(one.person, 'a', 'Renamed');
    expect([await titles(two), one.project.git('status', '--porcelain')]).toEqual([['Renamed'], '']);
    for (const { project } of [main, one]) rmSync(project.path('tasks/a.json'));
    expect(await titles(main)).toEqual(['Old']);
    rmSync(two.project.path('tasks/a.json'));
    expect((await main.call('next_task')).task).toBeNull();
  });

  test('drops a task in every checkout, with its questions', async () => {
    const main = repositoryDesk();
    await main.call('add_task', { id: 'a', title: 'A' });
    main.project.commit('Task');
    const one = main.worktree('one');
    await one.call('ask_decision', park('a'));
    await dropTask(main.person, 'a');
    expect([inPanel(main), await titles(one), (await one.call('next_task')).task]).toEqual([[], [], null]);
    expect(one.project.packets('withdrawn')).toMatchObject([{ withdrawn_reason: 'The user dropped the task.' }]);
    expect((await one.call('add_task', { id: 'a', title: 'Anew' })).task.title).toBe('Anew');
    expect(await titles(main)).toEqual(['Anew']);
  });

  test("writes a completion into the task's one file, so that the branch still merges", async () => {
    const { main, one } = office();
    main.project.write('.paqad/decisions/tasks/a.json', { id: 'a', auto_ok: true });
    await one.call('next_task');
    expect((await one.call('complete_task', { id: 'a', summary: 'Done.' })).task.status).toBe('done');
    expect([one.project.names('tasks'), main.project.packets('tasks')]).toMatchObject([[], [{ summary: 'Done.' }]]);
  });
});

test('a long-running process notices worktrees that are added, moved and deleted after a quiet time', async () => {
  const { main, one, two } = office();
  const rootsAfter = async (change: () => unknown) => {
    await sleep(2100);
    main.store.checkouts();
    change();
    return main.store.checkouts().map(({ root }) => root);
  };
  const moved = `${main.project.root}/moved`;
  expect(await rootsAfter(() => main.project.git('worktree', 'move', one.project.root, moved))).toContain(moved);
  expect(await rootsAfter(() => main.worktree('three'))).toHaveLength(4);
  expect(await rootsAfter(() => two.project.remove())).not.toContain(two.project.root);
});
