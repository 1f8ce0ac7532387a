import { join } from 'node:path';
import { askList } from '../../src/operations/lists/ask';
import { Store } from '../../src/store/store';
import { Chat, clarifyBlock } from '../editor/support/chat';
import { expect, test } from '../editor/support/fixtures';
import { ROOT } from '../support/project';
import { CHECKOUT, resolvedPacket } from '../support/samples';

test('@decisions in the Chat view', async ({ openEditor, project }, testInfo) => {
  project.writePacket('resolved', resolvedPacket({ rationale: 'We already run on AWS.' }));
  await askList(CHECKOUT, { store: new Store(project.root), via: 'agent' });
  const editor = await openEditor({ settings: { 'decisionPanel.notifications': false } });
  // Tall enough for a whole exchange.
  await editor.page.setViewportSize({ width: 1280, height: 1100 });
  const chat = await Chat.open(editor);
  const shoot = async (path: string) => {
    await expect(chat.response.locator('.chat-footer-toolbar')).toBeVisible();
    await editor.page.waitForTimeout(500);
    const parts = [
      chat.view,
      chat.request.locator('.rendered-markdown'),
      chat.response.locator('.chat-footer-toolbar'),
    ];
    const [view, first, last] = await Promise.all(parts.map((part) => part.boundingBox()));
    const y = first!.y - 10;
    await editor.page.screenshot({ path, clip: { ...view!, y, height: last!.y + last!.height + 8 - y } });
    await editor.command('workbench.action.chat.newChat');
  };

  await chat.send('@decisions /pending');
  await shoot(testInfo.outputPath('pending.png'));
  await chat.send(
    '@decisions /discuss "Where should carts be stored?": Is Redis worth it?',
    'Probably not. Redis is faster, but it is one more service to run, and your orders are already in Postgres.',
  );
  await shoot(join(ROOT, 'media/screenshots/chat-discuss.png'));
  await chat.send(
    '@decisions /clarify Let customers export their orders',
    `The format decides most of the work.\n${clarifyBlock('Who will open the export?', ['People, in a spreadsheet', 'Other programs, as JSON', 'Other'])}`,
  );
  await shoot(join(ROOT, 'media/screenshots/chat-clarify.png'));
  await editor.setTheme('light');
  await chat.send('@decisions /why queue');
  await shoot(testInfo.outputPath('why.png'));
});
