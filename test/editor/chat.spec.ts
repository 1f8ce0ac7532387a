import { NEWEST } from '../../scripts/lib/editors.mjs';
import { wordingOf } from '../../src/core/question';
import { changeAnswer, confirmAnswer, type Reply } from '../../src/operations/actions/answers';
import { askList } from '../../src/operations/lists/ask';
import { requirePacket } from '../../src/store/packets';
import { Store } from '../../src/store/store';
import type { Project } from '../support/project';
import { CHECKOUT, resolvedPacket } from '../support/samples';
import { Chat, clarifyBlock } from './support/chat';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

// Older editors let only Copilot provide a model.
test.use({ version: NEWEST });

const STORE = `One thing first.\n${clarifyBlock('Where should carts be stored?', ['Postgres', 'Redis'])}`;
const MARKUP = '/pending [run](command:workbench.action.closeWindow) $(bug) **bold** <b>x</b> https://example.com';

/** The user, in another window's panel. */
function personIn(project: Project) {
  const store = new Store(project.root);
  const seen = (id: string) => ({ id, wording: wordingOf(requirePacket(store.peek(), id)) });
  return {
    answer: (id: string, reply: Reply) => confirmAnswer({ store, via: 'panel' }, seen(id), reply),
    change: (id: string, reply: Reply) => changeAnswer({ store, via: 'panel' }, { id, ...reply }),
  };
}

test('/clarify shows buttons, and a click is recorded and becomes the next message', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  await chat.send('@decisions /clarify Make carts survive a deploy', STORE);
  await expect(chat.buttons).toHaveText(['Postgres', 'Redis']);
  await expect(chat.response.locator('.rendered-markdown')).toHaveText(
    /^\s*One thing first\.\s*Where should carts be stored\?\s*$/,
  );
  await expect(chat.response).not.toContainText(/<<<|CLARIFY|open_ended/);

  await test.step('another extension cannot press a button', async () => {
    const [{ id }] = project.packets('pending');
    await editor.command('decisionPanel.pressChatButton', { id, picks: ['redis'] });
    await expect(editor.toast('out of date')).toBeVisible();
    await editor.command('decisionPanel.pressChatButton', id, 'redis');
    expect(project.names('resolved')).toEqual([]);
    await editor.command('notifications.clearAll');
  });

  await chat.script(`Redis it is.\n${clarifyBlock('What is the key prefix?', [])}`, 'Use cart:ID as the key.');
  await chat.press('Redis');
  await expect(chat.buttons).toHaveText(['Type your answer…']);
  await expect(chat.request).toHaveText(/@decisions\s+Redis/);
  expect(project.packets('resolved')).toMatchObject([
    { title: 'Where should carts be stored?', chosen: 'redis', resolved_by: { via: 'panel' } },
  ]);
  expect((await chat.requests())[1]!.slice(1)).toEqual(['Make carts survive a deploy', STORE, 'Redis']);

  await test.step('an open question takes typed text, and Escape answers nothing', async () => {
    const box = editor.page.locator('.quick-input-box input');
    await chat.press('Type your answer');
    await box.fill('never mind');
    await box.press('Escape');
    await chat.press('Type your answer');
    await box.fill('cart:');
    await box.press('Enter');
    await expect(chat.response).toContainText('Use cart:ID as the key.');
    expect((await chat.requests()).at(-1)!.at(-1)).toBe('cart:');
    expect(project.packets('resolved')[1]).toMatchObject({ chosen: 'other', options: [{ label: 'cart:' }] });
    expect(project.names('pending')).toEqual([]);
  });

  await chat.press('Give the request to an agent');
  await expect(chat.input).toContainText(/deploy.*stored\?\sRedis.*prefix\?\scart:/);
});

