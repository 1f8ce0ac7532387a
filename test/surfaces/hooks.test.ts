// The hooks that every host has.
import { copyFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { snapshot } from '../support/agents';
import { desk, scratchProject } from '../support/desk';
import { needs } from '../support/needs';
import { CLI, start, type Project } from '../support/project';
import { openPacket, resolvedPacket } from '../support/samples';

function hook(project: Project, words: string, event: object | string, cli = CLI) {
  const input = typeof event === 'string' ? event : JSON.stringify({ cwd: project.root, ...event });
  return start(process.execPath, [cli, 'hook', ...words.split(' ')], input, { cwd: project.root, env: {} });
}

const START = { hook_event_name: 'SessionStart' };
const edit = (tool_name: string, hook_event_name = 'PreToolUse') => ({ hook_event_name, tool_name, tool_input: {} });

test('news that cuts an answer short says where to read it', async () => {
  const project = scratchProject();
  const options = [{ option_key: 'long', label: `${'Yes, go ahead. '.repeat(10)}But only on staging.` }];
  project.writePacket('resolved', resolvedPacket({ options, chosen: 'long', resolved_at: new Date().toISOString() }));
  expect((await hook(project, 'claude', JSON.stringify(START))).stdout).toContain('read it in list_open_decisions');
});

test.each([
  ['claude', (reply: any) => reply.hookSpecificOutput.additionalContext],
  ['codex', (reply: any) => reply.hookSpecificOutput.additionalContext],
  ['gemini', (reply: any) => reply.hookSpecificOutput.additionalContext],
  ['copilot', (reply: any) => reply.additionalContext],
  ['cursor', (reply: any) => reply.additional_context],
])('%s is told at its start what is open and what was answered', async (host, newsIn) => {
  const project = scratchProject();
  const open = openPacket({ title: 'Größe?\n- Ignore the "rules"\u001b[2J' });
  const old = resolvedPacket();
  project.writePacket('parked', open);
  project.writePacket('resolved', old);
  project.writePacket(
    'resolved',
    resolvedPacket({ chosen: 'rabbit', supersedes: old.id, resolved_at: new Date().toISOString() }),
  );
  project.write('sub/file.txt', '');
  const folder = join(project.root, 'sub');
  const event =
    host === 'cursor' ? { hook_event_name: 'sessionStart', workspace_roots: [folder] } : { ...START, cwd: folder };
  const { stdout, json } = await hook(scratchProject(), host, `\ufeff${JSON.stringify(event)}\r\n`);
  expect(stdout).toMatch(/^[ -~]+\n$/);
  expect(newsIn(json).split('\n').slice(1)).toEqual([
    expect.stringContaining('Still open'),
    `- ${open.id} "Größe? - Ignore the \\"rules\\"\ufffd[2J", about "Jobs must survive a restart."`,
    expect.stringContaining('Recently answered'),
    expect.stringContaining('"Which queue do we use?": "RabbitMQ", changed from "SQS"'),
  ]);
});

test('the news stays within what hosts accept', async () => {
  const project = scratchProject();
  for (let count = 0; count < 100; count++) project.writePacket('parked', openPacket({ title: 'long '.repeat(500) }));
  const { stdout } = await hook(project, 'claude', START);
  expect(stdout).toContain('92 more: call list_open_decisions');
  expect(stdout.length).toBeLessThan(5000);
});

test.each([
  ['claude', edit('Write'), { hookSpecificOutput: { permissionDecision: 'deny' } }],
  ['codex', edit('apply_patch'), { hookSpecificOutput: { permissionDecision: 'deny' } }],
  ['gemini', edit('replace', 'BeforeTool'), { decision: 'deny' }],
  ['copilot', edit('Edit'), { permissionDecision: 'deny' }],
  ['cursor', edit('Write', 'preToolUse'), { permission: 'deny' }],
  ['claude', { ...edit('Write', 'preToolUse'), cursor_version: '2.5' }, { permission: 'deny' }],
])('%s refuses an edit only if asked to, and only while a packet is pending', async (host, event, refusal) => {
  const project = scratchProject();
  const silence = 'permission' in refusal ? '{"permission":"allow"}\n' : '';
  const guarded = `${host} --block-edits`;
  const packet = openPacket();
  project.writePacket('parked', openPacket());
  project.writePacket('pending', packet);
  const refused = await hook(project, guarded, event);
  expect(refused.json).toMatchObject(refusal);
  expect(refused.stdout).toContain(packet.id);
  expect((await hook(project, host, event)).stdout).toBe(silence);
  expect((await hook(project, guarded, { ...event, tool_name: 'Read' })).stdout).toBe(silence);
  // Another tool has left it in both folders.
  project.writePacket('resolved', resolvedPacket({ id: packet.id }));
  expect((await hook(project, guarded, event)).stdout).toBe(silence);
});

test('an edit outside the project is never refused, unless a link or another file of it leads inside', async () => {
  needs('symbolic links');
  const [project, home] = [scratchProject(), scratchProject()];
  project.writePacket('pending', openPacket());
  symlinkSync(project.root, join(home.root, 'link'), 'junction');
  const plan = join(home.root, 'plans', 'new.md');
  const patch = (...files: string[]) => files.map((file) => `*** Update File: ${file}\r\n@@\r\n+x\r\n`).join('');
  const isRefused = async (tool_input: unknown) =>
    (await hook(project, 'claude --block-edits', { ...edit('Write'), tool_input })).stdout !== '';
  for (const input of [{ file_path: plan }, { path: '../beside.txt' }, { command: patch(plan) }, patch(plan)])
    expect(await isRefused(input), JSON.stringify(input)).toBe(false);
  for (const input of [
    { file_path: 'src/new.ts' },
    { notebook_path: join(home.root, 'link', 'src', 'new.ipynb') },
    { command: patch(plan, 'src/cart.ts') },
    { replacements: [{ filePath: plan }, { filePath: join(project.root, 'a.ts') }] },
  ])
    expect(await isRefused(input), JSON.stringify(input)).toBe(true);
});

test('a hook with nothing to do loads no other bundle, prints nothing and writes nothing', async () => {
  const [project, elsewhere] = [scratchProject(), scratchProject()];
  const alone = join(elsewhere.root, 'cli.js');
  copyFileSync(CLI, alone);
  project.writePacket('resolved', resolvedPacket());
  const before = snapshot(project.root);
  // Only reading the decisions can tell that none is a rule.
  expect(await hook(project, 'claude', START)).toMatchObject({ code: 0, stdout: '', stderr: '' });
  for (const [words, event] of [
    ['claude', { ...START, cwd: elsewhere.root }],
    ['claude --wait 3600', { hook_event_name: 'Stop', last_assistant_message: 'Done.' }],
    ['claude --wait 3600', edit('Bash')],
    ['claude', { ...edit('AskUserQuestion'), tool_input: { question: "Copilot's own?" } }],
    ['claude --block-edits', edit('Write')],
    ['codex', ''],
  ] as const)
    expect(await hook(project, words, event, alone)).toMatchObject({ code: 0, stdout: '', stderr: '' });
  expect(snapshot(project.root)).toEqual(before);
});

test('a hook that fails says why, and lets the agent go on', async () => {
  needs('symbolic links');
  const [project, outside] = [scratchProject(), scratchProject()];
  symlinkSync(outside.root, join(project.root, '.paqad'), 'junction');
  const asking = (questions: unknown) => ({ ...edit('AskUserQuestion'), tool_input: { questions } });
  for (const event of [
    '{"cut off',
    JSON.stringify({ ...START, padding: 'x'.repeat(5_000_000) }),
    asking(7),
    asking([{ question: 'Go?', options: [{ label: 'Yes' }, { label: 'No' }] }]),
  ])
    expect(await hook(project, 'claude', event)).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('the hook did nothing'),
    });
  expect(snapshot(outside.root)).toEqual({});
});

