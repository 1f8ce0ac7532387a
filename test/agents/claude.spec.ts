// The real Claude Code's own question tool and its clarify blocks, answered in the real panel.
import { join } from 'node:path';
import { expect } from '../editor/support/fixtures';
import { panelOf } from '../editor/support/panel';
import { CLARIFY_MESSAGE, DIALOG_QUESTIONS } from '../support/agents';
import type { Project } from '../support/project';
import { test } from './hosts';

const [STORAGE, CHECKS] = DIALOG_QUESTIONS.map(({ question }) => question);
const ASK = { tool: 'AskUserQuestion', input: { questions: DIALOG_QUESTIONS } };
const user = { command: process.execPath, args: [join(__dirname, 'terminalUser.mjs')] };
/** Without a terminal, the tool is offered only if something else can answer its dialog. */
const args = [
  '--mcp-config',
  JSON.stringify({ mcpServers: { user } }),
  '--permission-prompt-tool',
  'mcp__user__answer',
];
const record = (project: Project) =>
  project
    .packets('resolved')
    .map(({ chosen, selected, resolved_by }) => `${selected ?? chosen} via ${resolved_by.via}`);

test('AskUserQuestion is discussed, answered and handed back in the panel, and so is a clarify block', async ({
  agents,
  project,
  openEditor,
}) => {
  await agents.setup('claude');
  const editor = await openEditor();
  await editor.showSidebar();
  const panel = panelOf(editor.panel);
  const { model, exit } = await agents.run('claude', [ASK, ASK, ASK, { say: CLARIFY_MESSAGE }], { args });

  await panel.shows(STORAGE);
  await expect(panel.option('Postgres')).toBeChecked();
  await panel.button('Confirm').click();
  await panel.shows(CHECKS);
  await panel.discuss('How slow is CI?');
  await expect.poll(() => model.results[0]).toMatch(/paused[^]*Postgres[^]*How slow is CI\?/);

  await expect(panel.presence).toContainText('Claude Code is waiting');
  await panel.answer('Browser tests');
  await expect.poll(() => model.results[1]).toMatch(/"Postgres \(Recommended\)"[^]*"Browser tests"/);

  await panel.button('Next').click();
  await panel.shows(STORAGE);
  await panel.button('Answer in the terminal instead').click();
  await expect.poll(() => model.results[2]).toMatch(/"Redis"[^]*"Browser tests"/);

  await panel.shows('Which export is too slow?');
  await panel.answer('The PDF report');
  expect(await exit).toMatchObject({ code: 0, stdout: expect.stringContaining('Finished.') });
  expect(model.requests[0]).toContain('decision-clarify');
  expect(model.requests.at(-1)).toMatch(/Your question was answered in the Decision Panel: \\?"The PDF report/);
  expect(record(project)).toEqual([
    'postgres via panel',
    'browser-tests via panel',
    'redis via host',
    'browser-tests via host',
    'the-pdf-report via panel',
  ]);
  expect(project.names('pending')).toEqual([]);
});

test("with no editor, what is answered in Claude Code's dialog is recorded once", async ({ agents, project }) => {
  await agents.setup('claude');
  const { model, exit } = await agents.run('claude', [ASK], { args });
  expect((await exit).code).toBe(0);
  expect(model.results[0]).toContain('"Redis"');
  expect(record(project)).toEqual(['redis via host', 'browser-tests via host']);
  expect([project.names('pending'), project.names('withdrawn')]).toEqual([[], []]);
});

const STORE = { id: 'store', problem: STORAGE, suggestions: ['Postgres', 'Redis'] };

for (const move of [
  { tool: 'AskUserQuestion', input: { questions: DIALOG_QUESTIONS.slice(0, 1) } },
  { tool: 'collect_decisions', input: { title: 'Confirm', decisions: [STORE] } },
])
  test(`two sessions that ask the same with ${move.tool} get two cards, and each its own answer`, async ({
    agents,
    project,
    openEditor,
  }) => {
    await agents.setup('claude');
    const editor = await openEditor();
    await editor.showSidebar();
    const panel = panelOf(editor.panel);
    const first = await agents.run('claude', [move], { args });
    await panel.shows(STORAGE);
    const second = await agents.run('claude', [move], { args });
    await expect(panel.frame.getByText('Also open, with an agent waiting')).toBeVisible({ timeout: 60_000 });
    expect(project.names('pending')).toHaveLength(2);

    await panel.answer('Redis');
    expect((await first.exit).code).toBe(0);
    expect([second.model.results, project.names('pending').length]).toEqual([[], 1]);
    await expect(panel.frame.getByText('Also open')).toBeHidden();
    await panel.answer('Postgres');
    expect((await second.exit).code).toBe(0);
    const answerOf = ({ model }: typeof first) => /(?:"value":|\?"=)"(\w+)/.exec(model.results[0])?.[1];
    expect([answerOf(first), answerOf(second)]).toEqual(['Redis', 'Postgres']);
  });
