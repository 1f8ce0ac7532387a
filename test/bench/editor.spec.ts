import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { Chat } from '../editor/support/chat';
import type { Editor } from '../editor/support/editor';
import { expect, test } from '../editor/support/fixtures';
import { panelOf } from '../editor/support/panel';
import { CLI, Project } from '../support/project';
import { openPacket } from '../support/samples';
import { fillHistory, writer } from './history';
import { median, report } from './report';
import { enterUntilDrawn, idleCpu, openPanel, rounds, threeTopics, whenShown } from './window';

test.use({ extraExtensions: [join(__dirname, 'extension')] });

const CAROUSEL = '[class*=question-carousel]';

function forCarousel({ decisions }: ReturnType<typeof threeTopics>) {
  const questions = decisions.map(({ label, problem, suggestions }) => ({
    header: label,
    question: problem,
    options: suggestions.map(({ label }) => ({ label })),
  }));
  return { questions };
}

/** Has a chat participant call a tool, and cancels the call after `meanwhile`, which gives a time. */
async function duringCall(editor: Editor, name: string, input: object, meanwhile: () => Promise<number>) {
  await editor.evaluate(
    async (vscode, next) => void ((await vscode.extensions.getExtension('test.bench')!.activate()).next = next),
    { name, input },
  );
  await editor.command('workbench.action.chat.open', { query: '@bench go' });
  const time = await meanwhile();
  await editor.page.waitForTimeout(200);
  const calledAt: number = await editor.evaluate((vscode) => {
    const bench = vscode.extensions.getExtension('test.bench')!.exports;
    bench.source.cancel();
    return bench.calledAt;
  });
  await editor.command('workbench.action.chat.cancel');
  await editor.page.waitForTimeout(400);
  return { time, calledAt };
}

function withdrawList(editor: Editor, project: Project) {
  return editor.command('decisionPanel.withdrawDecision', { id: project.packets('pending')[0].collection.id });
}

test('tool call to visible question', async ({ openEditor, project }) => {
  const editor = await openEditor();
  await editor.evaluate(async (vscode) => (await vscode.extensions.getExtension('test.bench')!.activate()).openFloor());
  const chat = await Chat.open(editor);
  const panel = await openPanel(editor);
  const floor = editor.page
    .frameLocator('iframe.webview[src*="extensionId=test.bench"]')
    .frameLocator('#active-frame')
    .locator('body');

  async function call(name: string, input: object, shown: () => Promise<number>) {
    const { time, calledAt } = await duringCall(editor, name, input, shown);
    return time - calledAt;
  }

  const times = { ours: [] as number[], floor: [] as number[], peer: [] as number[] };
  for (const round of rounds()) {
    const question = `Question ${round}?`;
    const list = threeTopics(question);
    times.floor.push(await call('bench_floor', list, await whenShown(floor, question)));
    times.ours.push(await call('collect_decisions', list, await whenShown(panel, question, 'h2')));
    await withdrawList(editor, project);
    times.peer.push(
      await call('vscode_askQuestions', forCarousel(list), await whenShown(chat.view, question, CAROUSEL)),
    );
  }
  const what = 'Tool call to visible question';
  report({
    what,
    unit: 'ms',
    ours: median(times.ours),
    baseline: ['a tool that only posts to an empty webview', median(times.floor)],
    target: 1.25,
  });
  report({ what, unit: 'ms', ours: median(times.ours), baseline: ['`vscode_askQuestions`', median(times.peer)] });
});

