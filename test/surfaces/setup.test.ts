import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { claude } from '../../src/agents/hosts/claude';
import { Launcher } from '../../src/agents/setup/launcher';
import { launcherPath } from '../../src/agents/setup/machine';
import { applyPlan, planSetup } from '../../src/agents/setup/plan';
import { outdatedIn } from '../../src/agents/setup/update';
import { CATALOGUE } from '../../src/operations/catalogue';
import FIRST_SETUP from '../fixtures/first-setup.json';
import { connectMcp, snapshot } from '../support/agents';
import { scratchProject } from '../support/desk';
import { needs, ON_WINDOWS } from '../support/needs';
import { startProgram } from '../support/programs';
import { ROOT, start } from '../support/project';
import { openPacket } from '../support/samples';
import { ALL, workstation } from '../support/workstation';

const OWN_FILES = {
  '.mcp.json': '{"mcpServers":{"docs":{"command":"docs-server"}}}',
  '.claude/settings.json':
    '\ufeff{\r\n\t// Ours.\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n\t\t\t{ "hooks": [{ "type": "command", "command": "say done" }] } // Loud.\r\n\t\t],\r\n\t},\r\n\t"permissions": { "deny": ["WebFetch"] }\r\n}\r\n',
  '.gemini/settings.json': '{\n    "ui": { "theme": "GitHub" } /* light */\n}\n',
  '.codex/config.toml':
    '# Team settings\ninstructions = """\n[mcp_servers.decisions]\n"""\n\n[mcp_servers.docs] # ours\nargs = [\n  "a",\n]\n',
  '.claude/skills/deploy/SKILL.md': 'Ours.\n',
};

test('setup shows its changes first, keeps what is there, does nothing twice, and is undone exactly', async () => {
  const { project, home, setup, read, json } = workstation();
  for (const [file, text] of Object.entries(OWN_FILES)) project.write(file, text);
  chmodSync(join(project.root, '.mcp.json'), 0o600);
  const { mode } = statSync(join(project.root, '.mcp.json'));
  const before = snapshot(project.root);

  const dry = await setup([...ALL, '--dry-run']);
  expect(dry.stdout).toMatch(/change {2}\.codex\/config\.toml[^]*\n\+tool_timeout_sec = 960\n/);
  expect(dry.stdout).toMatch(/Do not commit these, which are specific to this machine:\n {2}\.mcp\.json,/);
  expect([snapshot(project.root), snapshot(home.root)]).toEqual([before, {}]);

  const real = await setup(ALL);
  expect(real.code).toBe(0);
  expect(real.stdout).toContain(dry.stdout.replace('Nothing was changed.\n', ''));
  expect(Object.keys(json('.mcp.json').mcpServers)).toEqual(['docs', 'decisions']);
  expect(statSync(join(project.root, '.mcp.json')).mode).toBe(mode);
  expect(read('.claude/settings.json')).toMatch(/^\ufeff[^]*"say done" \}\] \}, \/\/ Loud\.\r\n\t\t\t\{\r\n/);
  expect(read('.claude/settings.json')).not.toMatch(/[^\r]\n/);
  expect(read('.gemini/settings.json')).toContain('"GitHub" }, /* light */\n    "mcpServers": {\n        "decisions"');
  expect(parseToml(read('.codex/config.toml'))).toMatchObject({
    instructions: '[mcp_servers.decisions]\n',
    mcp_servers: { docs: { args: ['a'] }, decisions: { omit_tools_from: ['code_mode', 'deferred'] } },
  });
  const connected = snapshot(project.root);
  expect(JSON.stringify(connected)).not.toMatch(/\\"(allow|trust|enableAll\w+)\\"|approval_|--block-edits/);
  expect(Object.keys(connected).filter((file) => file.endsWith('clarify'))).toEqual([
    '.claude/skills/decision-clarify',
  ]);

  expect((await setup(ALL)).stdout).toContain('Nothing to change');
  expect(snapshot(project.root)).toEqual(connected);
  expect((await setup(['--remove'])).code).toBe(0);
  expect(snapshot(project.root)).toEqual(before);
});

