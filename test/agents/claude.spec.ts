// The real Claude Code's own question tool and its clarify blocks, beside the real panel.
import { join } from 'node:path';
import { expect } from '../editor/support/fixtures';
import { readTheQuestion } from '../editor/support/sharedWindow';
import { CLARIFY_MESSAGE, DIALOG_QUESTIONS } from '../support/agents';
import { CLI, type Project } from '../support/project';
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

const STORAGE_ONLY = { tool: 'AskUserQuestion', input: { questions: DIALOG_QUESTIONS.slice(0, 1) } };
const DIALOG = /enter to select/;

test("a thread on Claude's own question adds the option that it gets back", async ({ agents, project, openEditor }) => {
  await agents.setup('claude');
  const editor = await openEditor();
  const panel = await editor.showPanel();
  const options = [
    { label: 'Tabs', description: 'One at a time.' },
    { label: 'One page', description: 'All at once.' },
  ];
  const replying = (more: object) => (result: string) => ({
    tool: 'reply_to_decision',
    input: { id: /D-\w{26}/.exec(result)![0], ...more },
  });
  const { model } = await agents.open('claude', [
    { ...ASK, input: { questions: [{ question: 'Which layout?', header: 'Layout', multiSelect: false, options }] } },
    replying({ text: 'Tabs are hard to reach there.' }),
    replying({
      text: 'A drawer would do.',
      suggestions: [{ value: 'drawer', label: 'A drawer' }],
      recommendation: 'drawer',
    }),
  ]);
  await panel.shows('Which layout?');
  await panel.discuss('And on a phone?');
  await expect(panel.frame.getByText('hard to reach there')).toBeVisible({ timeout: 30_000 });
  await panel.discuss('What then?');
  await expect(panel.option('A drawer')).toBeChecked({ timeout: 30_000 });
  await readTheQuestion(editor);
  await panel.button('Confirm').click();
  await expect.poll(() => model.results[2]).toMatch(/complete[^]*A drawer/);
  expect(project.packets('resolved')).toMatchObject([{ chosen: 'drawer', discussion: { length: 4 } }]);
});

test('a question is on both screens: each side wins once, Discuss reaches the model, and Escape closes the card', async ({
  agents,
  project,
  openEditor,
}) => {
  test.slow();
  await agents.setup('claude');
  const editor = await openEditor();
  const panel = await editor.showPanel();
  const asking = (after: string) => ({ ...STORAGE_ONLY, after });
  const { model, terminal } = await agents.open('claude', [
    asking('Carts live in memory, so a deploy empties them.'),
    asking('The admin tool has carts too.'),
    { ...ASK, after: 'Two things before the release.' },
    { say: 'CI takes a minute. Shall I continue?' },
    { ...ASK, after: 'Here are the rest.' },
    asking('One more shop.'),
  ]);
  const onBothScreens = async (lead: string) => {
    await terminal.shows(new RegExp(`${lead}[^]*${DIALOG.source}`));
    await expect(panel.frame.getByText(lead)).toBeVisible({ timeout: 30_000 });
    await expect(panel.presence).toContainText('Claude Code is waiting');
    await expect(panel.frame.getByText('Answer here or in its own dialog')).toBeVisible();
  };

  await onBothScreens('a deploy empties them.');
  await panel.button('Confirm').click();
  await expect.poll(() => model.results[0]).toContain('"Postgres (Recommended)"');

  await onBothScreens('The admin tool has carts too.');
  const card = project.names('pending');
  terminal.keys('2');
  await expect.poll(() => model.results[1]).toContain('"Redis"');
  expect(project.names('resolved').slice(1)).toEqual(card);

  await onBothScreens('Two things before the release.');
  await panel.answer('Redis');
  await panel.shows(CHECKS);
  await panel.discuss('How slow is CI?');
  await terminal.shows('Shall I continue?');
  expect(model.results[2]).toMatch(/paused[^]*"Redis"[^]*How slow is CI\?/);
  expect(terminal.screen()).not.toMatch(DIALOG);
  await terminal.type('Yes, go on');
  await onBothScreens('Here are the rest.');
  await panel.answer('Browser tests');
  await expect.poll(() => model.results[3]).toMatch(/"Redis"[^]*"Browser tests"/);
  expect(project.names('withdrawn')).toEqual([]);

  await panel.button('Next').click();
  await onBothScreens('One more shop.');
  terminal.keys('Escape');
  await expect(panel.notice).toContainText('Withdrawn');
  await expect(panel.button('Confirm')).toBeHidden();
  expect([project.names('pending').length, project.names('withdrawn').length]).toEqual([0, 1]);
  expect(record(project)).toEqual([
    'postgres via panel',
    'redis via host',
    'redis via panel',
    'browser-tests via panel',
  ]);
});

test("the first release's hooks still ask in the panel and hand back, and a clarify block is answered there", async ({
  agents,
  project,
  openEditor,
}) => {
  await agents.setup('claude');
  const command = (flags = '') => [{ type: 'command', command: `"${process.execPath}" "${CLI}" hook claude${flags}` }];
  const hooks = {
    PreToolUse: [{ matcher: 'AskUserQuestion', hooks: command(' --wait 3600') }],
    PostToolUse: [{ matcher: 'AskUserQuestion', hooks: command() }],
    Stop: [{ hooks: command(' --wait 3600') }],
  };
  for (const file of ['settings.json', 'settings.local.json']) project.write(`.claude/${file}`, { hooks });
  const editor = await openEditor();
  const panel = await editor.showPanel();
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

for (const move of [STORAGE_ONLY, { tool: 'collect_decisions', input: { title: 'Confirm', decisions: [STORE] } }])
  test(`two sessions that ask the same with ${move.tool} get two cards, and each its own answer`, async ({
    agents,
    project,
    openEditor,
  }) => {
    await agents.setup('claude');
    const editor = await openEditor();
    const panel = await editor.showPanel();
    const first = await agents.open('claude', [move]);
    await panel.shows(STORAGE);
    const second = await agents.open('claude', [move]);
    await expect(panel.frame.getByText('Also open, with an agent waiting')).toBeVisible({ timeout: 60_000 });
    expect(project.names('pending')).toHaveLength(2);

    await panel.answer('Redis');
    await first.terminal.shows('Finished.');
    expect([second.model.results, project.names('pending').length]).toEqual([[], 1]);
    await expect(panel.frame.getByText('Also open, with')).toBeHidden();
    await panel.answer('Postgres');
    await second.terminal.shows('Finished.');
    const answerOf = ({ model }: typeof first) => /(?:"value":|\?"=)"(\w+)/.exec(model.results[0])?.[1];
    expect([answerOf(first), answerOf(second)]).toEqual(['Redis', 'Postgres']);
  });
