// Previews, rankings, follow-ups, threads and the overview, in the real editor.
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { findings, LIVE_PLAN, NINE_STEPS, writeShop } from '../support/livePlan';
import { Project } from '../support/project';
import { violations } from './support/axe';
import { THEMES, type Theme } from './support/editor';
import { expect, test } from './support/fixtures';
import { answerPlan, planWithUser } from './support/livePlan';
import { panelOf } from './support/panel';
import { readTheQuestion, sharedWindow } from './support/sharedWindow';

const shared = sharedWindow();
const WAIT = ['--asked-by', 'Claude Code'];
const values = ({ answers }: any) => answers.map(({ value, values }: any) => values ?? value);
const [API, , , , ROLLOUT] = LIVE_PLAN.decisions;

test.beforeEach(() => shared.editor.command('workbench.action.closeAllEditors'));

for (const place of ['sidebar', 'tab'])
  test(`a whole plan is answered by keyboard in the ${place}, and axe finds nothing in any theme`, async () => {
    test.setTimeout(300_000);
    const { editor, project } = shared;
    writeShop(project);
    await editor.setSidebarWidth(250);
    const result = planWithUser(project);
    await expect(shared.panel.heading).toContainText('How do clients');
    await editor.command(place === 'tab' ? 'decisionPanel.openInTab' : 'decisionPanel.open');
    const panel = place === 'tab' ? panelOf(editor.tab) : shared.panel;
    const themes = Object.keys(THEMES) as Theme[];
    await answerPlan(editor, panel, async (sight) => {
      if (!['code', 'diff', 'image', 'thread', 'ranking', 'summary'].includes(sight)) return;
      for (const theme of themes.reverse()) {
        await editor.setTheme(theme);
        await expect(async () => expect(await violations(panel.frame), `${sight}, ${theme}`).toEqual([])).toPass({
          timeout: 5000,
        });
        await editor.page.screenshot({ path: test.info().outputPath(`${place}-${sight}-${theme}.png`) });
      }
      const { scrollWidth, clientWidth } = await panel.frame
        .locator('html')
        .evaluate(({ scrollWidth, clientWidth }) => ({ scrollWidth, clientWidth }));
      expect(scrollWidth).toBe(clientWidth);
      if (sight === 'image')
        expect(await panel.frame.getByRole('img').evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(300);
      if (sight !== 'code') return;
      const colours = await panel.frame
        .locator('.preview pre span')
        .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
      expect(new Set(colours).size).toBeGreaterThan(1);
      const [options, preview] = await Promise.all(
        ['.choices', '.preview'].map((part) => panel.frame.locator(part).boundingBox()),
      );
      expect(preview!.x >= options!.x + options!.width).toBe(place === 'tab');
    });
    const done = await result;
    expect([values(done), done.closed]).toEqual([
      ['iterator', 'both', 'no', ['admin', 'web', 'app']],
      [{ id: 'interval', reason: 'not_applicable' }],
    ]);
    expect((await project.cli(['check'])).code).toBe(0);

    await editor.command('decisionPanel.openDecision', { root: project.root, id: done.answers[1].decisionId });
    await expect(editor.tab.locator('.remark')).toHaveText([
      /Does a socket reconnect/,
      /Claude Code.*WebSocket stays/,
      /fall back/,
      /Added: Events, else polling/,
    ]);
    expect(await editor.tab.getByRole('img').evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(300);
    expect(await violations(editor.tab)).toEqual([]);
    await editor.page.screenshot({ path: test.info().outputPath(`${place}-page.png`) });
    await editor.setSidebarWidth(300);
  });

test('a ranking is dragged into order, and the tab shows the same', async () => {
  const { editor, project, panel } = shared;
  const result = project.call('collect_decisions', { decisions: [ROLLOUT] }, WAIT);
  await panel.shows(ROLLOUT.problem);
  await editor.command('decisionPanel.openInTab');
  const rows = panel.frame.getByRole('option');
  await expect(editor.tab.getByRole('option')).toHaveCount(3);
  await rows.last().dragTo(rows.first(), { targetPosition: { x: 40, y: 4 }, steps: 6 });
  await rows.last().hover();
  await rows.last().getByTitle('Move up').click();
  await expect(editor.tab.getByRole('option')).toHaveText([/Phone app/, /Admin tool/, /Web shop/]);
  await panel.button('Confirm').click();
  expect(values(await result)).toEqual([['app', 'admin', 'web']]);
});

test('a selected passage is quoted in a remark, under a label that stays', async () => {
  const { project, panel } = shared;
  const result = project.call('collect_decisions', { decisions: [API] }, WAIT);
  await panel.frame.locator('.context code').selectText();
  await panel.button('Quote').click();
  await shared.editor.page.keyboard.type('Who else calls it?');
  const label = panel.frame.locator('#note label');
  expect((await label.boundingBox())!.width).toBeGreaterThan(50);
  await panel.button('Discuss').click();
  expect((await result).feedback.text).toBe('> getOrder()\n\nWho else calls it?');
  await expect(panel.frame.locator('.thread blockquote')).toHaveText('getOrder()');
});

test('a long plan is not approved while most of it is folded away, and is whole in a tab', async () => {
  const { editor, project, panel } = shared;
  const result = project.call(
    'collect_decisions',
    { decisions: [{ ...NINE_STEPS, context: `${NINE_STEPS.context}\n\n${NINE_STEPS.context}` }] },
    WAIT,
  );
  await panel.shows(NINE_STEPS.problem);
  await editor.command('decisionPanel.open');
  await readTheQuestion(editor);
  await editor.page.keyboard.press('Enter');
  await editor.page.keyboard.press('Enter');
  await expect(panel.notice).toContainText(/folded away|typed ahead/);
  await expect(panel.button('Show less')).toBeAttached();
  expect(project.names('resolved')).toEqual([]);
  await editor.command('decisionPanel.openInTab');
  await expect(editor.tab.getByText('Step 9').last()).toBeInViewport();
  await panel.button('Confirm').click();
  expect(values(await result)).toEqual(['approve']);
});

test('twelve findings are changed and accepted in the overview, off the record until the user says otherwise', async () => {
  const { editor, project, panel } = shared;
  const result = project.call('collect_decisions', findings(12, { record: false }), WAIT);
  await panel.button('6 more').click();
  await expect(panel.topic('Review finding 12')).toBeInViewport();
  await editor.page.screenshot({ path: test.info().outputPath(`strip.png`) });
  await panel.button('Overview').click();
  await panel.frame.getByRole('radiogroup', { name: 'check3()' }).getByRole('radio', { name: 'Not a bug' }).click();
  await editor.page.keyboard.press('ArrowDown');
  await editor.page.keyboard.press('2');
  for (const theme of ['high-contrast', 'light', 'dark'] as const) {
    await editor.setTheme(theme);
    await expect(async () => expect(await violations(panel.frame)).toEqual([])).toPass({ timeout: 5000 });
    await editor.page.screenshot({ path: test.info().outputPath(`overview-${theme}.png`) });
  }
  await panel.button('Accept 12').click();
  expect(values(await result)).toEqual(['fix', 'fix', 'skip', 'later', ...Array(8).fill('fix')]);
  await expect(panel.frame.getByText('Off the record')).toBeVisible();
  await expect(panel.button('Stage decisions')).toBeHidden();
  expect(project.git('status', '--porcelain', '.paqad')).toBe('');

  await editor.palette('Put Answers on Record');
  await editor.picks.filter({ hasText: 'check12()' }).click();
  await editor.page.keyboard.press('Enter');
  await panel.button('Stage decisions').click();
  await expect(panel.button('Stage decisions')).toBeHidden();
  expect(project.git('diff', '--cached', '--name-only')).toBe(`.paqad/decisions/resolved/${project.names('resolved')}`);
  project.git('rm', '-rq', '--cached', '.paqad');
  await expect(panel.button('Stage decisions')).toBeVisible();
  await editor.command('notifications.clearAll');
});

test('markup, scripts, command links and foreign images do nothing in any new field', async () => {
  const { editor, project, panel } = shared;
  const requests: unknown[] = [];
  const server = createServer((request, response) => response.end(void requests.push(request.url)));
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const remote = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const outside = new Project();
  writeShop(outside);
  const secret = join(outside.root, 'docs/path.svg');
  symlinkSync(secret, join(project.root, 'link.svg'));
  project.write(
    'own.svg',
    `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.ran=1"><image href="${remote}/in.png"/></svg>`,
  );
  const images = [
    `${remote}/a.png`,
    secret,
    `../${secret.split('/').slice(-3).join('/')}`,
    `file://${secret}`,
    'link.svg',
    'data:image/png;base64,AAAA',
    'src/cart.ts',
    'own.svg',
  ];
  const short = `<img src="${remote}/b.png" onerror="ran=1"><script>ran=1</script> \`<b>x</b>\` [go](command:workbench.action.closeSidebar)`;
  const long = [
    short,
    ...images.map((path) => `![i](${path})`),
    '```html" onclick="ran=1',
    short,
    '```',
    '```diff',
    `+${short}`,
    '```',
    '```ts',
    short,
    '```',
  ].join('\n\n');
  const suggestions = ['a', 'b'].map((value) => ({ value, label: value + short, preview: long }));
  const decisions = [
    { id: 'first', label: short, problem: short, suggestions, rank: true },
    { id: 'second', problem: 'Then?', suggestions, when: { topic: 'first', is: ['a'] } },
    ...findings(4).decisions.map((topic) => ({ ...topic, suggestions, recommendation: 'a' })),
  ];
  const { pending } = await project.call('collect_decisions', { title: short, decisions });
  await panel.discuss(`> ${short}\n${long}`);
  await project.call('reply_to_decision', {
    id: pending[0].decisionId,
    text: long,
    suggestions: [{ value: 'c', label: short, preview: long }],
  });

  const expectInert = async (frame: typeof panel.frame, ownImages: number) => {
    await expect(frame.locator('main')).toContainText('<script>ran=1</script>');
    await expect(frame.locator('main img')).toHaveCount(ownImages);
    await expect(
      frame.locator(
        'main :is(script, b, [onclick], [onerror], a:not([href="#"]), img:not([alt="i"][src^="data:image/svg"]))',
      ),
    ).toHaveCount(0);
    expect(await frame.locator('body').evaluate(() => 'ran' in window)).toBe(false);
  };
  await expect(panel.frame.locator('.reply')).toContainText(`[image not shown: i (${remote}/a.png)]`);
  await expectInert(panel.frame, 2);
  await panel.button('Overview').click();
  await expectInert(panel.frame, 0);
  await panel.button('Cancel').click();
  await panel.frame.getByRole('button', { name: 'Second:' }).click();
  await expect(panel.frame.getByText('Asked only if')).toBeVisible();
  await expectInert(panel.frame, 0);
  await project.call('resolve_decision', { id: pending[0].decisionId, selected: ['b', 'c', 'a'] });
  await editor.command('decisionPanel.openDecision', { root: project.root, id: pending[0].decisionId });
  await expectInert(editor.tab, 4);
  expect(requests).toEqual([]);
  server.close();
  outside.remove();
});