test('files and lists that were empty come back as they were', async () => {
  const { project, setup } = workstation();
  project.write('.mcp.json', '{ "mcpServers": {} }');
  project.write('.claude/settings.json', '');
  project.write('.claude/settings.local.json', '{"env": {"🔑": "secret"}, "permissions": {"allow": []}, "hooks": {}}');
  project.write('.gemini/settings.json', '\ufeff{}\r\n');
  project.write('.codex/config.toml', '');
  project.write('.codex/hooks.json', ' \n');
  project.write('.cursor/hooks.json', '{"version": 1, "hooks": {"sessionStart": []}}');
  const before = snapshot(project.root);
  await setup(ALL);
  await setup([...ALL, '--block-edits', '--allow-tools']);
  expect((await setup(['--remove'])).stdout).toMatch(/Wrote:[^]*\.mcp\.json[^]*Deleted:[^]*\.cursor\/mcp\.json/);
  expect(snapshot(project.root)).toEqual(before);

  // What it noted of a file that has gone since is not brought back.
  await setup(['claude']);
  rmSync(join(project.root, '.mcp.json'));
  await setup(['claude']);
  await setup(['--remove']);
  expect(existsSync(join(project.root, '.mcp.json'))).toBe(false);
});

test('without a launcher nothing is written, and setup says so', async () => {
  const { project, home, setup } = workstation();
  home.write('.decision-panel', 'A file is in the way.');
  const { code, stdout, stderr } = await setup(['claude']);
  expect([code, snapshot(project.root)]).toEqual([1, {}]);
  expect(stdout).toContain('No file was written.');
  expect(stderr).toMatch(/bin.decision-panel.* is left alone[^]*\.mcp\.json is left alone: it needs the launcher/);
});

test('our tools are allowed only on request, and until that is taken back', async () => {
  const { project, setup, read, json } = workstation();
  project.write('.claude/settings.local.json', { permissions: { allow: ['Bash(ls)'] } });
  await setup(ALL);
  const asking = snapshot(project.root);
  expect((await setup([...ALL, '--allow-tools'])).stdout).toContain('cannot allow the tools in Copilot CLI and Cursor');
  expect((await setup(ALL)).stdout).toContain('Nothing to change');
  expect(json('.claude/settings.local.json').permissions.allow).toEqual(['Bash(ls)', 'mcp__decisions']);
  expect(json('.claude/settings.json').permissions).toBeUndefined();
  expect(json('.gemini/settings.json').mcpServers.decisions.trust).toBe(true);
  expect(read('.codex/config.toml')).toContain('default_tools_approval_mode = "approve"');
  await setup([...ALL, '--no-allow-tools']);
  expect(snapshot(project.root)).toEqual(asking);
});

test("the first release's entries are updated to today's, and still name no path of this machine", async () => {
  needs('sh');
  const [old, fresh] = [workstation(), workstation()];
  for (const [file, text] of Object.entries(FIRST_SETUP)) old.project.write(file, text);
  fresh.home.write('bin/decision-panel', '');
  await fresh.setup([...ALL, '--block-edits']);

  const target = { root: old.project.root };
  const hosts = outdatedIn(target, old.machine).map(({ host }) => host);
  expect(await applyPlan(planSetup({ ...target, hosts, update: true }, old.machine))).toEqual([]);
  for (const file of Object.keys(FIRST_SETUP).filter((file) => file.endsWith('.json')))
    expect(old.json(file)).toEqual(fresh.json(file));
  rmSync(join(old.project.root, '.claude/settings.local.json'));
  expect([outdatedIn(target, old.machine), snapshot(old.home.root)]).toEqual([[], {}]);
});

test("Cursor's files go into the folder that it has open", async () => {
  const { project, setup } = workstation();
  project.write('web/.cursor/rules/style.mdc', '');
  project.write('web/src/file', '');
  const before = snapshot(project.root);
  const cwd = join(project.root, 'web/src');
  expect((await setup([], { cwd })).stdout).toContain('create  web/.cursor/mcp.json');
  expect(existsSync(join(project.root, '.cursor'))).toBe(false);
  await setup(['--remove'], { cwd });
  expect(snapshot(project.root)).toEqual(before);
});

