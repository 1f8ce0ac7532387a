import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repositoryDesk, scratchProject } from '../support/desk';
import { needs } from '../support/needs';
import { CLI, Project, start } from '../support/project';
import { atTerminal } from '../support/terminal';

async function ask(project: Project, askedBy: string, question: string, more: object = {}) {
  const input = JSON.stringify({ question, recommendation: 'Go', ...more });
  return (await project.cli(['call', 'ask_decision', '--asked-by', askedBy], input)).json.id as string;
}

test('list has the open questions of all checkouts and submodules, each once, and only its own decisions', async () => {
  const { project: main } = repositoryDesk();
  const library = scratchProject().initGit();
  library.commit('Start');
  main.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'lib');
  const committed = await ask(main, 'Ann', 'Shared?');
  main.commit('Share a question');
  const carts = main.worktree('carts');
  const inCarts = await ask(carts, 'Codex', 'Which store?');
  const inLibrary = await ask(new Project(`${main.root}/lib`), 'Gemini', 'Which licence?');
  const closed = await ask(carts, 'Codex', 'Closed?');
  await carts.cli(['resolve', closed, 'recommendation']);
  carts.write('.paqad/decisions/parked/D-9.json', '{');

  const { stdout, stderr } = await main.cli(['list']);
  expect(stdout.replace(/\[.*\] {2}/g, '').split('\n')).toEqual([
    `pending  ${committed}  Shared?`,
    `pending  ${inCarts}  Which store?  (Codex · carts · ${carts.root})`,
    `pending  ${inLibrary}  Which licence?  (Gemini · main · ${join(main.root, 'lib')})`,
    '',
  ]);
  expect(stderr).toContain(`${carts.root}/.paqad/decisions/parked/D-9.json is not valid JSON`);
  expect((await atTerminal(main, ['list'])).stdout).toContain('Shared?  (Ann · main)');
  const rows = (await carts.cli(['list', '--json'])).json;
  expect(rows.map((row: any) => [row.id, row.asked_by, row.branch, row.checkout])).toEqual([
    [committed, 'Ann', 'main', main.root],
    [inCarts, 'Codex', 'carts', undefined],
    [inLibrary, 'Gemini', 'main', join(main.root, 'lib')],
    [closed, 'Codex', 'carts', undefined],
  ]);
  expect((await main.cli(['check'])).code).toBe(0);
  expect((await carts.cli(['show', inLibrary])).stdout).toContain('Which licence?');
});

test('an id works from another checkout, also once git has removed its file', async () => {
  const { project: main, worktree } = repositoryDesk();
  const { project: carts, call } = worktree('carts');
  await call('add_task', { id: 'store', title: 'Store the carts' });
  const first = await ask(carts, 'Codex', 'Which store?', { task: 'store' });
  const second = await ask(carts, 'Codex', 'For how long?');
  carts.git('clean', '-fdq');
  expect(carts.names('parked')).toEqual([]);

  for (const from of [main, carts]) expect((await from.cli(['list', '--json'])).json).toHaveLength(2);
  expect((await main.cli(['show', first])).stdout).toContain(
    `Branch:      carts\nCheckout:    ${carts.root}\nTask:        Store the carts (store)`,
  );
  expect((await main.cli(['resolve', first, 'recommendation'])).json.path).toBe(carts.path(`resolved/${first}.json`));
  await main.call('withdraw_decision', { id: second });
  expect([carts.names('resolved'), carts.names('withdrawn')]).toEqual([[`${first}.json`], [`${second}.json`]]);
  expect((await main.cli(['show', first, '--json'])).json).toMatchObject({ status: 'resolved', checkout: carts.root });
  expect((await main.cli(['list', '--json'])).json).toEqual([]);

  const options = ['--option', 'a=A', '--option', 'b=B'];
  expect((await main.cli(['create', '--title', 'Again?', ...options, '--supersedes', first])).stderr).toBe('');
});

