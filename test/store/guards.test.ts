import { chmodSync, cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { setAside } from '../../src/operations/actions/answers';
import { pauseList } from '../../src/operations/actions/lists';
import { allProblems } from '../../src/store/problems';
import { digestOf } from '../../src/util/digest';
import { MIB } from '../../src/util/sizes';
import { desk, scratchProject } from '../support/desk';
import { filesIn } from '../support/faults';
import { needs } from '../support/needs';
import { CLI, start } from '../support/project';
import { CHECKOUT, openPacket, resolvedPacket, richPacket } from '../support/samples';

const CREATE = { title: 'Which?', options: ['a', 'b'] };

describe('an id or a path that leads elsewhere', () => {
  test.each(['../../../D-1', 'D-1/../../../../D-1', '..\\..\\D-1', '/tmp/D-1', 'C:\\D-1', 'D-1\0', 'D-1:stream', '..'])(
    '%j is refused by every operation and action',
    async (id) => {
      const { call, project, person } = desk();
      project.write('D-1.json', openPacket({ id: 'D-1' }));
      project.writePacket('pending', openPacket());
      const before = filesIn(project.root);
      for (const [name, input] of [
        ['resolve_decision', { id, chosen: 'sqs' }],
        ['withdraw_decision', { id }],
        ['wait_for_decisions', { id }],
        ['collect_decisions', { ...CHECKOUT, listId: id }],
        ['create_decision', { ...CREATE, supersedes: id }],
        ['add_task', { id, title: 'T' }],
        ['ask_decision', { question: 'Q?', recommendation: 'R.', task: id }],
      ] as const)
        await expect(call(name, input), name).rejects.toMatchObject({ code: 'invalid_input' });
      await expect(setAside(person, id)).rejects.toMatchObject({ code: 'not_found' });
      await expect(pauseList(person, id)).rejects.toMatchObject({ code: 'not_found' });
      expect(filesIn(project.root)).toEqual(before);
    },
  );
});

describe('a symbolic link in a cloned repository', () => {
  function linked(link: string, target = '') {
    needs('symbolic links');
    const [at, outside] = [desk(), scratchProject()];
    outside.write('D-1.json', resolvedPacket({ id: 'D-1', title: 'Outside' }));
    mkdirSync(dirname(join(at.project.root, link)), { recursive: true });
    symlinkSync(join(outside.root, target), join(at.project.root, link));
    return { ...at, outside, before: filesIn(outside.root) };
  }

  const FOLDERS = ['pending', 'parked', 'resolved', 'withdrawn', 'tasks', '.local'];
  const LOCAL = ['writes', 'lists', 'finished', 'claims', 'index', 'waiters'].map((name) => `.local/${name}`);

  test.each(['.paqad', '.paqad/decisions', ...[...FOLDERS, ...LOCAL].map((name) => `.paqad/decisions/${name}`)])(
    'at %s is neither read nor written through',
    async (link) => {
      const { call, project, outside, before, store } = linked(link);
      const attempt = (name: string, input: object = {}) =>
        call(name, input).catch(
          (error) => (expect(['storage', 'not_found', 'invalid_input']).toContain(error.code), {}),
        );
      const { id } = await attempt('collect_decisions', {
        ...CHECKOUT,
        initialAnswers: [{ id: 'scope', value: 'all' }],
      });
      await attempt('withdraw_decision', { id });
      await attempt('add_task', { id: 't', title: 'T' });
      await attempt('next_task');
      await attempt('complete_task', { id: 't', summary: 'Done.' });
      await attempt('list_open_decisions');
      expect((await project.cli(['list'])).stdout).not.toContain('Outside');
      expect(filesIn(outside.root)).toEqual(before);
      expect(await store.read(allProblems)).toMatchObject([{ cause: expect.stringContaining('symbolic link') }]);
    },
  );

  test('in place of a packet is named and not read', async () => {
    const { project } = linked('.paqad/decisions/resolved/D-1.json', 'D-1.json');
    expect(await project.cli(['show', 'D-1'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('symbolic link'),
    });
  });

  test.each(['index.json', '.local/.gitignore', '.local/index/closed.json', '.local/writes/ticket'])(
    'at %s leaves its target alone',
    async (file) => {
      const { project, answer, call, outside, before } = linked(`.paqad/decisions/${file}`, 'D-1.json');
      const packet = richPacket();
      project.writePacket('pending', packet);
      await answer(packet.decision_id, 'new');
      expect((await call('list_open_decisions')).answered).toHaveLength(1);
      expect(filesIn(outside.root)).toEqual(before);
    },
  );
});

test.each([
  ['writes outside the store', { file: '../../planted.json', replaces: [] }],
  ['removes a file outside the store', { file: 'tasks/planted.json', replaces: ['../../package.json'] }],
  ['writes over a folder', { file: 'tasks/folder.json', replaces: [] }],
])('a plan in a cloned repository that %s is discarded', async (_name, step) => {
  const { project, call } = desk();
  project.write('package.json', '{}');
  project.write('.paqad/decisions/tasks/folder.json/file', '');
  project.write('.paqad/decisions/.local/writes/abandoned.x/0', '{}');
  project.write('.paqad/decisions/.local/writes/abandoned.x/plan', [{ ...step, digest: digestOf('{}') }]);
  await call('create_decision', CREATE);
  expect(Object.keys(filesIn(project.root)).filter((file) => /planted|package|writes/.test(file))).toEqual([
    'package.json',
  ]);
});

test.each([
  '../planted.json',
  'tasks/../../planted.json',
  'tasks/..\\planted.json',
  'tasks/t.json:stream.json',
  'tasks/deeper/planted.json',
  'tasks/planted.sh',
  'notes/planted.json',
  'planted.json',
  '.local/.gitignore',
])('%j can be neither staged nor named by a cloned plan', async (file) => {
  const { project, store } = desk();
  const steps = [
    { file, replaces: [] },
    { file: 'tasks/planted.json', replaces: [file] },
  ];
  for (const [index, step] of steps.entries()) {
    await expect(store.write((transaction) => transaction.put(step.file, {}, step))).rejects.toMatchObject({
      code: 'storage',
    });
    project.write(`.paqad/decisions/.local/writes/abandoned.${index}/0`, '{}');
    project.write(`.paqad/decisions/.local/writes/abandoned.${index}/plan`, [{ ...step, digest: digestOf('{}') }]);
    await store.write(() => undefined);
    expect(filesIn(project.root)).toEqual({ '.paqad/decisions/.local/.gitignore': '*\n' });
  }
});

test('a store that may not repair reads a cloned plan and index without touching them', async () => {
  let trusted = false;
  const { project, call } = desk({ mayRepair: () => trusted });
  const step = { file: 'tasks/t.json', replaces: [], digest: digestOf('{}') };
  project.write('.paqad/decisions/.local/writes/abandoned.x/0', '{}');
  project.write('.paqad/decisions/.local/writes/abandoned.x/plan', [step]);
  const before = filesIn(project.root);
  await call('list_open_decisions');
  expect(filesIn(project.root)).toEqual(before);
  trusted = true;
  await call('list_open_decisions');
  expect(project.names('tasks')).toEqual(['t.json']);
});

test('terminal escapes in any field stay inert in all that the command line prints', async () => {
  const { project } = desk();
  const text = (name: string) => `${name}\u001b]0;title\u0007\u001b[2J\u009b31m\r\u202e`;
  const option = (key: string) => ({
    option_key: key,
    label: text('label'),
    trade_off: text('t'),
    evidence: { [text('e')]: text('v') },
  });
  const fields = ['category', 'title', 'context', 'rationale', 'asked_by', 'files', 'discussion', 'recommendation'];
  project.writePacket('resolved', {
    ...resolvedPacket({ id: 'D-1', options: [option('sqs'), option(text('key'))] }),
    ...Object.fromEntries(fields.map((field) => [field, text(field)])),
  });
  project.write(`.paqad/decisions/pending/\u202e.json`, '{');
  project.write('.paqad/decisions/tasks/t.json', { title: text('task') });
  const commands = [
    ['list'],
    ['list', '--json'],
    ['show', 'D-1'],
    ['show', 'D-1', '--json'],
    ['check'],
    ['task', 'list'],
  ];
  for (const args of [
    ...commands,
    ['resolve', 'D-1', 'x'],
    ['show', text('id')],
    [text('command')],
    ['call', text('name')],
  ]) {
    const { stdout, stderr } = await project.cli(args);
    expect(stdout + stderr, args.join(' ')).toMatch(/^[\n -~\ufffd…]+$/);
  }
  expect((await project.cli(['show', 'D-1', '--json'])).json.title).toBe(text('title'));
});

describe('under a 256 MB heap', () => {
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=256' };
  const topics = (count: number, suggestions: unknown[] = ['a', 'b']) =>
    JSON.stringify({ decisions: Array.from({ length: count }, (_, id) => ({ id, problem: 'Which?', suggestions })) });
  const numbers = (count: number) => Array.from({ length: count }, (_, index) => index);

  test.each([
    ['a request of 64 MiB', () => Buffer.alloc(64 * MIB, ' '), '4 MiB'],
    ['a million levels', () => '['.repeat(MIB), '32 levels'],
    ['deep nesting inside a string', () => JSON.stringify({ decisions: '['.repeat(MIB) }), '32 levels'],
    ['201 topics', () => topics(201), '200'],
    ['a million topics', () => `{"decisions": [${'{},'.repeat(1.3 * MIB)}]} // comment`, '200'],
    ['51 options', () => topics(1, numbers(51)), '50'],
    ['a packet of 2 MiB', () => topics(1, ['a', 'b'.repeat(MIB)]), '1 MiB'],
  ])('%s is refused with its limit', async (_name, input, limit) => {
    const project = scratchProject();
    const { code, json } = await project.cli(['call', 'collect_decisions', '--wait', '0'], input(), { env });
    expect([code, json.error]).toEqual([1, { code: 'too_large', message: expect.stringContaining(limit) }]);
    expect(filesIn(project.root)).toEqual({});
  });

  test('4 MiB of syntax errors is refused, and a list at the limits is taken', async () => {
    const project = scratchProject();
    const call = (input: string) => project.cli(['call', 'collect_decisions', '--wait', '0'], input, { env });
    expect((await call(`[${'x '.repeat(2 * MIB - 1)}`)).json.error.code).toBe('invalid_input');
    expect((await call(topics(200, numbers(50)))).json.pending).toHaveLength(200);
  });

  test('files past the limits are named', async () => {
    const project = scratchProject();
    project.writePacket('pending', openPacket({ id: 'D-1', context: 'x'.repeat(MIB) }));
    project.write('.paqad/decisions/pending/D-2.json', '{"a":'.repeat(100_000));
    project.writePacket('pending', openPacket({ id: 'D-3', options: numbers(51) }));
    expect((await project.cli(['check'], '', { env })).stderr).toMatch(
      /D-1.*1 MiB.*\n.*D-2.*32 levels.*\n.*D-3.*50 options/,
    );
  });
});

test('the largest packet that can be opened can also be closed', async () => {
  const { call } = desk();
  let created;
  for (let size = MIB; !created; size -= 128)
    created = await call('create_decision', { ...CREATE, context: 'x'.repeat(size) }).catch((error) => {
      expect(error.code).toBe('too_large');
    });
  expect(await call('resolve_decision', { id: created.id, chosen: 'a', rationale: 'y'.repeat(200) })).toMatchObject({
    chosen: 'a',
  });
});

test.each(['resolved', 'pending', '.local/writes', ''])(
  'with "%s" read-only, an answer gives storage and changes nothing, and reading goes on',
  async (folder) => {
    needs('POSIX permissions');
    const project = scratchProject();
    project.writePacket('pending', openPacket({ id: 'D-1' }));
    project.write('.paqad/decisions/.local/.gitignore', '*\n');
    const folders = ['', 'pending', '.local', '.local/writes', ...(folder ? ['resolved'] : [])];
    for (const name of folders) mkdirSync(project.path(name), { recursive: true });
    for (const name of folders) chmodSync(project.path(name), name === folder ? 0o555 : 0o777);
    const before = filesIn(project.root);

    // Permissions do not bind root, so the command drops to another user, who must be able to reach its files.
    const copy = scratchProject();
    cpSync(dirname(CLI), copy.root, { recursive: true });
    for (const { root } of [project, copy]) chmodSync(root, 0o755);
    copy.write('drop.js', 'if (process.getuid() === 0) process.setuid(65534);');
    const cli = (args: string[], input?: string) =>
      start(process.execPath, ['-r', join(copy.root, 'drop.js'), join(copy.root, 'cli.js'), ...args], input, {
        cwd: project.root,
      });

    const refused = await cli(['call', 'resolve_decision'], '{"id": "D-1", "chosen": "sqs"}');
    const listed = await cli(['list', '--json']);
    chmodSync(project.path(folder), 0o777);
    expect(refused.json.error).toEqual({ code: 'storage', message: expect.stringContaining('permission is denied') });
    expect(listed.json).toMatchObject([{ id: 'D-1', status: 'pending' }]);
    expect(filesIn(project.root)).toEqual(before);
  },
);