test('Enter to the next topic', async ({ openEditor, project }) => {
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  const body = await openPanel(editor);
  const panel = panelOf(editor.panel);

  const times = { ours: [] as number[], peer: [] as number[] };
  for (const round of rounds()) {
    const list = threeTopics(`Question ${round}?`);
    const [first, second] = list.decisions;
    const { label } = first.suggestions[0];
    const ours = await duringCall(editor, 'collect_decisions', list, async () => {
      await panel.shows(first.problem);
      await panel.option(label).click();
      return enterUntilDrawn(body, second.problem, 'h2');
    });
    expect(project.packets('resolved')).toHaveLength(round + 1);
    await withdrawList(editor, project);
    const peer = await duringCall(editor, 'vscode_askQuestions', forCarousel(list), async () => {
      await chat.view.locator('.chat-question-list', { hasText: label }).focus();
      return enterUntilDrawn(chat.view, second.problem, CAROUSEL);
    });
    times.ours.push(ours.time);
    times.peer.push(peer.time);
  }
  report({
    what: 'Enter to the next topic on screen',
    unit: 'ms',
    ours: median(times.ours),
    baseline: ['`vscode_askQuestions`', median(times.peer)],
    target: 1.5,
  });
});

test('across processes', async ({ openEditor, project }) => {
  project.write('.paqad/decisions/pending/.gitkeep', '');
  const editor = await openEditor();
  await editor.evaluate((vscode) => {
    const watcher = vscode.workspace.createFileSystemWatcher('**/.paqad/decisions/**');
    (globalThis as any).createdAt = {};
    watcher.onDidCreate(({ path }) => ((globalThis as any).createdAt[path.split('/').at(-1)!] ??= Date.now()));
  });
  const body = await openPanel(editor);
  const panel = panelOf(editor.panel);
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: project.root }));

  const times = { shown: [] as number[], watcher: [] as number[], delivered: [] as number[] };
  for (const round of rounds()) {
    const packet = openPacket({ title: `Question ${round}?` });
    const shown = await whenShown(body, packet.title, 'h2');
    const writtenAt = Date.now();
    project.writePacket('pending', packet);
    await editor.page.waitForTimeout(600);
    times.shown.push((await shown()) - writtenAt);
    times.watcher.push(
      (await editor.evaluate((_vscode, name) => (globalThis as any).createdAt[name], `${packet.id}.json`)) - writtenAt,
    );
    await editor.command('decisionPanel.withdrawDecision', { id: packet.id });

    const list = { decisions: threeTopics(`Last question ${round}?`).decisions.slice(0, 1) };
    const result = client
      .callTool({ name: 'collect_decisions', arguments: list })
      .then(({ structuredContent }) => ({ structuredContent, at: Date.now() }));
    await panel.shows(list.decisions[0].problem);
    await editor.page.waitForTimeout(700);
    // The page presses Confirm by itself, so that driving it is not part of the time.
    await body.evaluate(() =>
      setTimeout(() => {
        (window as any).pressedAt = Date.now();
        document.querySelector<HTMLElement>('[data-decides]')!.click();
      }, 200),
    );
    const { structuredContent, at } = await result;
    expect(structuredContent).toMatchObject({ status: 'complete' });
    times.delivered.push(at - (await body.evaluate(() => (window as any).pressedAt)));
    await editor.page.waitForTimeout(1000);
  }
  await client.close();
  const baseline: [string, number] = ["VS Code's file watcher alone", median(times.watcher)];
  report({
    what: 'Packet from another process to visible question',
    unit: 'ms',
    ours: median(times.shown),
    baseline,
    target: 0.5,
  });
  report({
    what: "Confirm to the MCP client's result",
    unit: 'ms',
    ours: median(times.delivered),
    baseline,
    target: 0.5,
  });
});

/** Reloads the window, and times the extension's activation and its first question. */
async function restart(editor: Editor) {
  await editor.reload();
  const shownAt = await editor.panel.locator('h2').evaluate(
    // The page is blank until the question is on it.
    () =>
      new Promise<number>((resolve) =>
        new PerformanceObserver((found) => {
          const [paint] = found.getEntriesByName('first-contentful-paint');
          if (paint) resolve(performance.timeOrigin + paint.startTime);
        }).observe({ type: 'paint', buffered: true }),
      ),
  );
  const marks = await editor.evaluate(
    () => (globalThis as any).MonacoPerformanceMarks.getMarks() as { name: string; startTime: number }[],
  );
  const indexOf = (step: string) =>
    marks.findIndex(({ name }) => name === `code/extHost/${step}/decision-panel.decision-panel`);
  // Both steps are synchronous, so any next mark ends them. Our own "didActivate" waits for other extensions.
  const duration = (step: string) => marks[indexOf(step) + 1].startTime - marks[indexOf(step)].startTime;
  // Lets this window finish, so that its work is not part of the next one's time.
  await editor.page.waitForTimeout(5000);
  return {
    activation: duration('willLoadExtensionCode') + duration('willActivateExtension'),
    loading: duration('willLoadExtensionCode'),
    question: shownAt - marks[indexOf('willLoadExtensionCode')].startTime,
  };
}

