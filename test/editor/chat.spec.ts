import { NEWEST } from '../../scripts/lib/editors.mjs';
import { Chat, clarifyBlock } from './support/chat';
import type { Editor } from './support/editor';
import { expect, test } from './support/fixtures';

// Older editors let only Copilot provide a model.
test.use({ version: NEWEST });

const STORE = `One thing first.\n${clarifyBlock('Where should carts be stored?', ['Postgres', 'Redis'])}`;
const MARKUP = '/pending [run](command:workbench.action.closeWindow) $(bug) **bold** <b>x</b> https://example.com';

const toast = (editor: Editor, text: string) => editor.page.locator('.notification-toast', { hasText: text });

test('/clarify shows buttons, and a click is recorded and becomes the next message', async ({ openEditor, project }) => {
  const editor = await openEditor();
  const chat = await Chat.open(editor);
  await chat.send('@decisions /clarify Make carts survive a deploy', STORE);
  await expect(chat.buttons).toHaveText(['Postgres', 'Redis']);
  await expect(chat.response).toContainText('One thing first.');
  await expect(chat.response).toContainText('Where should carts be stored?');
  await expect(chat.response).not.toContainText(/<<<|CLARIFY|open_ended/);

  await test.step('another extension cannot press a button', async () => {
    const [{ id }] = project.packets('pending');
    for (const madeUp of [id, 'redis', { id, picks: ['redis'] }]) await editor.command('decisionPanel.pressChatButton', madeUp);
    await expect(toast(editor, 'out of date')).toBeVisible();
    expect(project.names('resolved')).toEqual([]);
    await editor.command('notifications.clearAll');
  });

  await chat.script(`Redis it is.\n${clarifyBlock('What is the key prefix?', [])}`, 'Use cart:ID as the key.');
  await chat.press('Redis');
  await expect(chat.buttons).toHaveText(['Type your answer…']);
  await expect(chat.request).toHaveText(/@decisions\s+Redis/);
  expect(project.packets('resolved')).toMatchObject([{ title: 'Where should carts be stored?', chosen: 'redis', resolved_by: { via: 'panel' } }]);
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
    expect(project.packets('resolved')[1]).toMatchObject({ chosen: 'other', options: [{ label: 'cart:' }] });
    expect(project.names('pending')).toEqual([]);
  });

  await chat.press('Give the request to an agent');
  await expect(chat.input).toContainText(/survive a deploy.*stored\?\sRedis.*prefix\?\scart:/);
});

test('/clarify keeps text as text, swallows no block, and follows an answer given another way', async ({ openEditor, project }) => {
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
  await expect(chat.response.locator('.rendered-markdown strong')).toHaveText(MARKUP);
  await expect(chat.response.locator('.rendered-markdown :is(a, b, .codicon), .chat-command-button .codicon')).toHaveCount(0);
  await chat.script('Understood.');
  await chat.buttons.first().click();
  await expect(chat.response).toContainText('Understood.');
  expect((await chat.requests()).at(-1)!.at(-1)).toBe(MARKUP);

  await test.step('a remark is no answer, and a typed option counts as relayed', async () => {
    await chat.send('@decisions /clarify e', STORE);
    await chat.send('@decisions is Redis durable?', 'It can be.');
    await expect(chat.response).toContainText('It can be.');
    await expect(chat.buttons).toHaveText(['Postgres', 'Redis']);
    expect(project.names('pending')).toHaveLength(1);
    await chat.send('@decisions postgres', 'Good.');
    expect(project.packets('resolved').at(-1)).toMatchObject({ chosen: 'postgres', resolved_by: { via: 'agent' } });
  });
});
