import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launcherPath } from '../../src/agents/setup/machine';
import { connectMcp, snapshot } from '../support/agents';
import { CHECKOUT } from '../support/samples';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

test('Connect an Agent previews, connects without Node, survives an update, and can be undone', async ({
  openEditor,
  project,
  launcher,
}) => {
  const ours = join(launcher.home, '.decision-panel');
  rmSync(ours, { recursive: true, force: true });
  project.write('CLAUDE.md', '');
  project.write('.mcp.json', '{\n  // Ours.\n  "mcpServers": { "docs": { "command": "docs" } }\n}\n');
  project.write('sub folder/file', '');
  const before = snapshot(project.initGit().root);
  const editor = await openEditor();
  const { page } = editor;
  const row = (text: string | RegExp) => page.locator('.quick-input-list .monaco-list-row', { hasText: text });
  const toast = (text: string) => page.locator('.notification-toast', { hasText: text });
  const tab = page.getByRole('tab', { name: 'an Agent.diff' });
  const preview = async (command: string) => {
    await editor.palette(`Decisions: ${command}`);
    await expect(row('Gemini CLI')).toBeVisible();
    await page.getByRole('button', { name: 'OK', exact: true }).click();
    await expect(row(/Make \d+ changes/)).toBeVisible();
    await expect(tab).toBeVisible();
    return editor.evaluate((vscode) => vscode.window.activeTextEditor!.document.getText());
  };

  expect(await preview('Connect an Agent')).toMatch(
    /Claude Code[^]*change {2}\.mcp\.json[^]*Do not commit these[^]*\n\+.*"decisions"/,
  );
  await page.keyboard.press('Escape');
  await expect(tab).toBeHidden();
  expect([snapshot(project.root), existsSync(ours)]).toEqual([before, false]);

  await preview('Connect an Agent');
  await row(/Make \d+ changes/).click();
  await expect(toast('Connected Claude Code')).toBeVisible();

  const settings = readFileSync(join(project.root, '.mcp.json'), 'utf8');
  const entry = JSON.parse(settings.replace('// Ours.', '')).mcpServers.decisions;
  const env = { PATH: process.platform === 'win32' ? `${process.env.SystemRoot}\\System32` : launcher.home };
  const { client, call } = await connectMcp({ ...entry, cwd: join(project.root, 'sub folder'), env }, 'claude-code');
  await editor.showSidebar();
  const asking = call('collect_decisions', { decisions: CHECKOUT.decisions.slice(0, 1) });
  const panel = panelOf(editor.panel);
  await panel.shows(CHECKOUT.decisions[0].problem);
  await panel.button('Confirm').click();
  expect((await asking).answers).toMatchObject([{ value: 'cart', via: 'panel' }]);
  await client.close();

  const script = launcherPath({ home: launcher.home, windows: process.platform === 'win32' });
  const current = readFileSync(script, 'utf8');
  writeFileSync(script, 'as an earlier release left it');
  rmSync(join(ours, 'versions'), { recursive: true });
  await editor.reload();
  await expect.poll(() => readFileSync(script, 'utf8')).toBe(current);
  expect(Object.keys(snapshot(ours)).join()).toContain('dist/mcp.js');

  await preview('Disconnect an Agent');
  await row(/Make \d+ changes/).click();
  await expect(toast('Disconnected Claude Code')).toBeVisible();
  const left = Object.entries(snapshot(project.root)).filter(([file]) => !file.startsWith('.paqad'));
  expect(Object.fromEntries(left)).toEqual(before);
});

test('VS Code chat is given the skills', async ({ openEditor }) => {
  const editor = await openEditor();
  // Skills came to chat in 1.109. An older editor must simply start with them in the manifest.
  const hasSkills = await editor.evaluate((vscode) => Number(vscode.version.split('.')[1]) >= 109);
  const listed = await editor.command('vscode.extensionPromptFileProvider').catch(() => []);
  expect([...new Set(JSON.stringify(listed).match(/decision-\w+(?=\/SKILL)/g))]).toEqual(
    hasSkills ? ['decision-lists', 'decision-records', 'decision-tasks'] : [],
  );
});
