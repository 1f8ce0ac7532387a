// Real hosts that have ended their turn, and what brings them the user's news.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitersOf } from '../../src/store/presence';
import { Store } from '../../src/store/store';
import { expect } from '../editor/support/fixtures';
import { announceEditor, answerAll, DIALOG_QUESTIONS } from '../support/agents';
import type { Project } from '../support/project';
import { CHECKOUT } from '../support/samples';
import { RECIPES, test, type HostId } from './hosts';
import type { Step } from './model';

const [SCOPE, STORAGE] = CHECKOUT.decisions;
const ASK = { tool: 'collect_decisions', input: { title: CHECKOUT.title, decisions: [SCOPE, STORAGE] } };
const PROMISE = 'Decision Panel will wake you';
const NEWS = /The user has ([\w ]+) ([LD]-\w+)\. Call wait_for_decisions/g;
const SLOWLY = { timeout: 60_000 };

const newsIn = (request = '') => [...request.matchAll(NEWS)];
const fetchNews: Step = (_result, request) => ({
  tool: 'wait_for_decisions',
  input: { id: newsIn(request).at(-1)?.[2], brief: true },
});

/** So that a call gives up in a second, and not in minutes. */
function shortenWaits(project: Project, host: HostId) {
  const file = { codex: '.codex/config.toml', gemini: '.gemini/settings.json' }[host as string] ?? '.mcp.json';
  const text = readFileSync(join(project.root, file), 'utf8');
  project.write(file, text.replace(/"mcp"(,\s*"--wait",\s*"\d+")?/, '"mcp", "--wait", "1"'));
}

const sleepers = (project: Project) => waitersOf(new Store(project.root).peek()).filter(({ idle }) => idle);

test('an idle Claude Code is woken by a remark, by Continue and by a late answer in the panel', async ({
  agents,
  project,
  openEditor,
}) => {
  test.setTimeout(240_000);
  await agents.setup('claude');
  shortenWaits(project, 'claude');
  const editor = await openEditor();
  const panel = await editor.showPanel();
  const turns = ['Redis costs more.', 'Waiting again.', 'Building it.'].flatMap((say) => [fetchNews, { say }]);
  const { model, terminal } = await agents.open('claude', [ASK, { say: 'I have asked.' }, ...turns]);
  await terminal.shows('I have asked.');
  expect(model.requests[1]).toContain(PROMISE);
  await expect.poll(() => sleepers(project), SLOWLY).toHaveLength(1);
  await expect(panel.presence).toContainText('Claude Code is waiting');

  await panel.answer('Cart only');
  await panel.shows(STORAGE.problem);
  await panel.discuss('What does Redis cost?');
  await terminal.shows('Redis costs more.');
  expect(JSON.parse(model.results[1])).toMatchObject({ status: 'paused', feedback: { text: 'What does Redis cost?' } });

  await panel.button('Continue').click();
  await terminal.shows('Waiting again.');
  expect(JSON.parse(model.results[2])).toMatchObject({ status: 'waiting', answered: 1, open: 1 });

  await panel.answer('Redis');
  await terminal.shows('Building it.');
  expect(JSON.parse(model.results[3]).answers).toMatchObject([{ value: 'cart' }, { value: 'redis' }]);
  expect(newsIn(model.requests.at(-1)).map(([, event]) => event)).toEqual([
    'left a remark on',
    'pressed Continue on',
    'dealt with',
  ]);
  await expect(panel.presence).toContainText('Claude Code has the result');
});

test("Claude Code is woken to resume its own dialog's questions, and when that answer is changed", async ({
  agents,
  openEditor,
}) => {
  await agents.setup('claude');
  const editor = await openEditor();
  const panel = await editor.showPanel();
  const ask = { tool: 'AskUserQuestion', input: { questions: DIALOG_QUESTIONS.slice(0, 1) } };
  const { model, terminal } = await agents.open('claude', [
    ask,
    { say: 'Shall we go on?' },
    ask,
    { say: 'Redis it is.' },
    fetchNews,
  ]);
  await panel.shows(DIALOG_QUESTIONS[0].question);
  await panel.discuss('Why not files?');
  await terminal.shows('Shall we go on?');
  await panel.button('Continue').click();
  await expect.poll(() => model.requests[2], SLOWLY).toContain('Call that tool again with exactly the same questions');
  await expect(panel.presence).toContainText('Claude Code is waiting');
  await panel.answer('Redis');
  await terminal.shows('Redis it is.');
  expect(model.results[1]).toContain('Redis');

  await panel.frame.getByRole('button', { name: /Where should carts/ }).click();
  await panel.button('Change answer').click();
  await panel.answer('Postgres');
  await terminal.shows('Finished.');
  expect(newsIn(model.requests.at(-1)).map(([, event]) => event)).toEqual(['changed an answer in']);
  expect(JSON.parse(model.results[2]).answers).toMatchObject([{ label: 'Postgres' }]);
});