test('/clarify keeps text as text, swallows no block, and follows an answer given another way', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  await chat.send('@decisions /clarify a', 'Hm.\n<<<CLARIFY>>>\n{"question": "Which?", "options": [\n<<<END>>>');
  await expect(chat.response).toContainText(/<<<CLARIFY>>>\s*\{"question": "Which\?", "options": \[\s*<<<END>>>/);
  await chat.send('@decisions /clarify b', `Like so:\n\`\`\`\n${clarifyBlock('Quoted?', ['A', 'B'])}\n\`\`\``);
  await expect(chat.response).toContainText('Quoted?');
  await chat.send('@decisions /clarify c');
  await expect(chat.response).toContainText('The script has no reply left');
  expect(project.names('')).toEqual([]);

  await chat.send('@decisions /clarify d', clarifyBlock(MARKUP, [MARKUP, 'Other']));
  await expect(chat.buttons).toHaveCount(2);
  await expect(chat.response.locator('.rendered-markdown strong')).toHaveText([MARKUP, MARKUP]);
  await expect(
    chat.response.locator('.rendered-markdown :is(a, b, .codicon), .chat-command-button .codicon'),
  ).toHaveCount(0);
  await chat.script('Understood.');
  await chat.buttons.first().click();
  await expect(chat.response).toContainText('Understood.');
  expect((await chat.requests()).at(-1)!.at(-1)).toBe(MARKUP);

  await test.step('a remark is no answer, and a typed option counts as relayed', async () => {
    await chat.send('@decisions /clarify e', STORE);
    await chat.send('@decisions is Redis durable?', STORE);
    await expect(chat.buttons).toHaveText(['Postgres', 'Redis']);
    expect(project.names('pending')).toHaveLength(1);
    await chat.send('@decisions postgres', 'Good.');
    expect(project.packets('resolved').at(-1)).toMatchObject({ chosen: 'postgres', resolved_by: { via: 'agent' } });
  });

  await test.step('a note and an answer from the panel are pre-filled, not sent', async () => {
    await chat.send('@decisions /clarify f', STORE);
    const panel = await editor.showPanel();
    await expect(panel.presence).toContainText('@decisions is waiting');
    await panel.discuss('Cheaper?');
    await expect(chat.input).toHaveText(/^@decisions\sCheaper\?\s\(re:\s.Where/);
    await chat.send('@decisions Cheaper?', 'Postgres is.');
    await expect(panel.presence).toContainText('@decisions is waiting');
    await panel.answer('Redis');
    await expect(chat.input).toHaveText(/^@decisions\sRedis\s\(re:\s.Where/);
    await chat.press('Postgres');
    await expect(editor.toast('already answered: "Redis"')).toBeVisible();
    await expect(chat.request).toContainText('Cheaper?');
  });
});

test('an older /clarify button answers its own question only, and goes on with its own request', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  const jobs = clarifyBlock('Where should jobs be queued?', ['Postgres', 'Redis']);
  const heard = async () => (await chat.requests()).at(-1)!.slice(1);
  await chat.send('@decisions /clarify Keep carts', STORE);
  await chat.send('@decisions /clarify Queue jobs', jobs);

  await chat.script('Carts go to Redis.');
  await chat.pressEarlier('carts be stored', 'Redis');
  await expect(chat.response).toContainText('Carts go to Redis.');
  expect(project.packets('resolved')).toMatchObject([{ title: 'Where should carts be stored?', chosen: 'redis' }]);
  expect(await heard()).toEqual(['Keep carts', STORE, 'Redis']);
  await chat.send('@decisions And expiry?', 'A week.');
  expect(await heard()).toEqual(['Keep carts', STORE, 'Redis', 'Carts go to Redis.', 'And expiry?']);

  await chat.send('@decisions /pending');
  await chat.script('Jobs go to Postgres.');
  await chat.pressEarlier('jobs be queued', 'Postgres');
  await expect(chat.response).toContainText('Jobs go to Postgres.');
  expect(await heard()).toEqual(['Queue jobs', jobs, 'Postgres']);
  await chat.press('Give the request to an agent');
  await expect(chat.input).toHaveText(/^Queue\sjobs\s*Where.*queued\?\sPostgres$/);
});

test("an older hand-over button gives the thread's later answers too", async ({ openEditor }) => {
  const chat = await Chat.open(await openEditor());
  await chat.send('@decisions /clarify Keep carts', STORE);
  await chat.script('Redis it is.');
  await chat.press('Redis');
  await expect(chat.buttons).toHaveText(['Give the request to an agent']);
  await chat.send('@decisions And expiry?', clarifyBlock('How long?', ['A day', 'A week']));
  await chat.script('A week it is.');
  await chat.press('A week');
  await expect(chat.response).toContainText('A week it is.');
  const older = chat.view.locator('.interactive-response', { hasText: 'Redis it is.' });
  await chat.view.locator('.interactive-list').hover();
  await expect(async () => {
    await chat.view.page().mouse.wheel(0, -100);
    await older.locator('.chat-command-button .monaco-button').click({ timeout: 500 });
  }).toPass({ intervals: [0], timeout: 15_000 });
  await expect(chat.input).toContainText(/stored\?\sRedis.*long\?\sA\sweek/);
});

test("two chats with one block get two cards and never each other's answer, and a reason reaches the model", async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  const { answer } = personIn(project);
  await chat.send('@decisions /clarify Keep carts', STORE);
  await editor.command('workbench.action.chat.newChat');
  await chat.send('@decisions /clarify Keep wish lists', STORE);
  expect(project.names('pending')).toHaveLength(2);
  const [first, second] = project.packets('pending');

  await answer(first.id, { picks: ['redis'] });
  await expect(chat.input).toContainText('Redis');
  await editor.command('workbench.action.chat.submit');
  await expect(chat.response).toContainText('not waiting for that question');
  expect([project.packets('pending'), (await chat.requests()).length]).toEqual([[second], 2]);

  await answer(second.id, { picks: ['postgres'], rationale: 'Orders are there.' });
  await expect(chat.input).toContainText('Postgres');
  await chat.submit('Postgres it is.');
  await chat.send('@decisions Which version?', 'The newest.');
  const [, withReason, later] = (await chat.requests()).slice(1);
  expect(withReason!.slice(1)).toEqual(['Keep wish lists', STORE, 'Postgres\n\n(My reason: Orders are there.)']);
  expect(later!.slice(0, 4)).toEqual(withReason);
  await chat.press('Give the request to an agent');
  await expect(chat.input).toContainText(/Postgres\s\(Orders\sare\sthere\.\)/);
});

test('a chat records an answer only for the question and the wording that it showed', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  const panel = panelOf(editor.panel);
  const reword = ({ collection }: any, problem: string, suggestions: string[]) =>
    project.call('collect_decisions', {
      listId: collection.id,
      decisions: [{ id: collection.topic, problem, suggestions }],
    });

  await test.step('/discuss takes the card that the note was written on, and shows a rewording', async () => {
    const decisions = ['Staging', 'Production'].map((id) => ({
      id,
      label: id,
      problem: 'Migrate?',
      context: `Runs on ${id}.`,
      suggestions: ['Yes', 'No'].map((label) => ({ value: label, label })),
    }));
    await askList({ decisions }, { store: new Store(project.root), via: 'agent' });
    const [, production] = project.packets('pending');
    await editor.showSidebar();
    await panel.topic('Production').click();
    await expect(editor.panel.getByText('Runs on Production.')).toBeVisible();
    await panel.discuss('Safe?');
    await expect(chat.input).toContainText('Safe?');
    await panel.topic('Staging').click();
    await expect(editor.panel.getByText('Runs on Staging.')).toBeVisible();
    await chat.submit('Mostly.');
    await expect(chat.response).toContainText('Runs on Production.');

    await reword(production, 'Drop the table?', ['Yes', 'No']);
    await chat.press('Yes');
    await expect(editor.toast('reworded')).toBeVisible();
    await editor.command('notifications.clearAll');
    await chat.send('@decisions Sure?', 'Quite.');
    await expect(chat.response).toContainText('Drop the table?');
    expect(project.names('resolved')).toEqual([]);
  });

  await test.step('an option typed after a rewording is no answer', async () => {
    await chat.send('@decisions /clarify Keep carts', STORE);
    await reword(project.packets('pending').at(-1), 'Which store do we delete?', ['Postgres', 'Redis']);
    await chat.send('@decisions Redis', 'Noted.');
    await expect(chat.response).toContainText('Which store do we delete?');
    expect(project.names('resolved')).toEqual([]);
  });
});

