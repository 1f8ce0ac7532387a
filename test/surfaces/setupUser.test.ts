// Setup for all projects, and its hooks beside a project's own.
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { claude } from '../../src/agents/hosts/claude';
import { applyPlan, planSetup } from '../../src/agents/setup/plan';
import { Store } from '../../src/store/store';
import FIRST_SETUP from '../fixtures/first-setup.json';
import { announceEditor, CLARIFY_MESSAGE, connectMcp, DIALOG_QUESTIONS, snapshot } from '../support/agents';
import { scratchProject } from '../support/desk';
import { needs } from '../support/needs';
import { CLI, start, type Project } from '../support/project';
import { openPacket, resolvedPacket } from '../support/samples';
import { ALL, workstation } from '../support/workstation';

const jsonAt = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));
const withoutOurs = (home: Project) => Object.entries(snapshot(home.root)).filter(([file]) => !file.startsWith('.dec'));

test('it connects every host from anywhere, touches no project, keeps links and modes, and is undone exactly', async () => {
  needs('symbolic links');
  needs('POSIX permissions');
  const { project, home, setup } = workstation();
  const dotfiles = scratchProject();
  home.write('.claude.json', { oauthAccount: { id: 7 }, history: 'x'.repeat(2 ** 21) });
  chmodSync(join(home.root, '.claude.json'), 0o640);
  dotfiles.write('claude.json', '{\n\t"model": "opus"\n}\n');
  mkdirSync(join(home.root, '.claude'));
  symlinkSync(join(dotfiles.root, 'claude.json'), join(home.root, '.claude/settings.json'));
  home.write('.codex/config.toml', '# Mine\r\nmodel = "o9"');
  home.write('.gemini/settings.json', '{}');
  const before = [withoutOurs(home), snapshot(dotfiles.root)];

  const dry = await setup(['--user', ...ALL, '--dry-run']);
  expect(dry.stdout).toMatch(/for all your projects:\n {2}change {2}~\/\.claude\.json/);
  expect(dry.stdout).not.toMatch(/Do not commit|x{5000}/);
  expect([withoutOurs(home), snapshot(dotfiles.root)]).toEqual(before);

  expect(await setup(['--user', ...ALL, '--allow-tools'])).toMatchObject({ code: 0, stderr: '' });
  expect(snapshot(project.root)).toEqual({});
  for (const file of ['.claude.json', '.gemini/settings.json', '.copilot/mcp-config.json', '.cursor/mcp.json'])
    expect(jsonAt(home.root, file).mcpServers.decisions.args).toContain('mcp');
  expect(jsonAt(dotfiles.root, 'claude.json')).toMatchObject({ model: 'opus', hooks: { Stop: expect.anything() } });
  expect(lstatSync(join(home.root, '.claude/settings.json')).isSymbolicLink()).toBe(true);
  expect(statSync(join(home.root, '.claude.json')).mode & 0o777).toBe(0o640);
  expect((await setup(['--user'], { cwd: home.root })).stdout).toContain('Nothing to change');

  expect((await setup(['--user', '--remove'])).code).toBe(0);
  expect([withoutOurs(home), snapshot(dotfiles.root)]).toEqual(before);
});

test("it follows the variables that move the hosts' files, and leaves their folders standing", async () => {
  const moved = scratchProject();
  const names = ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'COPILOT_HOME', 'GEMINI_CLI_HOME'];
  const { home, setup } = workstation(Object.fromEntries(names.map((name) => [name, join(moved.root, name)])));
  expect((await setup(['--user'])).stdout).toContain('Connect Claude Code, Codex, Gemini CLI and Copilot CLI,');
  expect(Object.keys(snapshot(moved.root)).filter((file) => /\.(json|toml)$/.test(file))).toEqual([
    'CLAUDE_CONFIG_DIR/.claude.json',
    'CLAUDE_CONFIG_DIR/settings.json',
    'CODEX_HOME/config.toml',
    'CODEX_HOME/hooks.json',
    'COPILOT_HOME/hooks/decision-panel.json',
    'COPILOT_HOME/mcp-config.json',
    'GEMINI_CLI_HOME/.gemini/settings.json',
  ]);
  expect(readdirSync(home.root)).toEqual(['.agents', '.decision-panel']);
  await setup(['--user', '--remove']);
  expect(Object.keys(snapshot(moved.root))).toEqual(names);
});

test('what a running agent saves during the preview is kept', async () => {
  const { home, machine } = workstation();
  home.write('.claude.json', { numStartups: 1 });
  const plan = planSetup({ hosts: [claude] }, machine);
  home.write('.claude.json', { numStartups: 2 });
  expect(await applyPlan(plan)).toEqual([]);
  expect(jsonAt(home.root, '.claude.json')).toMatchObject({ numStartups: 2, mcpServers: { decisions: {} } });
});

