import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO_LIST, makeDemoProject } from '../../scripts/lib/demo.mjs';
import { THEMES, type Theme } from '../editor/support/editor';
import { expect, test } from '../editor/support/fixtures';
import { answerPlan, planWithUser } from '../editor/support/livePlan';
import { panelOf } from '../editor/support/panel';
import { writeShop } from '../support/livePlan';
import { Project, ROOT } from '../support/project';

const OUT = join(ROOT, 'media/screenshots');
const [STORAGE, GUESTS] = DEMO_LIST.decisions.map(({ problem }: any) => problem);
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
  const shop = new Project(join(scratch.root, 'shop')).initGit();
  writeShop(shop);
  shop.commit('Poll for orders');
  const editor = await openEditor({
    path: shop.root,
    settings: QUIET,
    browser: { viewport: { width: 1040, height: 800 } },
  });
  const panel = panelOf(editor.panel);
  await editor.openFile(join(shop.root, 'src/orders.ts'), 7);
  await editor.showSidebar();
  await editor.setSidebarWidth(440);
  await editor.sidebar.getByRole('button', { name: 'History Section' }).click();
  await editor.page.mouse.move(1030, 600);
  await expect(panel.frame.getByText('Nothing to decide')).toBeVisible();
  await editor.page.waitForTimeout(3000);

  const result = planWithUser(shop);
  await expect(panel.heading).toContainText('How do clients');
  await editor.command('decisionPanel.open');
  const frames: string[] = [];
  await answerPlan(editor, panel, async (sight) => {
    await editor.page.waitForTimeout(700);
    const path = join(scratch.root, `${frames.length}.png`);
    await editor.page.screenshot({ path });
    frames.push(`file '${path}'\nduration ${/code|added|summary/.test(sight) ? 3.2 : 1.9}`);
  });
  expect((await result).status).toBe('complete');

  const list = join(scratch.root, 'frames.txt');
  writeFileSync(list, [...frames, frames.at(-1)!.split('\n')[0]].join('\n'));
  const palette = 'split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none';
  ffmpeg('-f', 'concat', '-safe', '0', '-i', list, '-vf', palette, '-fps_mode', 'vfr', join(OUT, 'demo.gif'));
  const still = ['-vf', 'crop=440:700:48:32', '-preset', 'text', '-quality', '70'];
  ffmpeg('-i', join(scratch.root, '0.png'), ...still, join(OUT, 'demo.webp'));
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
  await editor.sidebar.getByRole('button', { name: 'History Section' }).click();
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

test('a preview and a thread in a tab', async ({ openEditor, project }) => {
  writeShop(project.initGit());
  const editor = await openEditor({ settings: QUIET, browser: { viewport: { width: 1000, height: 940 } } });
  await editor.command('workbench.action.closeSidebar');
  await editor.command('decisionPanel.openInTab');
  const result = planWithUser(project);
  await answerPlan(editor, panelOf(editor.tab), async (sight) => {
    if (sight === 'thread') await editor.page.locator('.part.editor').screenshot({ path: join(OUT, 'thread.png') });
  });
  await result;
});