test('a changed answer is the one that the agent, the model and /discuss get', async ({ openEditor, project }) => {
  const chat = await Chat.open(await openEditor());
  const { change } = personIn(project);
  const heard = async () => (await chat.requests()).at(-1)!.at(-1);
  await chat.send('@decisions /clarify Keep carts', STORE);
  const [{ id }] = project.packets('pending');
  await chat.script('Redis it is.');
  await chat.press('Redis');
  await expect(chat.buttons).toHaveText(['Give the request to an agent']);
  await change(id, { picks: ['postgres'] });
  await chat.press('Give the request to an agent');
  await expect(chat.input).toHaveText(/^Keep\scarts\s*Where.*stored\?\sPostgres$/);

  await chat.send('@decisions And expiry?', 'A week.');
  expect(await heard()).toMatch(/changed an earlier answer.*stored\? Postgres/);
  await chat.send('@decisions Thanks', 'Welcome.');
  expect(await heard()).toBe('Thanks');

  const queue = await project.call('create_decision', {
    title: 'Which queue?',
    options: ['SQS', 'Kafka'].map((label) => ({ option_key: label, label })),
  });
  await chat.send('@decisions /discuss "Which queue?": Cheaper?', 'SQS is.');
  await personIn(project).answer(queue.id, { picks: ['SQS'] });
  await change(queue.id, { picks: ['Kafka'] });
  await chat.send('@decisions Sure?', 'Quite.');
  await expect(chat.response).toContainText('Already answered: Kafka');
  await expect(chat.response).not.toContainText('reworded');
});

