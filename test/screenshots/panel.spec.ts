import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO_LIST, makeDemoProject } from '../../scripts/lib/demo.mjs';
import { THEMES, type Theme } from '../editor/support/editor';
import { expect, test } from '../editor/support/fixtures';
import { panelOf } from '../editor/support/panel';
import { CLI, Project, ROOT } from '../support/project';

const OUT = join(ROOT, 'media/screenshots');
const [STORAGE, GUESTS, EXPIRY, PAYMENTS] = DEMO_LIST.decisions.map(({ problem }: any) => problem);
const QUIET = {
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'window.commandCenter': false,
  'git.enabled': false,
};

function ffmpeg(...args: string[]) {
  execFileSync('ffmpeg', ['-y', '-loglevel', 'error', ...args]);
}

test.beforeAll(() => mkdirSync(OUT, { recursive: true }));

test('the recording', async ({ openEditor, project: scratch }) => {
  const shop = new Project(makeDemoProject(join(scratch.root, 'shop')));
  shop.write('questions.json', DEMO_LIST);
  scratch.write('bin/decision-panel', `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`);
  chmodSync(join(scratch.root, 'bin/decision-panel'), 0o755);
  const editor = await openEditor({
    path: shop.root,
    settings: QUIET,
    browser: { viewport: { width: 1040, height: 740 } },
  });
  const { keyboard } = editor.page;
  const panel = panelOf(editor.panel);
  await editor.openFile(join(shop.root, 'src/cart.ts'), 7);
  await editor.showSidebar();
  await editor.setSidebarWidth(370);
  await editor.evaluate(
    (vscode, bin) => {
      const env = { PS1: '$ ', PATH: `${bin}:/usr/bin:/bin` };
      vscode.window.createTerminal({ name: 'agent', shellPath: '/bin/sh', env }).show();
    },
    join(scratch.root, 'bin'),
  );
  await expect(panel.frame.getByText('Nothing to decide')).toBeVisible();
  await editor.page.waitForTimeout(3000);

  const frames: string[] = [];
  async function frame(seconds: number) {
    await editor.page.waitForTimeout(seconds > 0.3 ? 700 : 100);
    const path = join(scratch.root, `${frames.length}.png`);
    await editor.page.screenshot({ path });
    frames.push(`file '${path}'\nduration ${seconds}`);
  }
  async function press(key: string, then: string, seconds: number) {
    await keyboard.press(key);
    await panel.shows(then);
    await frame(seconds);
  }

  await keyboard.type(
    'decision-panel call collect_decisions --asked-by Agent < questions.json | grep -E \'"(status|label)"\'\n',
  );
  await panel.shows(STORAGE);
  await editor.command('decisionPanel.open');
  await frame(3);
  await press('Enter', GUESTS, 1.6);
  await press('2', GUESTS, 0.9);
  await press('Enter', EXPIRY, 1.4);
  await press('3', EXPIRY, 0.4);
  for (const word of ['After ', '14 ', 'days']) {
    await keyboard.type(word);
    await frame(word === 'days' ? 0.8 : 0.25);
  }
  await press('Enter', PAYMENTS, 1.2);
  await press('2', PAYMENTS, 0.9);
  await press('Enter', 'All 4 decided', 4);

  const list = join(scratch.root, 'frames.txt');
  writeFileSync(list, [...frames, frames.at(-1)!.split('\n')[0]].join('\n'));
  const palette = 'split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none';
  ffmpeg('-f', 'concat', '-safe', '0', '-i', list, '-vf', palette, '-fps_mode', 'vfr', join(OUT, 'demo.gif'));
});

test('the four themes', async ({ openEditor, project }) => {
  makeDemoProject(project.root);
  const editor = await openEditor();
  const panel = panelOf(editor.panel);
  const [storage, guests, ...rest] = DEMO_LIST.decisions;
  void project.call('collect_decisions', { ...DEMO_LIST, decisions: [guests, storage, ...rest] }, [
    '--asked-by',
    'Claude Code',
  ]);
  await editor.showSidebar();
  await panel.shows(GUESTS);
  await panel.button('Confirm').click();
  await panel.shows(STORAGE);
  await editor.page.mouse.move(700, 400);
  const inputs = [];
  for (const theme of Object.keys(THEMES) as Theme[]) {
    await editor.setTheme(theme);
    await editor.page.waitForTimeout(1000);
    const path = join(project.root, `${theme}.png`);
    await editor.page.screenshot({ path, clip: { ...(await editor.sidebar.boundingBox())!, height: 560 } });
    inputs.push('-i', path);
  }
  ffmpeg(...inputs, '-filter_complex', 'hstack=4', join(OUT, 'themes.png'));
});
