// The text that setup writes: its edits of other people's files, and its command lines for each system.
import fc from 'fast-check';
import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOSTS } from '../../src/agents/hosts/all';
import { JsonText } from '../../src/agents/setup/jsonText';
import { launchOf, quoteForSh } from '../../src/agents/setup/launch';
import { launcherText } from '../../src/agents/setup/launcher';
import { hookParts, serverPart } from '../../src/agents/setup/parts';
import { lastingRuntime } from '../../src/agents/setup/runtime';
import { readTable, withoutTable, withTable } from '../../src/agents/setup/tomlText';
import { parseJson } from '../../src/util/json';
import { scratchProject } from '../support/desk';
import { has, needs } from '../support/needs';
import { start } from '../support/project';

test('adding to JSON and removing again gives the same text, however it is laid out', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\n\t', '\r\n  ', ' // a, "b" }\n', ' /* ], */ ', '\n\n');
  const members = fc.array(fc.tuple(gap, gap, fc.constantFrom('1', '"x,"', '{ "a": [] }'), gap), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(members, fc.boolean(), gap, (fields, trailingComma, last) => {
      const body = fields.map(([a, b, value, c], index) => `${a}"k${index}":${b}${value}${c}`).join(',');
      const text = `{${body}${trailingComma ? ',' : ''}${last}}\n`;
      const json = new JsonText(text);
      json.append(['hooks', 'Stop'], { command: 'x' });
      expect(parseJson(json.text)).toEqual({ ...(parseJson(text) as object), hooks: { Stop: [{ command: 'x' }] } });
      json.remove(['hooks', 'Stop', 0]);
      json.prune(['hooks', 'Stop']);
      expect(json.text).toBe(text);

      json.remove(['k0']);
      expect(parseJson(json.text)).toEqual({ ...(parseJson(text) as object), k0: undefined });
    }),
    { seed: 3, numRuns: 1000 },
  );
});

test('a TOML table is changed and removed in the middle of a file, with its neighbours untouched', () => {
  const path = ['mcp_servers', 'decisions'];
  const [before, after] = ['big = 9007199254740993\r\n', '\r\n# About docs\r\n[mcp_servers.docs]\r\nargs = []\r\n'];
  const ours =
    '\r\n[ mcp_servers."decisions" ]\r\nargs = [\r\n  "old",\r\n]\r\n\r\n[mcp_servers.decisions.env]\r\nargs = "mine"\r\n';
  const command = 'C:\\Users\\Zoë "Z"\\x.cmd';
  const changed = withTable(before + ours + after, path, { command, args: ['mcp'] });
  expect(readTable(changed, path)).toEqual({ command, args: ['mcp'], env: { args: 'mine' } });
  expect(changed).not.toMatch(/[^\r]\n/);
  expect(withoutTable(changed, path)).toBe(before + after);
});

test.each([
  '/Applications/Visual Studio Code.app/Contents/Frameworks/Code Helper (Plugin).app/Contents/MacOS/Code Helper (Plugin)',
  `/home/o'neil/$HOME/\`id\`/"a"\\b;*`,
])('sh reads %s back as it is', async (path) => {
  needs('sh');
  expect((await start('sh', ['-c', `printf %s ${quoteForSh(path)}`])).stdout).toBe(path);
});

const WINDOWS_HOME = "C:\\Users\\Zoë O'Neil (work)";
const WINDOWS_LAUNCHER = `${WINDOWS_HOME}\\.decision-panel\\bin\\decision-panel.cmd`;

test('on Windows, servers start through cmd and hooks through a line that their shell accepts', () => {
  const launch = launchOf(WINDOWS_LAUNCHER, true);
  const quoted = `& 'C:\\Users\\Zoë O''Neil (work)\\.decision-panel\\bin\\decision-panel.cmd'`;
  expect(launch.direct('mcp')).toEqual({ command: 'cmd', args: ['/d', '/c', 'call', WINDOWS_LAUNCHER, 'mcp'] });
  expect(HOSTS.map(({ hooks }) => Object.values(hooks.entries(launch, false))[0][0])).toMatchObject([
    { hooks: [{ command: `${quoted} hook claude; exit 0`, shell: 'powershell' }] },
    { hooks: [{ command: `cmd /d /c call "${WINDOWS_LAUNCHER}" hook codex` }] },
    { hooks: [{ command: `${quoted} hook gemini; exit 0` }] },
    { powershell: `${quoted} hook copilot; exit 0` },
    { command: `${quoted} hook cursor` },
  ]);
  for (const part of HOSTS.flatMap((host) => [serverPart(host, launch), ...hookParts(host, launch, true)])) {
    const text = part.add(undefined);
    expect([part.add(text), part.remove(text)]).toEqual([text, undefined]);
  }
});

test("the Windows launcher has Windows' line ends, and does not depend on the console's code page", () => {
  const text = (runtime: string) =>
    launcherText(
      { windows: true, home: WINDOWS_HOME, path: [], env: {}, packageRoot: '', runtime },
      '1.0.0_0123456789ab',
    );
  const usual = text(`${WINDOWS_HOME}\\AppData\\Local\\Programs\\Microsoft VS Code\\Code.exe`);
  expect(usual).toMatch(/^@echo off\r\n([ -~]+\r\n)+$/);
  expect(usual).toContain('set "runtime=%USERPROFILE%\\AppData\\Local\\Programs\\Microsoft VS Code\\Code.exe"');
  expect(usual).toContain('"%runtime%" "%~dp0..\\versions\\1.0.0_0123456789ab\\dist\\cli.js" %*');
  expect(text('D:\\100% Größe\\Code.exe')).toMatch(/chcp 65001 <nul[^]*"runtime=D:\\100%% Größe\\Code\.exe"/);
});

test("on Windows the launcher prefers Node to the editor's program, which the editor's updater ends", () => {
  const { root } = scratchProject();
  const machine = { windows: true, home: WINDOWS_HOME, path: [root], env: {}, packageRoot: '', runtime: 'Code.exe' };
  expect(lastingRuntime(machine)).toBe('Code.exe');
  (has('symbolic links') ? symlinkSync : copyFileSync)(process.execPath, join(root, 'node.exe'));
  expect(lastingRuntime(machine)).toBe(join(root, 'node.exe'));
});

test('a hook that may be committed uses nothing that Windows PowerShell cannot parse', () => {
  const entries = HOSTS.map(({ hooks }) => hooks.entries(launchOf('decision-panel', false), true));
  expect(JSON.stringify(entries)).not.toMatch(/\|\||&&/);
});