test('/discuss shows the whole wording that its buttons answer, or offers only the panel', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  const cleanup = (description: string) => ({
    title: 'Spring cleaning',
    decisions: [
      {
        id: 'cleanup',
        label: 'Disk',
        problem: 'Which cleanup?',
        context: `Frees \`/tmp\` and **much more** ${MARKUP}`,
        suggestions: [
          { value: 'full', label: 'Full', description },
          { value: 'none', label: 'None', description: MARKUP },
        ],
        recommendation: 'none',
        recommendationReason: 'There is room.',
      },
    ],
  });
  const { id } = await askList(cleanup('Removes temp files'), { store: new Store(project.root), via: 'agent' });
  const reword = (description: string) => project.call('collect_decisions', { ...cleanup(description), listId: id });

  await chat.send('@decisions /discuss "Which cleanup?": Help', 'Full is harmless.');
  for (const part of [
    'Spring cleaning · Disk',
    `Frees /tmp and much more ${MARKUP.replaceAll('*', '')}`,
    'Removes temp files',
    'There is room.',
  ])
    await expect(chat.response).toContainText(part);
  await expect(chat.response).not.toContainText('reworded');
  await expect(chat.response.locator('.rendered-markdown :is(a, b, .codicon)')).toHaveCount(0);

  await reword('Also drops the production tables');
  await chat.send('@decisions Is it quick?', 'Very.');
  await expect(chat.response).toContainText(/was reworded[^]*Also drops the production tables/);
  await chat.send('@decisions Really?', 'Truly.');
  await expect(chat.response).toContainText(/Truly[^]*Also drops the production tables/);
  await expect(chat.response).not.toContainText('reworded');

  await reword('Drops one more table. '.repeat(120));
  await chat.send('@decisions And now?', 'Read it first.');
  await expect(chat.buttons).toHaveText(['Answer in the panel', 'Continue with the remaining decisions']);
  await chat.press('Answer in the panel');
  await panelOf(editor.panel).shows('Which cleanup?');
  expect(project.names('resolved')).toEqual([]);
});