test('start-up', async ({ openEditor }) => {
  const windows = [];
  for (const count of [0, 10_000]) {
    const project = fillHistory(new Project(), count);
    project.writePacket('pending', openPacket());
    const editor = await openEditor({ path: project.root });
    await openPanel(editor);
    windows.push({ project, editor, runs: [] as Awaited<ReturnType<typeof restart>>[] });
  }
  // The windows take turns, so that both meet the same noise.
  for (let round = 0; round < 11; round++) for (const { editor, runs } of windows) runs.push(await restart(editor));
  const [none, large] = windows.map(({ runs }) => ({
    activation: median(runs.map((run) => run.activation)),
    loading: median(runs.map((run) => run.loading)),
    question: median(runs.map((run) => run.question)),
  }));
  for (const { editor, project } of windows) {
    await editor.close();
    project.remove();
  }
  report({
    what: 'First question after start-up, with 10,000 resolved',
    unit: 'ms',
    ours: large.question,
    baseline: ['the same with none', none.question],
    target: 1.2,
  });
  report({ what: 'Activation, with 10,000 resolved', unit: 'ms', ours: large.activation, target: 50 });
  report({ what: 'Of that, loading the code', unit: 'ms', ours: large.loading });
});

test('the extension host at 10,000 decisions', async ({ openEditor, project }) => {
  const source = fillHistory(new Project(), 10_000);
  const editor = await openEditor();
  await openPanel(editor);
  const megabytes = () =>
    editor.evaluate(() => {
      const { getBuiltinModule } = process;
      getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
      getBuiltinModule('node:vm').runInNewContext('gc')();
      const { heapUsed, external } = process.memoryUsage();
      return (heapUsed + external) / 2 ** 20;
    });
  const before = await megabytes();
  await editor.evaluate(() =>
    ((globalThis as any).delay = process
      .getBuiltinModule('node:perf_hooks')
      .monitorEventLoopDelay({ resolution: 1 })).enable(),
  );

  // The history arrives, as by a checkout. Then it is shown, searched and added to, with precedents on.
  renameSync(source.path('..'), project.path('..'));
  await expect(editor.sidebar.getByRole('treeitem').first()).toBeVisible({ timeout: 60_000 });
  const { words } = writer(3);
  for (const round of rounds(5)) {
    expect((await editor.command('decisionPanel.searchDecisions', { query: words(3) })).results.length).toBeGreaterThan(
      0,
    );
    const { id } = await editor.command('decisionPanel.createDecision', {
      title: `${words(8)} ${round}?`,
      context: words(40),
      options: ['a', 'b'],
    });
    await editor.page.waitForTimeout(1000);
    await editor.command('decisionPanel.resolveDecision', { id, chosen: 'a' });
    await editor.command('decisionPanel.listOpenDecisions');
    await editor.page.waitForTimeout(2000);
  }
  const stall = await editor.evaluate(() => ((globalThis as any).delay.disable(), (globalThis as any).delay.max / 1e6));
  report({ what: 'Longest stall of the extension host at 10,000', unit: 'ms', ours: stall, target: 50 });
  report({
    what: 'Memory added at 10,000, search index included',
    unit: 'MB',
    ours: (await megabytes()) - before,
    target: 100,
  });

  project.writePacket('pending', openPacket());
  const idle = await idleCpu(editor);
  report({ what: 'Idle CPU of the whole extension host, a question open', unit: '%', ours: idle, target: 0.5 });
  source.remove();
});
