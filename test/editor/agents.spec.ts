import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launcherPath } from '../../src/agents/setup/machine';
import FIRST_SETUP from '../fixtures/first-setup.json';
import { connectMcp, snapshot } from '../support/agents';
import { CLI, Project } from '../support/project';
import { CHECKOUT, openPacket, resolvedPacket } from '../support/samples';
import type { Editor } from './support/editor';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

function setupIn(editor: Editor) {
  const { page } = editor;
  const row = (text: string | RegExp) => editor.picks.filter({ hasText: text });
  const tab = page.getByRole('tab', { name: /Agents?\.diff/ });
  const previewed = async () => {
    await expect(row(/Make \d+ changes/)).toBeVisible();
    await expect(tab).toBeVisible();
    return editor.evaluate((vscode) => vscode.window.activeTextEditor!.document.getText());
  };
  const preview = async (command: string, place?: string) => {
    await editor.palette(`Decisions: ${command}`);
    if (place) await row(place).click();
    await expect(row('Gemini CLI')).toBeVisible();
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK', exact: true }).click();
    return previewed();
  };
  return { page, row, tab, preview, previewed };
}

test('Connect an Agent previews, connects without Node, survives an update, and can be undone', async ({
  openEditor,
  project,
  launcher,
}) => {
  const ours = join(launcher.home, '.decision-panel');
  rmSync(ours, { recursive: true, force: true });
  project.write('CLAUDE.md', '');
  project.write('.mcp.json', '{\n  "mcpServers": { "docs": { "command": "docs" } }\n}\n');
  project.write('sub folder/file', '');
  const before = snapshot(project.initGit().root);
  const editor = await openEditor();
  const { page, row, tab, preview } = setupIn(editor);

  expect(await preview('Connect an Agent', 'This project only')).toMatch(
    /Claude Code[^]*change {2}\.mcp\.json[^]*Do not commit these[^]*\n\+.*"decisions"/,
  );
  await page.keyboard.press('Escape');
  await expect(tab).toBeHidden();
  expect([snapshot(project.root), existsSync(ours)]).toEqual([before, false]);

  await preview('Connect an Agent', 'This project only');
  await row(/Make \d+ changes/).click();
  await expect(editor.toast('Connected Claude Code')).toBeVisible();

  const settings = readFileSync(join(project.root, '.mcp.json'), 'utf8');
  const entry = JSON.parse(settings).mcpServers.decisions;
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
  await expect(editor.toast('Disconnected Claude Code')).toBeVisible();
  const left = Object.entries(snapshot(project.root)).filter(([file]) => !file.startsWith('.paqad'));
  expect(Object.fromEntries(left)).toEqual(before);
});

test('it offers all projects first, allows nothing unasked, and leaves a fresh clone as it is', async ({
  openEditor,
  project,
  launcher,
}) => {
  const home = new Project(launcher.home);
  home.write('.claude/settings.json', '{}');
  project.writePacket('pending', openPacket());
  project.writePacket('resolved', resolvedPacket());
  project.initGit().commit('Start');
  const everything = () => [snapshot(project.root), Object.keys(snapshot(join(project.root, '.git')))];
  const before = everything();
  const editor = await openEditor();
  await editor.showSidebar();
  await panelOf(editor.panel).shows('Which queue do we use?');
  const { page, row, preview, previewed } = setupIn(editor);

  await editor.palette('Decisions: Connect an Agent');
  await expect(row('This project only')).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(row('Gemini CLI')).toBeVisible();
  await page.keyboard.press('Enter');
  expect(await previewed()).toMatch(/for all your projects:[^]*~\/\.claude\.json/);
  expect(await previewed()).not.toContain('"permissions"');
  await page.keyboard.press('Escape');

  await editor.palette('Decisions: Connect an Agent');
  await row('All my projects').click();
  await row('without asking').click();
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK', exact: true }).click();
  await row(/Make \d+ changes/).click();
  await expect(editor.toast('Connected Claude Code')).toBeVisible();
  const settings = () => readFileSync(join(home.root, '.claude/settings.json'), 'utf8');
  expect(JSON.parse(settings()).permissions.allow).toEqual(['mcp__decisions']);

  await preview('Disconnect an Agent');
  await row(/Make \d+ changes/).click();
  await expect(editor.toast('Disconnected Claude Code')).toBeVisible();
  expect([settings(), everything()]).toEqual(['{}', before]);
  rmSync(join(home.root, '.claude'), { recursive: true });
});

test("it offers to update the first release's entries, and takes no for an answer", async ({ openEditor, project }) => {
  const write = (file: keyof typeof FIRST_SETUP) => project.write(file, FIRST_SETUP[file]);
  write('.codex/hooks.json');
  const editor = await openEditor();
  const { row, previewed } = setupIn(editor);
  await editor.toast('newer setup for Codex').getByRole('button', { name: 'Keep As Is' }).click();

  write('.mcp.json');
  write('.claude/settings.json');
  await editor.reload();
  await editor.toast('newer setup for Claude Code in').getByRole('button', { name: 'Review Update' }).click();
  expect(await previewed()).toMatch(/Update Claude Code:[^]*\n\+.*"PermissionRequest"/);
  await row(/Make \d+ changes/).click();
  await expect(editor.toast('Updated Claude Code')).toBeVisible();
  const read = (file: string) => readFileSync(join(project.root, file), 'utf8');
  expect(read('.claude/settings.json')).toContain('"decision-panel hook claude --wait 604800; exit 0"');
  expect(read('.codex/hooks.json')).toBe(FIRST_SETUP['.codex/hooks.json']);
});

test('VS Code chat gets no second set of tools from a server that it starts', async ({ openEditor, project }) => {
  const server = { command: process.execPath, args: [CLI, 'mcp'] };
  const control = { ...server, env: { DECISION_PANEL_EDITOR: 'another' } };
  project.write('.vscode/mcp.json', { servers: { decisions: server, control } });
  const editor = await openEditor();
  const offering = () =>
    editor.evaluate((vscode) => vscode.lm.tools.map(({ name }) => name).filter((name) => name.endsWith('add_task')));
  await expect
    .poll(async () => {
      await editor.command('workbench.mcp.startServer', '*', {
        waitForLiveTools: true,
        promptType: 'never',
        autoTrustChanges: true,
      });
      return (await offering()).sort();
    })
    .toEqual(['add_task', expect.stringMatching(/^mcp_/)]);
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