test.describe('with an editor announced', () => {
  let editor: Awaited<ReturnType<typeof announceEditor>>;
  test.beforeEach(async ({ project }) => void (editor = await announceEditor(new Store(project.root))));
  test.afterEach(() => editor.stop());

  for (const host of ['claude', 'codex'] as const) {
    const { name } = RECIPES[host];

    test(`of two idle sessions of ${name}, an answer wakes the one that asked`, async ({ agents, project }) => {
      test.setTimeout(240_000);
      await agents.setup(host);
      shortenWaits(project, host);
      const script = [ASK, { say: 'I have asked.' }, fetchNews];
      const first = await agents.open(host, script);
      await first.terminal.shows('I have asked.');
      const own = project.packets('pending');
      const second = await agents.open(host, script);
      await second.terminal.shows('I have asked.');
      expect(first.model.requests[1]).toContain(PROMISE);
      await expect.poll(() => sleepers(project), SLOWLY).toHaveLength(2);

      await answerAll(new Store(project.root), own[0].collection.id);
      await first.terminal.shows('Finished.');
      expect(first.model.results[1]).toContain('"status":"complete"');
      expect(second.model.requests).toHaveLength(2);

      await second.terminal.type(host === 'claude' ? '/clear' : '/quit');
      await expect.poll(() => sleepers(project), SLOWLY).toEqual([]);
    });

    test(`${name} without a terminal is not told to end its turn, and ends when it does`, async ({
      agents,
      project,
    }) => {
      await agents.setup(host);
      shortenWaits(project, host);
      const { model, exit } = await agents.run(host, [ASK]);
      expect((await exit).code).toBe(0);
      expect(model.results[0]).toContain('"status":"waiting"');
      expect(model.requests[1]).not.toContain(PROMISE);
      expect(sleepers(project)).toEqual([]);
    });
  }

  test('a Claude Code that is killed leaves no live card', async ({ agents, project }) => {
    await agents.setup('claude');
    const ask = { tool: 'AskUserQuestion', input: { questions: DIALOG_QUESTIONS } };
    const { terminal } = await agents.open('claude', [ask]);
    await expect.poll(() => project.names('pending'), SLOWLY).toHaveLength(2);
    terminal.kill();
    await expect.poll(() => project.names('withdrawn')).toHaveLength(2);
    expect(waitersOf(new Store(project.root).peek())).toEqual([]);
  });

  test('a subagent of Claude Code is not told to end its turn', async ({ agents, project }) => {
    await agents.setup('claude');
    shortenWaits(project, 'claude');
    const delegate = { tool: 'Agent', input: { description: 'Ask', prompt: 'Ask for me', run_in_background: false } };
    const step: Step = (result, request) =>
      request.includes('Please begin') ? (result ? { say: 'Finished.' } : delegate) : result ? { say: 'Asked.' } : ASK;
    const { model } = await agents.open('claude', Array(10).fill(step), { args: ['--permission-mode', 'acceptEdits'] });
    const afterAsking = () => model.requests.find((request) => request.includes('silence is not consent'));
    await expect.poll(afterAsking, SLOWLY).toContain('Ask for me');
    expect(afterAsking()).not.toContain(PROMISE);
  });

  for (const host of ['gemini', 'copilot'] as const)
    test(`${RECIPES[host].name} gets the news with the next prompt`, async ({ agents, project }) => {
      await agents.setup('claude', host);
      shortenWaits(project, host);
      const args = host === 'gemini' ? ['--approval-mode', 'yolo'] : [];
      const { model, terminal } = await agents.open(host, [ASK, { say: 'I have asked.' }, fetchNews], { args });
      await terminal.shows('I have asked.');
      expect(model.requests[1]).not.toContain(PROMISE);
      await answerAll(new Store(project.root), project.packets('pending')[0].collection.id);
      await terminal.type('Anything new');
      await terminal.shows('Finished.');
      expect(newsIn(model.requests[2])).toHaveLength(1);
      expect(model.results[1]).toContain('"status":"complete"');
    });
});