test('it finds the hosts in use, from a subfolder too, and says when there are none', async () => {
  const { project, home, setup } = workstation();
  expect(await setup([])).toMatchObject({ code: 1, stderr: expect.stringContaining('No agent was found') });
  expect(await setup(['emacs'])).toMatchObject({ code: 1, stderr: expect.stringContaining('claude, codex') });
  expect((await setup(['claude'], { cwd: home.root })).stderr).toContain('your home folder');
  project.write('CLAUDE.md', '');
  project.write('sub/file', '');
  home.write('.codex/config.toml', '');
  for (const name of ['gemini', 'gemini.cmd']) home.write(`bin/${name}`, '');
  const { stdout } = await setup([], { cwd: join(project.root, 'sub') });
  expect(stdout).toContain('Connect Claude Code, Codex and Gemini CLI:');
  expect(existsSync(join(project.root, '.mcp.json'))).toBe(true);
});

test.each([
  ['claude', '.mcp.json', '{\n  "mcpServers": {\n', /is not valid JSON.*line 3/],
  ['claude', '.mcp.json', '[]', /is not a JSON object/],
  ['claude', '.mcp.json', '{"mcpServers": {"decisions": {"command": "other"}}}', /another server named "decisions"/],
  ['claude', '.mcp.json', Buffer.from('\ufeff{}', 'utf16le'), /is not UTF-8/],
  ['claude', '.mcp.json', '{\n  // Ours.\n  "mcpServers": {}\n}', /comment .* line 2, which Claude Code cannot read/],
  ['copilot', '.mcp.json', '{"mcpServers": {},}', /trailing comma .* Copilot CLI cannot read/],
  ['copilot', '.mcp.json', '\ufeff{}', /byte-order mark, which Copilot CLI cannot read/],
  ['gemini', '.gemini/settings.json', '{"hooks": []}', /"hooks" that is not an object/],
  ['codex', '.codex/config.toml', 'a = 1\nmodel = \n', /is not valid TOML.*line 2/],
  ['codex', '.codex/config.toml', 'mcp_servers = { docs = { command = "x" } }\n', /inline/],
])('%s: a %s that cannot be edited safely is left alone, with the cause (%#)', async (host, file, text, cause) => {
  const { project, setup, read } = workstation();
  project.write(file, text);
  const { code, stderr, stdout } = await setup([host]);
  expect([code, read(file)]).toEqual([1, text.toString()]);
  expect(stderr).toContain(`${file} is left alone`);
  expect(stderr).toMatch(cause);
  const written = stdout.slice(stdout.indexOf('\nWrote:'));
  expect([written.includes('SKILL.md'), written.includes(file)]).toEqual([true, false]);
});

test('it follows a link only within the project', async () => {
  needs('symbolic links');
  const { project, setup } = workstation();
  const outside = scratchProject();
  outside.write('servers.json', '{}');
  project.write('config/gemini.json', '{}\n');
  mkdirSync(join(project.root, '.gemini'));
  const link = (target: string, path: string) => symlinkSync(target, join(project.root, path));
  link(join(outside.root, 'servers.json'), '.mcp.json');
  link(outside.root, '.claude');
  link(join(outside.root, 'not-yet'), '.agents');
  link('../config/gemini.json', '.gemini/settings.json');

  const { code, stderr } = await setup(['claude', 'gemini']);
  expect(code).toBe(1);
  expect(stderr).toMatch(/\.mcp\.json .*outside the project[^]*\.claude\/settings\.json .*outside[^]*leads nowhere/);
  expect(snapshot(outside.root)).toEqual({ 'servers.json': '{}' });
  expect(readFileSync(join(project.root, 'config/gemini.json'), 'utf8')).toContain('"decisions"');
  await setup(['--remove']);
  expect(lstatSync(join(project.root, '.gemini/settings.json')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(project.root, '.gemini/settings.json'), 'utf8')).toBe('{}\n');
});

test('removing one host keeps what another needs, and what the user has made their own', async () => {
  const { project, setup, read, json } = workstation();
  await setup(['claude', 'copilot']);
  project.write('.claude/skills/decision-lists/SKILL.md', 'My own words.\n');
  project.write(
    '.agents/skills/decision-lists/SKILL.md',
    read('.agents/skills/decision-lists/SKILL.md').replaceAll('\n', '\r\n'),
  );
  expect((await setup(['claude', 'copilot'])).stdout).toContain('Nothing to change');
  const settings = json('.claude/settings.json');
  settings.hooks.Stop[0].hooks.push({ type: 'command', command: 'say done' });
  project.write('.claude/settings.json', settings);

  expect(await setup(['claude', '--remove'])).toMatchObject({ code: 0, stderr: '' });
  expect(json('.claude/settings.json')).toEqual({
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] },
  });
  expect(read('.claude/skills/decision-lists/SKILL.md')).toBe('My own words.\n');
  expect(json('.mcp.json').mcpServers.decisions).toBeDefined();
  await setup(['copilot', '--remove']);
  expect(['.mcp.json', '.github', '.agents'].filter((file) => existsSync(join(project.root, file)))).toEqual([]);
});

