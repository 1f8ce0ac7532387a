// Git cannot lose or undo a decision, whatever an agent runs.
import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readQueue } from '../../src/inbox/queue';
import { changeAnswer } from '../../src/operations/actions/answers';
import { discussTopic } from '../../src/operations/actions/lists';
import { dropTask, setAutoOk } from '../../src/operations/actions/tasks';
import { desk, repositoryDesk, scratchProject, type Desk } from '../support/desk';
import type { Project } from '../support/project';

const PERMISSION = { task: 't', kind: 'permission', question: 'May I drop the table?', recommendation: 'Keep it.' };
const LIST = { title: 'Go', decisions: [{ id: 'go', problem: 'Deploy?', suggestions: ['yes', 'no'] }] };

function commitAndLeave(project: Project) {
  project.git('switch', '-qc', 'side');
  project.commit('Work');
  project.git('switch', '-q', 'main');
}

/** Each takes the uncommitted files away, and some can bring them back. */
const SWEEPS: [string, (project: Project) => unknown, string[]?][] = [
  ['clean -fd', (project) => project.git('clean', '-fdq')],
  ['clean -fdx', (project) => project.git('clean', '-fdxq')],
  ['stash -u', (project) => project.git('stash', '-uq'), ['stash', 'pop']],
  ['a commit on a branch that is left', commitAndLeave, ['switch', 'side']],
  ['reset --hard', (project) => (project.commit('Work'), project.git('reset', '-q', '--hard', 'HEAD~'))],
];

const inPanel = ({ store }: Desk) =>
  store.read((files) =>
    readQueue({ name: '', root: store.root, store }, files).flatMap(({ topics }) => topics.map((t) => t.packet?.title)),
  );

describe.each(SWEEPS)('after %s', (_name, sweep, bringBack) => {
  test.each([true, false])('a parked question holds its task (committed: %s), and its answer arrives', async (kept) => {
    const at = repositoryDesk();
    const { call, project, answer, person } = at;
    await call('add_task', { id: 't', title: 'Tidy' });
    if (kept) project.commit('Task');
    await call('next_task');
    const { id } = await call('ask_decision', PERMISSION);
    sweep(project);
    expect([await inPanel(at), (await project.call('next_task')).task]).toEqual([[PERMISSION.question], null]);
    expect((await call('ask_decision', PERMISSION)).id).toBe(id);
    await discussTopic(person, id, id, 'Which table?');
    expect(project.git('status', '--porcelain')).toBe('');
    await answer(id, 'refuse');
    if (bringBack) project.git(...bringBack);
    expect(await inPanel(at)).toEqual([]);
    expect((await project.call('next_task')).task).toMatchObject({
      title: 'Tidy',
      comments: [{ granted: false, notes: ['Which table?'] }],
    });
  });

  test('a yes that was changed to no stays no, for every caller', async () => {
    const { call, project, answer, person } = repositoryDesk();
    const { id } = await call('ask_decision', PERMISSION);
    await answer(id, 'allow');
    project.commit('Allowed');
    await changeAnswer(person, { id, picks: ['refuse'] });
    sweep(project);
    expect((await project.call('list_open_decisions')).answered).toMatchObject([{ granted: false, supersedes: id }]);
    expect((await project.call('next_task')).task.comments).toMatchObject([{ granted: false }]);
    expect((await project.call('wait_for_decisions', { id })).answers).toMatchObject([{ granted: false }]);
    // The file is written back only where git has no way to bring it back.
    if (bringBack) project.git(...bringBack);
    expect(project.packets('resolved').map(({ chosen }) => chosen)).toEqual(['allow', 'refuse']);
  });

  test('an answer that its asker had not fetched reaches it', async () => {
    const { call, project, answer } = repositoryDesk();
    const { id, pending } = await call('collect_decisions', LIST);
    await answer(pending[0].decisionId, 'no');
    sweep(project);
    expect(await project.call('wait_for_decisions', { id })).toMatchObject({ answers: [{ value: 'no' }], closed: [] });
  });

  test('an auto-OK task stays done, and one that no longer is asks for a sign-off', async () => {
    const { call, project, person } = repositoryDesk();
    for (const id of ['a', 'b']) project.write(`.paqad/decisions/tasks/${id}.json`, { id, auto_ok: true });
    project.commit('Tasks');
    await call('complete_task', { id: 'a', summary: 'Done.' });
    await setAutoOk(person, 'b', false);
    sweep(project);
    project.git('checkout', '-q', '.');
    expect((await project.call('next_task')).task.id).toBe('b');
    expect((await call('complete_task', { id: 'b', summary: 'Done.' })).task.status).toBe('awaiting_approval');
    expect((await project.call('next_task')).task).toBeNull();
  });
});