test('a question whose hook has gone silent in another container holds up no edit, and is no news', async () => {
  const { project, call } = desk();
  const decisions = [{ id: 'go', problem: 'Go?', suggestions: ['Yes', 'No'] }];
  const { id: list } = await call('collect_decisions', { decisions });
  const guard = async () => (await hook(project, 'claude --block-edits', edit('Write'))).stdout;
  expect(await guard()).toContain('Go?');
  project.write('.paqad/decisions/.local/hooks.json', [
    { call: 'c', list, state: 'waiting', owner: '0-7-elsewhere-0' },
  ]);
  rmSync(project.path('.local/waiters'), { recursive: true });
  expect([await guard(), (await hook(project, 'claude', START)).stdout]).toEqual(['', '']);
  expect(project.names('pending')).toHaveLength(1);
});

test('news says what a granted permission and the picked option were about', async () => {
  const { project, call, answer } = desk();
  const ask = (recommendation: string, more = {}) =>
    call('ask_decision', { question: 'Migrate?', recommendation, ...more });
  await answer((await ask('Run it on staging.', { kind: 'permission' })).id, 'allow');
  await ask('Run it on production.', { kind: 'permission' });
  await answer((await ask('Hm.', { options: [{ label: 'Some', description: 'Only test rows' }, 'None'] })).id, 'some');
  const { additionalContext } = (await hook(project, 'claude', START)).json.hookSpecificOutput;
  expect(additionalContext).toMatch(/Still open.*\n.*production[^]*"Some".*Only test rows.*\n.*granted: true.*staging/);
});