test('the edit guard stays as it was set until it is turned off', async () => {
  const { project, setup, read } = workstation();
  await setup(ALL);
  const unguarded = snapshot(project.root);
  await setup([...ALL, '--block-edits']);
  expect((await setup(ALL)).stdout).toContain('Nothing to change');
  for (const file of ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json', '.cursor/hooks.json'])
    expect(read(file)).toContain('--block-edits');
  await setup([...ALL, '--no-block-edits']);
  expect(snapshot(project.root)).toEqual(unguarded);
});

test('once the program is on PATH, the entries name no path, and keep what the user added', async () => {
  needs('sh');
  const { project, home, setup, read, json } = workstation();
  await setup(['codex', 'cursor']);
  project.write('.codex/config.toml', `${read('.codex/config.toml')}enabled = false # for now\n`);
  project.write('.cursor/mcp.json', read('.cursor/mcp.json').replace('"env": {', '"env": { "LANG": "C",'));
  home.write('bin/decision-panel', '');
  expect((await setup(['codex', 'cursor'])).stdout).not.toContain('specific to this machine');
  expect(JSON.stringify(snapshot(project.root))).not.toContain('.decision-panel');
  expect(read('.codex/config.toml')).toMatch(/command = "decision-panel"\n[^]*enabled = false # for now\n$/);
  expect(json('.cursor/mcp.json').mcpServers.decisions).toMatchObject({
    command: 'decision-panel',
    env: { LANG: 'C' },
  });
  expect(json('.cursor/hooks.json').hooks.sessionStart).toHaveLength(1);
});

test("a teammate with only the launcher on PATH puts no home path into the team's entries", async () => {
  needs('sh');
  const [first, teammate] = [workstation(), workstation()];
  first.home.write('bin/decision-panel', '');
  await first.setup(['codex']);
  const committed = snapshot(first.project.root);
  await teammate.setup(['--user', 'claude']);
  teammate.env.PATH = join(teammate.home.root, '.decision-panel/bin');
  expect((await teammate.setup(['codex'], { cwd: first.project.root })).stdout).toContain('Nothing to change');
  expect(snapshot(first.project.root)).toEqual(committed);
});

test('what it wrote runs from a subfolder with no Node on PATH, after the package that wrote it has gone', async () => {
  const { project, home, env, machine, setup, json } = workstation();
  const installed = join(home.root, 'extension-0.1.0');
  for (const folder of ['dist', 'media/skills'])
    cpSync(join(ROOT, folder), join(installed, folder), { recursive: true });
  await setup(['claude', 'codex'], { cli: join(installed, 'dist/cli.js') });
  rmSync(installed, { recursive: true });
  home.write('package.json', { type: 'module' });
  project.write('sub folder/file', '');
  project.writePacket('parked', openPacket());
  const cwd = join(project.root, 'sub folder');

  const { client, call } = await connectMcp({ ...json('.mcp.json').mcpServers.decisions, cwd, env });
  onTestFinished(() => client.close());
  expect((await call('list_open_decisions')).open).toHaveLength(1);
  expect((await call('search_decisions', { query: 'queue' })).results).toEqual([]);
  // On Windows, only Codex's line runs without PowerShell.
  const { command } = json(ON_WINDOWS ? '.codex/hooks.json' : '.claude/settings.json').hooks.SessionStart[0].hooks[0];
  const runHook = () => start(command, [], '{"hook_event_name":"SessionStart"}', { shell: true, cwd, env });
  expect((await runHook()).stdout).toContain('Which queue do we use?');
  const launch = (...args: string[]) => startProgram(launcherPath(machine), args, { cwd, env });
  expect(await launch('setup', 'claude')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Nothing to change'),
  });
  expect(await launch('show', 'D-404')).toMatchObject({ code: 1, stderr: expect.stringContaining('D-404') });

  // Wine's cmd keeps a batch file open while it runs.
  await client.close();
  rmSync(join(home.root, '.decision-panel'), { recursive: true });
  // No line that both cmd and PowerShell run can hide a failure. Only status 2 would stop the agent.
  expect(await runHook()).toMatchObject({ code: ON_WINDOWS ? 1 : 0, stdout: '' });
});

test('the launcher follows updates, keeps few copies, and is never taken back to an older release', async () => {
  const { home, machine } = workstation();
  const packageRoot = join(home.root, 'extension');
  const updated = { ...machine, packageRoot };
  const output = async () => (await startProgram(launcherPath(machine), [])).stdout;
  for (const build of [1, 2, 3, 4, 5]) {
    home.write('extension/dist/cli.js', `process.stdout.write('${build}')`);
    expect(new Launcher(updated).isCurrent).toBe(false);
    await new Launcher(updated).install();
    expect(await output()).toBe(String(build));
  }
  expect(Object.keys(snapshot(home.root)).filter((file) => /versions\/[^/]+$/.test(file))).toHaveLength(3);
  home.write('.decision-panel/versions/10.0.0_0123456789ab/dist/cli.js', `process.stdout.write('newer')`);
  await new Launcher({ ...updated, runtime: join(home.root, 'uninstalled editor') }).install();
  expect(await output()).toBe('newer');
});

test('the launcher outlasts an AppImage, and reaches into a Flatpak', async () => {
  needs('sh');
  const { home, machine } = workstation();
  const program = (file: string, line: string) => {
    home.write(file, `#!/bin/sh\n${line}\n`);
    chmodSync(join(home.root, file), 0o755);
    return join(home.root, file);
  };
  const bin = join(home.root, 'bin');
  const output = async (editor: object) => {
    await new Launcher({ ...machine, path: [bin], ...editor }).install();
    return (await start(launcherPath(machine), ['mcp'], '', { env: { PATH: bin } })).stdout;
  };
  program('bin/flatpak', 'echo "$@"');
  expect(await output({ runtime: '/app/extra/vscode/code', env: { FLATPAK_ID: 'com.visualstudio.code' } })).toMatch(
    /^run --env=ELECTRON_RUN_AS_NODE=1 --command=\/app\/extra\/vscode\/code com\.visualstudio\.code .*cli\.js mcp\n/,
  );
  const env = { APPDIR: join(home.root, 'mount'), APPIMAGE: program('Editor.AppImage', 'echo image') };
  const appImage = { runtime: program('mount/code', 'echo mounted'), env };
  program('bin/node', 'echo v18.0.0');
  expect(await output(appImage)).toBe('image\n');
  program('bin/node', 'echo v22.0.0');
  expect(await output(appImage)).toBe('v22.0.0\n');
});

test('a file that changed after the preview is not overwritten', async () => {
  const { project, machine, read } = workstation();
  const plan = planSetup({ root: project.root, hosts: [claude] }, machine);
  project.write('.mcp.json', '{"mine": true}');
  expect(await applyPlan(plan)).toEqual([{ file: '.mcp.json', cause: expect.stringContaining('since the preview') }]);
  expect(read('.mcp.json')).toBe('{"mine": true}');
});

test('the skills name only tools that exist, and VS Code chat gets all but the clarify skill', () => {
  const skills = Object.entries(snapshot(join(ROOT, 'media/skills'))).filter(([, text]) => text !== null);
  const fields = ['superseded_by', 'already_closed', 'open_ended', 'not_applicable'];
  const hostsOwn = ['request_user_input', 'ask_user'];
  for (const [file, text] of skills) {
    expect(text).toMatch(new RegExp(`^---\nname: ${file.split('/')[0]}\ndescription: [^:\n]{50,1024}\n---\n`));
    expect(text).toContain('`search_decisions`');
    for (const [name] of text!.matchAll(/(?<=`)[a-z]+(_[a-z]+)+(?=`)/g))
      expect([...CATALOGUE.map(({ name }) => name), ...fields, ...hostsOwn]).toContain(name);
  }
  const { chatSkills } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).contributes;
  expect(chatSkills).toEqual(
    skills.filter(([file]) => !file.includes('clarify')).map(([file]) => ({ path: `./media/skills/${file}` })),
  );
});