test('resolve shows the rewording of a question in another checkout before it records', async () => {
  const { project: main, worktree } = repositoryDesk();
  const { project: carts } = worktree('carts');
  const send = async (problem: string, listId?: string) => {
    const input = JSON.stringify({ listId, decisions: [{ id: 'a', problem, suggestions: ['yes', 'no'] }] });
    return (await carts.cli(['call', 'collect_decisions', '--wait', '0'], input)).json;
  };
  const { id, pending } = await send('Drop the staging table?');
  await send('Drop the live table?', id);
  const { stdout } = await atTerminal(main, ['resolve', pending[0].decisionId, 'yes'], 'n\n');
  expect(stdout).toMatch(/Drop the live table\?[^]*Nothing was recorded/);
  expect(carts.names('resolved')).toEqual([]);
});

test('task list says who has a task, that it is answered, and what it waits for', async () => {
  const { project: main, worktree } = repositoryDesk();
  const { project: carts } = worktree('carts');
  await main.cli(['task', 'add', 'Store carts', '--id', 'store']);
  await main.cli(['task', 'add', 'Send mail', '--id', 'mail']);
  await carts.cli(['task', 'add', 'Launch', '--id', 'go', '--depends-on', 'store', '--depends-on', 'MAIL']);
  expect(await main.cli(['task', 'add', 'X', '--depends-on', 'nope'])).toMatchObject({ code: 1, stdout: '' });
  await carts.cli(['call', 'next_task', '--asked-by', 'Codex'], '{}');
  await main.cli(['resolve', await ask(carts, 'Gemini', 'Pay?', { task: 'mail' }), 'recommendation']);

  expect((await main.cli(['task', 'list'])).stdout.split('\n')).toEqual([
    'in_progress       store  Store carts  [claimed by Codex on carts]',
    'in_progress       mail   Send mail  [answered]  [asked by Gemini on carts]',
    'todo              go     Launch  [waits for "Store carts", "Send mail"]',
    '',
  ]);
  expect((await main.cli(['task', 'list', '--json'])).json).toMatchObject([
    { claim: { by: 'Codex', branch: 'carts', checkout: carts.root } },
    { answered: true },
    { waitsFor: ['store', 'mail'] },
  ]);
});

test('task rename and task drop reach a task in another checkout, and only a person drops', async () => {
  const { project: main, worktree } = repositoryDesk();
  const { project: carts, call } = worktree('carts');
  await call('add_task', { id: 'store', title: 'Store' });
  await call('add_task', { id: 'go', title: 'Launch', dependsOn: ['store'] });
  const question = await ask(carts, 'Codex', 'Which store?', { task: 'store' });

  expect((await main.cli(['task', 'rename', 'store', 'Store', 'carts'])).json.task.title).toBe('Store carts');
  expect(carts.packets('tasks').map(({ title }) => title)).toContain('Store carts');
  for (const [args, cause] of [
    [['rename', 'store', ' '], 'needs a title'],
    [['rename', 'nope', 'X'], 'task list'],
    [['drop', 'store'], 'Only the user can drop a task'],
  ] as const)
    expect(await main.cli(['task', ...args])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });

  const declined = await atTerminal(main, ['task', 'drop', 'store'], 'n\n');
  expect(declined.stdout).toMatch(/"Which store\?"[^]*"Launch"[^]*Drop "Store carts"\?[^]*Nothing was dropped/);
  expect((await call('next_task')).task).toBeNull();
  expect((await atTerminal(main, ['task', 'drop', 'store'], 'y\n')).stdout).toContain('Dropped "Store carts".');
  expect([carts.names('tasks'), carts.names('withdrawn')]).toEqual([['go.json'], [`${question}.json`]]);
  expect((await call('next_task')).task.id).toBe('go');
});

test('a shell that is left in a removed worktree is told so, and can name the project', async () => {
  needs('sh');
  const at = repositoryDesk();
  await at.call('create_decision', { title: 'Ship it?', options: ['Yes', 'No'] });
  const afterRemoval = (branch: string, ...args: string[]) =>
    start('sh', ['-c', 'git worktree remove --force . && exec "$@"', 'sh', process.execPath, CLI, ...args], '', {
      cwd: at.worktree(branch).project.root,
    });
  expect(await afterRemoval('one', 'list')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The working folder has been removed'),
  });
  expect((await afterRemoval('call', 'call', 'next_task')).json.error.message).toContain('has been removed');
  expect((await afterRemoval('two', 'list', '--project-root', at.project.root)).stdout).toContain('Ship it?');
});
