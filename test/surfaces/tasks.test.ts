import { expect, test } from 'vitest';
import { desk, scratchProject } from '../support/desk';
import { atTerminal } from '../support/terminal';

const times = <T>(count: number, make: (index: number) => T) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

test('of blocking questions from racing processes, exactly one lands', async () => {
  const project = scratchProject();
  const results = await times(8, (index) =>
    project.call('ask_decision', { task: 'launch', question: `Question ${index}?`, recommendation: 'Go' }),
  );
  const landed = results.filter(({ id }) => id);
  expect(landed).toHaveLength(1);
  expect(results.flatMap(({ error }) => error?.code ?? [])).toEqual(Array(7).fill('blocking_question_open'));
  expect(project.names('parked')).toEqual([`${landed[0].id}.json`]);
});

test('racing next_task calls get different tasks, and the claims outlive the processes', async () => {
  const { project, call } = desk();
  for (const id of 'abcdef') await call('add_task', { id, title: id });
  const results = await times(8, () => project.call('next_task'));
  expect(
    results
      .map(({ task }) => task?.id ?? '-')
      .sort()
      .join(''),
  ).toBe('--abcdef');
  expect((await project.call('next_task')).task).toBeNull();
});

test('completions racing a blocking question leave a sign-off or the question, never both', async () => {
  const { project, call } = desk();
  await call('add_task', { id: 'a', title: 'Launch' });
  const results = await times(6, (index) =>
    index % 2
      ? project.call('complete_task', { id: 'a', summary: 'Done' })
      : project.call('ask_decision', { task: 'a', question: 'Pay?', recommendation: 'Pay' }),
  );
  const ids = results.flatMap(({ id, approvalId }) => id ?? approvalId ?? []);
  expect(project.names('parked')).toHaveLength(1);
  expect(ids).toEqual(Array(3).fill(project.packets('parked')[0].id));
});

test('task add and task list', async () => {
  const project = scratchProject();
  expect((await project.cli(['task', 'list'])).stdout).toBe('No tasks.\n');
  const added = await project.cli([
    'task',
    'add',
    'Fix',
    'the \u001b[2Jlogin',
    '--id',
    'login',
    '--description',
    'See the log',
  ]);
  expect(added.json.task).toMatchObject({ id: 'login', status: 'todo', autoOk: false, description: 'See the log' });
  project.write('.paqad/decisions/tasks/bad.json', '[]');
  const listed = await project.cli(['task', 'list']);
  expect(listed.stdout).toMatch(/^todo +login {2}Fix the \ufffd\[2Jlogin\n$/);
  expect(listed.stderr).toContain('tasks/bad.json is not a JSON object');
  expect((await project.cli(['task', 'list', '--json'])).json).toEqual([added.json.task]);
});

test.each([{ depends_on: 'store, 12' }, { depends_on: ['STORE', 12] }, { dependsOn: ['store', '12'] }])(
  'a task file written by hand with %j waits for both tasks',
  async (fields) => {
    const project = scratchProject();
    for (const [id, task] of Object.entries({ store: { title: 'Store' }, 12: { title: 'Twelve' }, go: fields }))
      project.write(`.paqad/decisions/tasks/${id}.json`, task);
    expect((await project.cli(['task', 'list'])).stdout).toContain('[waits for "Store", "Twelve"]');
  },
);

test('task add refuses --auto-ok with no terminal, a blank title and an id that is a path', async () => {
  const project = scratchProject();
  for (const [args, cause] of [
    [['Tidy', '--auto-ok'], 'Only the user can mark a task auto-OK'],
    [[' '], 'title is missing'],
    [['Tidy', '--id', '../x'], 'cannot be a task id'],
  ] as const)
    expect(await project.cli(['task', 'add', ...args]).then(({ code, stderr }) => [code, stderr])).toEqual([
      1,
      expect.stringContaining(cause),
    ]);
  expect(project.names('')).toEqual([]);
});

test('the refusal of a task id names each way that one can start', async () => {
  const project = scratchProject();
  const add = (id: string) => project.cli(['task', 'add', 'Tidy', '--id', id]);
  expect((await add('_12')).stderr).toContain('starting with a letter, a digit or "#"');
  for (const id of ['a12', '12', '#12']) expect((await add(id)).json.task.id).toBe(id);
});

test('task add --auto-ok at a terminal marks a new task, or one that is there', async () => {
  const { project, call } = desk();
  await call('add_task', { id: 'old', title: 'Old' });
  await atTerminal(project, ['task', 'add', 'Old', '--id', 'old', '--auto-ok']);
  await atTerminal(project, ['task', 'add', 'New', '--id', 'new', '--auto-ok']);
  for (const id of ['old', 'new'])
    expect((await call('complete_task', { id, summary: 'Done' })).task.status).toBe('done');
});