test('a typed "yes" answers only the question that was asked directly before it', async ({ openEditor, project }) => {
  const chat = await Chat.open(await openEditor());
  const drop = clarifyBlock('Drop the old table?', ['Yes', 'No']);
  await chat.send('@decisions /clarify Tidy up', drop);
  await chat.send('@decisions what is in it?', 'Old logs. Shall I list the columns first?');
  await chat.send('@decisions yes', 'id, at, text.');
  await expect(chat.response).toContainText(/id, at, text\.\s*Still open:\s*Drop the old table\?/);
  await expect(chat.buttons).toHaveText(['Yes', 'No']);
  expect(project.names('resolved')).toEqual([]);
  expect((await chat.requests()).at(-1)!.at(-1)).toMatch(/^yes[^]*still open/);

  await test.step('nor after a reply that failed', async () => {
    await chat.send('@decisions ask me again', drop);
    await chat.send('@decisions is there a backup?');
    await chat.send('@decisions yes', drop);
    expect(project.names('resolved')).toEqual([]);
  });

  await chat.send('@decisions no', 'It stays.');
  expect(project.packets('resolved')).toMatchObject([{ title: 'Drop the old table?', chosen: 'no' }]);
});

test('a typed option answers no other thread after a failed reply, and no option by its hidden key', async ({
  openEditor,
  project,
}) => {
  const chat = await Chat.open(await openEditor());
  await chat.send('@decisions /clarify Export it', clarifyBlock('Include a header row?', ['Yes', 'No']));
  await chat.send('@decisions /clarify Tidy up', clarifyBlock('Drop the old tables?', ['Yes', 'No']));
  // With nothing scripted, the model's reply to the click fails.
  await chat.pressEarlier('header row', 'Yes');
  await expect.poll(async () => (await chat.requests()).length).toBe(3);
  await chat.send('@decisions Yes', clarifyBlock('Which language?', ['C++', 'Rust']));
  await chat.send('@decisions C', 'Plain C, then.');
  await expect(chat.response).toContainText('Still open');
  expect(project.packets('resolved').map(({ title }) => title)).toEqual(['Include a header row?']);
});

test('/collect makes a list that only the user answers, and the answers can be copied', async ({
  openEditor,
  project,
}) => {
  project.write('notes.md', 'I wonder whether guests may pay.');
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  const panel = panelOf(editor.panel);
  const listed = { decisions: CHECKOUT.decisions.slice(0, 2), initialAnswers: [{ id: 'scope', value: 'all' }] };
  await chat.send(
    '@decisions /collect Which pages? And where do carts go?',
    `Here:\n\`\`\`json\n${JSON.stringify(listed)}\n\`\`\``,
  );
  await expect(chat.response).toContainText('2 questions');
  expect((await chat.requests())[0]!.at(-1)).toBe('Which pages? And where do carts go?');
  expect(project.names('resolved')).toEqual([]);

  await panel.shows('Which pages does the first release cover?');
  await panel.answer('Cart only');
  await panel.shows('Where should carts be stored?');
  await panel.answer('Redis');
  await editor.toast('are answered').getByRole('button', { name: 'Copy Answers' }).click();
  await expect
    .poll(() => editor.clipboard())
    .toBe('1. Which pages does the first release cover?\n   Cart only\n2. Where should carts be stored?\n   Redis');

  await chat.send('@decisions /collect Tabs or spaces?', 'I cannot help with that.');
  await expect(chat.response).toContainText('no usable list');
  expect(project.names('pending')).toEqual([]);
  await chat.send('@decisions /collect 1. Tabs or spaces? (a) Tabs (b) Spaces');
  await panel.shows('Tabs or spaces?');
  // The model was asked about the two texts that the reader refused, and not about this one.
  expect(await chat.requests()).toHaveLength(2);

  await test.step('the editor command asks the model about prose', async () => {
    await chat.script(
      JSON.stringify({
        decisions: [{ question: 'May guests pay?', options: ['Yes', 'No'], recommendation: 'It depends' }],
      }),
    );
    await editor.openFile(`${project.root}/notes.md`);
    await editor.command('editor.action.selectAll');
    await editor.palette('Collect Decisions from Selection');
    await panel.shows('May guests pay?');
    await expect(panel.option('Yes')).toBeVisible();
  });
});