/** Runs the hooks that are in a host's files, as the host would. */
function hooksAt({ project, home, env }: ReturnType<typeof workstation>) {
  needs('sh');
  mkdirSync(join(home.root, 'bin'), { recursive: true });
  const onPath = () =>
    symlinkSync(join(home.root, '.decision-panel/bin/decision-panel'), join(env.PATH, 'decision-panel'));
  const linesIn = (file: string, event: any): string[] =>
    (jsonAt(file.startsWith('~') ? home.root : project.root, file.replace('~', '.')).hooks[event.hook_event_name] ?? [])
      .filter(({ matcher = '' }) => new RegExp(matcher).test(event.tool_name))
      .flatMap((entry: any) => entry.hooks ?? entry)
      .map(({ command, bash }: any) => command ?? bash);
  const run = (line: string, event: object, more = {}) =>
    start(line, [], JSON.stringify({ session_id: 'one', cwd: project.root, ...event }), {
      shell: true,
      cwd: project.root,
      env: { ...env, TMPDIR: env.PATH, ...more },
    });
  /** What the hooks printed. */
  const fire = async (files: string[], event: object, more = {}) => {
    const exits = await Promise.all(
      files.flatMap((file) => linesIn(file, event)).map((line) => run(line, event, more)),
    );
    expect(exits.map(({ stderr }) => stderr).join('')).toBe('');
    return exits.flatMap((exit) => (exit.stdout ? exit.json : []));
  };
  return { onPath, linesIn, run, fire };
}

const USER = '~/.claude/settings.json';
const PROJECT = '.claude/settings.json';
const START = { hook_event_name: 'SessionStart', source: 'resume' };
const [QUESTION] = DIALOG_QUESTIONS;
const DIALOG = { tool_name: 'AskUserQuestion', tool_input: { questions: [QUESTION] } };
const ANSWERED = {
  ...DIALOG,
  hook_event_name: 'PostToolUse',
  tool_response: { answers: { [QUESTION.question]: 'Redis' } },
};

test.each(['new', 'cloned with decisions'])(
  'in a repository that is %s, nothing is written until a tool is called',
  async (kind) => {
    const station = workstation();
    const { project, home, env, setup } = station;
    if (kind !== 'new') {
      project.writePacket('pending', openPacket());
      project.writePacket('resolved', resolvedPacket());
    }
    project.commit('Start');
    const everything = () => [snapshot(project.root), snapshot(join(project.root, '.git'))];
    const before = everything();
    await setup(['--user', 'claude', '--block-edits']);
    const { fire } = hooksAt(station);
    const server = { ...jsonAt(home.root, '.claude.json').mcpServers.decisions, cwd: project.root, env };
    const { client, call } = await connectMcp(server, 'claude-code');
    onTestFinished(() => client.close());
    await client.listTools();
    const replies = await Promise.all(
      [
        START,
        { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: join(project.root, 'a') } },
        { hook_event_name: 'UserPromptSubmit', prompt: 'Go' },
        { hook_event_name: 'PermissionRequest', ...DIALOG },
        ANSWERED,
        { hook_event_name: 'Stop', last_assistant_message: CLARIFY_MESSAGE },
      ].map((event) => fire([USER], event)),
    );
    expect(replies.map(({ length }) => length)).toEqual(kind === 'new' ? [0, 0, 0, 0, 0, 0] : [1, 1, 0, 0, 0, 0]);
    expect(everything()).toEqual(before);

    await call('ask_decision', { question: 'Rename it?', recommendation: 'Yes.' });
    await fire([USER], ANSWERED);
    expect(project.packets('resolved').map(({ title }) => title)).toContain(QUESTION.question);
  },
);

async function bothLevels(release: 'first' | 'present') {
  const station = workstation();
  const hooks = hooksAt(station);
  await station.setup(['--user', ...ALL]);
  hooks.onPath();
  if (release === 'present') await station.setup(ALL);
  else for (const [file, text] of Object.entries(FIRST_SETUP)) station.project.write(file, text);
  return { ...station, ...hooks };
}

test.each(['first', 'present'] as const)(
  "beside the %s release's entries in a project, each event is handled once, whichever entries the host runs",
  async (release) => {
    const { project, fire } = await bothLevels(release);
    project.writePacket('parked', openPacket());
    for (const files of [[USER, PROJECT], [USER, PROJECT], [PROJECT]]) expect(await fire(files, START)).toHaveLength(1);
    expect(await fire([USER], { ...START, session_id: 'in a folder that is not trusted' })).toHaveLength(1);
    for (const own of ['.codex/hooks.json', '.gemini/settings.json'])
      expect(await fire([own, `~/${own}`], START)).toHaveLength(1);

    const copilots = ['~/.copilot/hooks/decision-panel.json', '.github/hooks/decision-panel.json'];
    for (const [timestamp, files] of [
      [PROJECT, PROJECT],
      [PROJECT, PROJECT, ...copilots],
    ].entries())
      expect(await fire(files, { ...START, timestamp }, { COPILOT_CLI: '1' })).toEqual([
        { additionalContext: expect.stringContaining('Which queue') },
      ]);
  },
);