test('a corrected summary is not undone by a reset to the committed one', async () => {
  const { call, project, answer } = repositoryDesk();
  await call('add_task', { id: 't', title: 'Tidy' });
  const { approvalId: id } = await call('complete_task', { id: 't', summary: 'All tests pass.' });
  project.commit('Sign-off');
  await call('complete_task', { id: 't', summary: 'Two tests fail.' });
  project.git('reset', '-q', '--hard');
  await answer(id, 'send-back');
  expect(project.packets('resolved')).toMatchObject([{ context: 'Two tests fail.' }]);
});

test('git neither commits nor sweeps a pending question', async () => {
  const { call, project } = repositoryDesk();
  const { id } = await call('collect_decisions', LIST);
  await call('create_decision', { title: 'Tabs?', options: ['yes', 'no'] });
  project.commit('Everything');
  project.git('clean', '-fdq');
  project.git('stash', '-uq');
  expect(project.git('ls-files')).toBe('');
  expect(await project.call('wait_for_decisions', { id })).toMatchObject({ status: 'waiting', closed: [] });
  expect(readFileSync(`${project.root}/.git/info/exclude`, 'utf8').match(/pending/g)).toHaveLength(1);
});

test('a pending question that clean -x removes ends as missing, and is asked again when resent', async () => {
  const { call, project } = repositoryDesk();
  await call('collect_decisions', LIST);
  const waiting = project.call('collect_decisions', LIST, ['--wait', '50']);
  await expect.poll(() => project.names('.local/waiters').length).toBe(2);
  project.git('clean', '-fdxq');
  expect(await waiting).toMatchObject({
    closed: [{ reason: 'missing' }],
    next: expect.stringContaining('send it again'),
  });
  expect(await call('collect_decisions', LIST)).toMatchObject({ status: 'waiting', pending: [{ id: 'go' }] });
});

test('a parked question that is committed reaches a teammate, whose answer comes back and stays', async () => {
  const at = repositoryDesk();
  const { id } = await at.call('ask_decision', PERMISSION);
  at.project.commit('Ask the team');
  const clone = scratchProject();
  rmSync(clone.root, { recursive: true });
  at.project.git('clone', '-q', '.', clone.root);
  const teammate = desk({}, clone.initGit());
  expect(await inPanel(teammate)).toEqual([PERMISSION.question]);
  await teammate.answer(id, 'allow');
  clone.commit('Allow');
  at.project.git('pull', '-q', clone.root, 'main');
  expect([await inPanel(at), (await at.call('next_task')).task.comments]).toMatchObject([[], [{ granted: true }]]);
});

test.each<[string, (project: Project) => unknown, number]>([
  ['untracked', () => undefined, 1],
  ['staged', (project) => project.git('add', '-A'), 2],
  ['committed', (project) => project.commit('Answer'), 2],
  ['in a stash', (project) => (project.git('stash', '-uq'), project.git('stash', 'apply', '-q')), 2],
])('a change to a fresh answer that is %s leaves %i files', async (_name, keep, count) => {
  const { call, project, answer, person } = repositoryDesk();
  const { id, pending } = await call('collect_decisions', LIST);
  await answer(pending[0].decisionId, 'yes');
  keep(project);
  await changeAnswer(person, { id: pending[0].decisionId, picks: ['no'] });
  expect(project.packets('resolved').map(({ chosen }) => chosen)).toEqual(['yes', 'no'].slice(-count));
  expect((await project.call('wait_for_decisions', { id })).answers).toMatchObject([{ value: 'no' }]);
});

test('two branches that each answer their last committed question do not block a switch', async () => {
  const { call, project, answer } = repositoryDesk();
  for (const branch of ['first', 'second']) {
    project.git('switch', '-qc', branch, 'main');
    const { id } = await call('ask_decision', { question: `On ${branch}?`, recommendation: 'Go.' });
    project.commit('Ask');
    await answer(id, 'recommendation');
    if (branch === 'first') project.commit('Answer');
  }
  expect(project.names('parked')).toEqual([expect.stringMatching(/^\.gitkeep/)]);
  project.git('switch', '-q', 'first');
});

test('an answer that a stash has carried to another worktree is not written a second time', async () => {
  const main = repositoryDesk();
  const one = main.worktree('one');
  const { id, pending } = await one.call('collect_decisions', LIST);
  await one.answer(pending[0].decisionId, 'no');
  one.project.git('stash', '-uq');
  main.project.git('stash', 'pop', '-q');
  expect((await one.call('wait_for_decisions', { id })).answers).toMatchObject([{ value: 'no' }]);
  main.project.commit('Answer');
  one.project.git('merge', '-q', 'main');
});

test('a list that clean -x has half removed says which topics are missing', async () => {
  const { call, project, answer } = repositoryDesk();
  const list = { decisions: [...LIST.decisions, { id: 'when', problem: 'When?', suggestions: ['now', 'later'] }] };
  const { id, pending } = await call('collect_decisions', list);
  await answer(pending[0].decisionId, 'yes');
  project.git('clean', '-fdxq');
  expect(await project.call('wait_for_decisions', { id })).toMatchObject({
    answers: [{ value: 'yes' }],
    closed: [{ id: 'when', reason: 'missing' }],
  });
  expect((await call('collect_decisions', { ...list, listId: id })).pending).toMatchObject([{ id: 'when' }]);
});