test("the panel's Discuss opens /discuss, which records only a click; /pending and /why", async ({
  openEditor,
  project,
}) => {
  project.writePacket('resolved', resolvedPacket({ rationale: MARKUP }));
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  const panel = panelOf(editor.panel);
  await chat.send('@decisions /discuss');
  await expect(chat.response).toContainText('nothing to discuss');
  // As when no editor was open: the questions are on disk, and nobody waits.
  await askList(CHECKOUT, { store: new Store(project.root), via: 'agent' });
  await project.call('ask_decision', { task: 'launch', question: MARKUP, recommendation: 'Yes' });

  await chat.send('@decisions /pending');
  await expect(chat.response).toContainText('5 open questions');
  await expect(chat.response.locator('.rendered-markdown li').last()).toHaveText(`${MARKUP} (blocks task launch)`);
  await expect(chat.response.locator('.rendered-markdown :is(a, b, .codicon)')).toHaveCount(0);
  await chat.press('Open the Decision Panel');

  await panel.topic('Storage').click();
  await panel.shows('Where should carts be stored?');
  await panel.discuss('Is Redis worth it?');
  await expect(chat.input).toHaveText(/^@decisions\s\/discuss\s"Where.*stored\?":\sIs\sRedis\sworth\sit\?$/);
  expect(await chat.requests()).toEqual([]);
  await panel.topic('Auth').click();
  await chat.script('I have recorded Postgres.');
  await editor.command('workbench.action.chat.submit');
  await expect(chat.buttons).toHaveText([
    'Postgres (recommended)',
    'Redis',
    'Your own answer…',
    'Continue with the remaining decisions',
  ]);
  expect((await chat.requests())[0]![0]).toMatch(/a deploy empties them[^]*one more service to run/);

  await chat.send('@decisions Redis', 'Then Redis.');
  await expect(chat.response).toContainText('Then Redis.');
  expect((await chat.requests())[1]!.slice(2)).toEqual(['I have recorded Postgres.', 'Redis']);
  expect(project.names('resolved')).toHaveLength(1);
  await chat.press('Redis');
  await expect(editor.toast('Recorded "Redis"')).toBeVisible();
  expect(project.packets('resolved').at(-1)).toMatchObject({ chosen: 'redis', resolved_by: { via: 'panel' } });
  await expect(chat.response.locator('blockquote')).toHaveText(/stored\?\s*✓ Redis\s+○ Postgres/);
  expect(await chat.requests()).toHaveLength(2);
  expect(
    project
      .packets('resolved')
      .at(-1)
      .discussion.map(({ role, text }: any) => [role, text]),
  ).toEqual([
    [undefined, 'Is Redis worth it?'],
    ['agent', 'I have recorded Postgres.'],
    [undefined, 'Redis'],
    ['agent', 'Then Redis.'],
  ]);
  await editor.command('notifications.clearAll');
  await chat.pressEarlier('Then Redis.', 'Redis', 'p');
  await expect(editor.toast('already used')).toBeVisible();
  await editor.command('notifications.clearAll');
  await chat.pressEarlier('Then Redis.', 'Continue with the remaining decisions', 'p');
  await panel.shows('Which pages does the first release cover?');
  await expect(panel.button('Confirm')).toBeVisible();

  await chat.send('@decisions /why wich queue');
  await expect(chat.response).toContainText(MARKUP);
  await expect(chat.response.locator('.rendered-markdown a')).toHaveText(['Which queue do we use?']);
  await chat.response.locator('.rendered-markdown a').click();
  await expect(editor.tab.getByRole('heading', { name: 'Which queue do we use?' })).toBeVisible();
});