test('Claude Code is told once where a teammate has updated only the committed file', async () => {
  const { project, fire } = await bothLevels('present');
  const personal = '.claude/settings.local.json';
  project.write(personal, FIRST_SETUP[personal]);
  project.writePacket('parked', openPacket());
  expect(await fire([PROJECT, personal], START)).toHaveLength(1);
});

test("Cursor is told once, though it runs Claude Code's hooks too", async () => {
  const { project, linesIn, run } = await bothLevels('present');
  project.writePacket('parked', openPacket());
  const event = { hook_event_name: 'sessionStart', cursor_version: '3' };
  const lines = [
    ...[USER, PROJECT].flatMap((file) => linesIn(file, START)),
    ...['~/.cursor/hooks.json', '.cursor/hooks.json'].flatMap((file) => linesIn(file, event)),
  ];
  const exits = await Promise.all(lines.map((line) => run(line, event)));
  expect(exits.map(({ stdout }) => stdout.includes('additional_context')).sort()).toEqual([false, false, false, true]);
});

test("the first release's entry no longer holds Claude's dialog back, and the question is still asked once", async () => {
  const { project, fire, linesIn, run } = await bothLevels('first');
  expect(await fire([USER, PROJECT], { hook_event_name: 'PreToolUse', tool_use_id: 'a', ...DIALOG })).toEqual([]);
  expect(existsSync(project.path())).toBe(false);

  const event = { hook_event_name: 'PermissionRequest', ...DIALOG };
  const asking = run(linesIn(USER, event)[0], event);
  // An editor announces itself on seeing the project's first use.
  await expect.poll(() => existsSync(project.path('.local')), { timeout: 20_000, interval: 10 }).toBe(true);
  const editor = await announceEditor(new Store(project.root));
  onTestFinished(() => editor.stop());
  await expect.poll(() => project.names('pending'), { timeout: 20_000 }).toHaveLength(1);
  await fire([USER, PROJECT], ANSWERED);
  await asking;
  expect(['pending', 'withdrawn', 'resolved'].map((folder) => project.names(folder).length)).toEqual([0, 0, 1]);
});

test('a server that Cursor starts in the home folder finds the project, or writes nothing', async () => {
  const { project, home, env } = workstation();
  const add = async (more: object, options = {}) => {
    const variables = { ...env, DECISION_PANEL_FOLDER: '${workspaceFolder}', ...more };
    const server = { command: process.execPath, args: [CLI, 'mcp'], cwd: home.root, env: variables };
    const { client, call } = await connectMcp(server, 'cursor-vscode', options);
    onTestFinished(() => client.close());
    if ('capabilities' in options)
      client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(project.root).href }] }));
    return call('add_task', { title: `Task ${project.names('tasks').length}` });
  };
  expect((await add({})).error.message).toContain('DECISION_PANEL_FOLDER');
  await add({ WORKSPACE_FOLDER_PATHS: `${project.root},${dirname(project.root)}` });
  await add({}, { capabilities: { roots: {} } });
  expect([project.names('tasks').length, snapshot(home.root)]).toEqual([2, {}]);
});

test("the server offers no second set of tools to the chat of an editor that has the extension's", async () => {
  const { root: cwd } = scratchProject();
  const hasTools = async (name: string, env: Record<string, string>) => {
    const { client } = await connectMcp({ command: process.execPath, args: [CLI, 'mcp'], cwd, env }, name);
    onTestFinished(() => client.close());
    return (await client.listTools()).tools.length > 0;
  };
  expect([
    await hasTools('Visual Studio Code', { DECISION_PANEL_EDITOR: 'Visual Studio Code' }),
    await hasTools('Visual Studio Code', {}),
    await hasTools('claude-code', { DECISION_PANEL_EDITOR: 'Visual Studio Code' }),
    await hasTools('Cursor', { DECISION_PANEL_EDITOR: 'Cursor' }),
  ]).toEqual([false, true, true, true]);
});

test("undoing a project's setup says that the one for all projects still applies", async () => {
  const { setup } = workstation();
  await setup(['--user', 'claude', '--block-edits']);
  const hint = 'Claude Code for all projects still applies';
  expect((await setup(['--remove'])).stdout).toContain(hint);
  expect((await setup(['claude', '--no-block-edits'])).stdout).toContain(hint);
  expect((await setup(['claude', '--no-allow-tools'])).stdout).not.toContain(hint);
});

test("the preview shows the user's edit to a skill that it would take out", async () => {
  const { setup, home } = workstation();
  await setup(['--user', 'claude']);
  const skill = '.claude/skills/decision-lists/SKILL.md';
  home.write(skill, `${readFileSync(join(home.root, skill), 'utf8')}Ask in Dutch.\n`);
  expect((await setup(['--user', 'claude', '--dry-run'])).stdout).toContain('\n-Ask in Dutch.');
});