test.each(['markdown', 'adr'])('a %s export marks an answer whose change is in a stash', async (format) => {
  const { call, project, answer, person } = repositoryDesk();
  const { id } = await call('ask_decision', PERMISSION);
  await answer(id, 'allow');
  project.commit('Allowed');
  const { packet } = await changeAnswer(person, { id, picks: ['refuse'] });
  project.git('stash', '-uq');
  const { stdout } = await project.cli(['export', '--format', format]);
  expect(format === 'adr' ? readFileSync(stdout.trim(), 'utf8') : stdout).toContain(`Replaced by \`${packet.id}`);
});

test.each([true, false])('a task in a stash keeps its agent and its place (blocking: %s)', async (blocking) => {
  const main = repositoryDesk();
  const [one, two] = [main.worktree('one'), main.worktree('two')];
  await main.call('add_task', { id: 't', title: 'Tidy' });
  await two.call('add_task', { id: 'after', title: 'After', dependsOn: ['t'] });
  await one.call('next_task');
  if (blocking) await one.call('ask_decision', PERMISSION);
  main.project.git('stash', '-uq');
  expect((await two.call('next_task')).task).toBeNull();
  await one.call('ask_decision', { ...PERMISSION, blocking });
  main.project.git('stash', 'pop', '-q');
  expect((await two.call('next_task')).task).toBeNull();
  expect((await main.project.cli(['task', 'list', '--json'])).json[0].title).toBe('Tidy');
});

test('an old branch undoes neither a drop nor the need for a sign-off', async () => {
  const main = repositoryDesk();
  for (const description of ['Old', 'New']) {
    for (const id of ['a', 'b'])
      main.project.write(`.paqad/decisions/tasks/${id}.json`, {
        id,
        description,
        auto_ok: true,
        created_at: '2026-01-05',
      });
    main.project.commit(description);
  }
  await dropTask(main.person, 'a');
  await setAutoOk(main.person, 'b', false);
  const old = main.worktree('old');
  old.project.git('reset', '-q', '--hard', 'HEAD~');
  expect((await old.call('next_task')).task).toMatchObject({ id: 'b', autoOk: false });
  await expect(old.call('ask_decision', { ...PERMISSION, task: 'a' })).rejects.toMatchObject({ code: 'task_closed' });
  await setAutoOk(main.person, 'b', true);
  expect((await old.call('complete_task', { id: 'b', summary: 'Done.' })).task.status).toBe('done');
});

test("a new worktree with a removed one's name does not inherit its question", async () => {
  const main = repositoryDesk();
  const path = `${scratchProject().root}/app`;
  await main.worktree('first', path).call('ask_decision', PERMISSION);
  main.project.git('worktree', 'remove', '--force', path);
  const second = main.worktree('second', path);
  expect([await inPanel(second), await inPanel(main)]).toEqual([[], [PERMISSION.question]]);
});

test("a teammate's change and answer count everywhere once one checkout has pulled them", async () => {
  const main = repositoryDesk();
  const { id } = await main.call('ask_decision', PERMISSION);
  await main.answer(id, 'allow');
  const port = { question: 'Which port?', recommendation: 'Take 80.' };
  const parked = await main.call('ask_decision', port);
  main.project.commit('Base');
  const clone = scratchProject();
  main.project.git('clone', '-q', '.', clone.root);
  const teammate = desk({}, clone.initGit());
  await changeAnswer(teammate.person, { id, picks: ['refuse'] });
  await teammate.answer(parked.id, 'recommendation');
  clone.commit('Answers');
  main.worktree('pulls').project.git('pull', '-q', clone.root, 'main');
  expect((await main.call('wait_for_decisions', { id })).answers).toMatchObject([{ granted: false }]);
  const answered = [{ id: parked.id }, { granted: false }];
  expect(await main.call('list_open_decisions')).toMatchObject({ open: [], answered });
  expect((await main.call('ask_decision', port)).id).not.toBe(parked.id);
});

test('a task that was sent back stays in the queue when the branch with its file is left', async () => {
  const main = repositoryDesk();
  const one = main.worktree('one');
  main.project.git('switch', '-qc', 'plan');
  await main.call('add_task', { id: 't', title: 'Tidy' });
  main.project.commit('Plan');
  const { approvalId } = await one.call('complete_task', { id: 't', summary: 'Done.' });
  main.project.git('switch', '-q', 'main');
  await one.answer(approvalId, 'send-back');
  expect((await one.call('next_task')).task).toMatchObject({ title: 'Tidy', comments: [{ kind: 'send-back' }] });
});
