import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { desk, scratchProject } from '../support/desk';
import { CLI, start } from '../support/project';
import { CHECKOUT, openPacket, resolvedPacket } from '../support/samples';
import { atTerminal } from '../support/terminal';

const OPTIONS = ['--option', 'pg=Postgres', '--option', 'redis=Redis, maxmemory=2gb'];
const CREATE = ['create', '--category', 'storage', '--title', 'Where?', '--context', 'Carts.', ...OPTIONS];

function withOpen(fields: object = {}) {
  const project = scratchProject();
  project.writePacket('pending', openPacket({ id: 'D-1', ...fields }));
  return project;
}

describe('create', () => {
  test('writes a packet, and prints its id and path', async () => {
    const project = scratchProject();
    const { code, json, stderr } = await project.cli([...CREATE, '--recommendation', 'pg', '--file', 'src/cart.ts']);
    expect([code, stderr]).toEqual([0, '']);
    expect(json).toEqual({
      id: expect.stringMatching(/^D-[0-9A-Z]{26}$/),
      path: project.path(`pending/${json.id}.json`),
    });
    expect(project.packets('pending')).toMatchObject([
      { category: 'storage', title: 'Where?', context: 'Carts.', recommendation: 'pg', files: ['src/cart.ts'] },
    ]);
    expect(project.packets('pending')[0].options[1]).toEqual({ option_key: 'redis', label: 'Redis, maxmemory=2gb' });
  });

  test.each([
    [['create', ...OPTIONS], '--title'],
    [['create', '--title', 'T', '--option', 'a=A'], 'at least 2'],
    [[...CREATE, '--option', 'plain'], 'KEY=LABEL'],
    [[...CREATE, '--option', 'pg=Again'], '"pg" twice'],
    [[...CREATE, '--recommendation', 'kafka'], 'not one of the options'],
    [[...CREATE, '--id', 'D-4'], '--id'],
  ])('refuses %j on stderr, and writes nothing', async (args, cause) => {
    const project = scratchProject();
    expect(await project.cli(args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
    expect(existsSync(join(project.root, '.paqad'))).toBe(false);
  });

  test('finds the project from a folder inside it, and refuses a root that is no folder', async () => {
    const project = scratchProject().initGit();
    const cwd = join(project.root, 'src/deep');
    mkdirSync(cwd, { recursive: true });
    await start(process.execPath, [CLI, ...CREATE], '', { cwd });
    expect(project.names('pending')).toHaveLength(1);
    const refused = await start(process.execPath, [CLI, ...CREATE, '--project-root', 'nowhere'], '', { cwd });
    expect(refused).toMatchObject({ code: 1, stderr: '--project-root: nowhere is not a folder.\n' });
  });
});

describe('resolve', () => {
  test("with no terminal records an agent's answer, once", async () => {
    const project = withOpen();
    const { json } = await project.cli(['resolve', 'D-1', 'rabbit', 'We', 'run', 'it.']);
    expect(json).toEqual({ path: project.path('resolved/D-1.json'), chosen: 'rabbit' });
    expect(await project.cli(['resolve', 'D-1', 'sqs'])).toMatchObject({
      code: 1,
      stderr: 'D-1 was already answered: "RabbitMQ". That answer stands.\n',
    });
    const called = await project.cli(['call', 'resolve_decision'], JSON.stringify({ id: 'D-1', chosen: 'sqs' }));
    expect(called.json.error.message).toContain('Call wait_for_decisions');
    expect(project.packets('resolved')).toMatchObject([
      { chosen: 'rabbit', rationale: 'We run it.', resolved_by: { via: 'agent' } },
    ]);
  });

  test('--other records a typed answer', async () => {
    const project = withOpen();
    expect((await project.cli(['resolve', 'D-1', 'other', 'Cheaper.', '--other', 'Kafka'])).json.chosen).toBe('other');
    expect(project.packets('resolved')).toMatchObject([
      { options: [{}, {}, { label: 'Kafka' }], rationale: 'Cheaper.' },
    ]);
  });

  test('--other keeps a rationale that stands in the place of the key', async () => {
    const project = withOpen();
    await project.cli(['resolve', 'D-1', '--other', 'Kafka', 'It is cheaper.']);
    expect(project.packets('resolved')).toMatchObject([{ rationale: 'It is cheaper.' }]);
  });

  test.each(['permission', 'approval'])("of a %s takes a terminal, and records a person's answer", async (kind) => {
    const project = withOpen({ kind }).initGit();
    expect(await project.cli(['resolve', 'D-1', 'sqs'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Only the user'),
    });
    expect(project.names('resolved')).toEqual([]);
    expect((await atTerminal(project, ['resolve', 'D-1', 'sqs'])).code).toBe(0);
    expect(project.packets('resolved')[0].resolved_by).toEqual({ via: 'cli', name: 'Test User' });
  });

  test('works where git is not installed', async () => {
    const project = withOpen();
    expect((await project.cli(['resolve', 'D-1', 'sqs'], '', { env: { PATH: '' } })).code).toBe(0);
    expect(project.packets('resolved')[0].resolved_by).toEqual({ via: 'agent' });
  });
});

describe('list, show and check', () => {
  test('create nothing in an unused project', async () => {
    const project = scratchProject();
    expect((await project.cli(['list', '--json'])).json).toEqual([]);
    expect(await project.cli(['check', '--no-pending'])).toMatchObject({ code: 0, stdout: 'No problems found.\n' });
    expect(await project.cli(['show', 'D-1'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no decision D-1'),
    });
    expect(existsSync(join(project.root, '.paqad'))).toBe(false);
  });

  test('list puts open ones first, and names an unreadable file on stderr', async () => {
    const project = withOpen();
    project.writePacket('resolved', resolvedPacket({ id: 'D-0' }));
    project.write('.paqad/decisions/pending/D-9.json', '{');
    const { code, json, stderr } = await project.cli(['list', '--json']);
    const shared = { category: 'general', title: 'Which queue do we use?', created_at: '2026-01-05T09:00:00.000Z' };
    expect(json).toMatchObject([
      { ...shared, id: 'D-1', status: 'pending', folder: 'pending' },
      {
        ...shared,
        id: 'D-0',
        status: 'resolved',
        chosen: 'sqs',
        answer: 'SQS',
        resolved_at: '2026-01-05T09:30:00.000Z',
      },
    ]);
    expect([code, stderr]).toEqual([0, expect.stringContaining('.paqad/decisions/pending/D-9.json is not valid JSON')]);
    expect((await project.cli(['list'])).stdout).toMatch(/^pending +D-1 +\[general\] +Which queue.*\nresolved D-0/);
  });

  test('show gives the answer, what replaced it and any fault', async () => {
    const project = scratchProject();
    project.writePacket(
      'resolved',
      resolvedPacket({ id: 'D-1', rationale: 'Managed.', created_at: '01/02/2026', extra: 1 }),
    );
    project.writePacket('resolved', resolvedPacket({ id: 'D-2', supersedes: 'D-1', chosen: 'rabbit' }));
    const { stdout, stderr } = await project.cli(['show', 'd-1']);
    expect(stdout).toMatch(
      /\(\*\) sqs: SQS \[recommended\]\n {2}\( \) rabbit.*Rationale: +Managed\..*Replaced by: D-2/s,
    );
    expect(stderr).toContain('unclear date');
    expect((await project.cli(['show', 'D-1', '--json'])).json).toMatchObject({
      answer: 'SQS',
      extra: 1,
      superseded_by: 'D-2',
    });
  });

  test('check names each broken packet, task and index', async () => {
    const project = withOpen();
    const files = ['index.json', 'parked/notes.json', 'resolved/D-2.json', 'tasks/t.json', 'withdrawn/D-3.json'];
    for (const file of [...files, 'expired/D-4.json', 'pending/.gitkeep', 'audit.jsonl'])
      project.write(`.paqad/decisions/${file}`, '[]');
    const { code, stderr } = await project.cli(['check']);
    expect([code, stderr.match(/(?<=^\.paqad\/decisions\/)\S+/gm)]).toEqual([1, files]);
  });

  test('check --no-pending fails for a pending or parked question, and not for a leftover copy', async () => {
    const project = withOpen();
    project.writePacket('parked', openPacket({ id: 'D-2' }));
    expect((await project.cli(['check'])).code).toBe(0);
    const open = await project.cli(['check', '--no-pending']);
    expect([open.code, open.stderr]).toEqual([
      1,
      expect.stringMatching(/pending\/D-1.json is still open.*\n.*parked\/D-2/),
    ]);
    for (const id of ['D-1', 'D-2']) project.writePacket('resolved', resolvedPacket({ id }));
    expect((await project.cli(['check', '--no-pending'])).code).toBe(0);
  });
});

describe('call', () => {
  test('waits until the user has answered', async () => {
    const { project, answer } = desk();
    const waiting = project.call('collect_decisions', { decisions: [CHECKOUT.decisions[0]] }, ['--asked-by', 'Script']);
    await expect.poll(() => project.names('.local/waiters')).not.toEqual([]);
    const [packet] = project.packets('pending');
    await answer(packet.id, 'all');
    expect([packet.asked_by, await waiting]).toMatchObject([
      'Script',
      { status: 'complete', answers: [{ value: 'all' }] },
    ]);
  });

  test('leaves the questions open when its wait runs out or it is killed', async () => {
    const project = scratchProject();
    const { id, status } = await project.call('collect_decisions', CHECKOUT, ['--wait', '0.1']);
    const waiting = project.cli(['call', 'wait_for_decisions'], JSON.stringify({ id }));
    await expect.poll(() => project.names('.local/waiters')).toHaveLength(2);
    waiting.child.kill('SIGINT');
    await waiting;
    expect([status, project.names('pending').length]).toEqual(['waiting', 4]);
  });

  test.each([
    [['nothing'], '{}', 'not_found', 'collect_decisions'],
    [['next_task', '--wait', 'soon'], '{}', 'invalid_input', '--wait'],
    [['create_decision'], '{\n"title": oops}', 'invalid_input', 'line 2'],
    [['create_decision'], '[]', 'invalid_input', 'a JSON object'],
    [['create_decision'], '', 'invalid_input', 'title is missing'],
    [['resolve_decision'], '{"id": "D-1", "chosen": "a", "chosen": "b"}', 'invalid_input', '"chosen" twice'],
  ])('%j with %j fails with a code on stdout and the reason on stderr', async (args, input, code, cause) => {
    const exit = await scratchProject().cli(['call', ...args], input);
    const reason = expect.stringContaining(cause);
    expect([exit.code, exit.json, exit.stderr]).toEqual([1, { error: { code, message: reason } }, reason]);
  });

  test('at a terminal asks for input only where it needs some', async () => {
    const project = withOpen();
    expect((await atTerminal(project, ['call', 'list_open_decisions'])).json.open).toMatchObject([{ id: 'D-1' }]);
    const typed = await atTerminal(project, ['call', 'resolve_decision'], '{"id": "D-1", "chosen": "sqs"}\n\u0004');
    expect(typed.stdout).toContain('Type the input as JSON');
    expect(project.packets('resolved')).toMatchObject([{ resolved_by: { via: 'cli' } }]);
  });
});
