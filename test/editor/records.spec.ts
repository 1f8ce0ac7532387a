import { decision } from '../support/historyShop';
import { bulleted, nygard } from '../support/records';
import { openPacket } from '../support/samples';
import { Chat } from './support/chat';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

test("a team's records show as precedents, in the picker and in chat, and open as files", async ({
  openEditor,
  project,
}) => {
  const redis = (status: string) => nygard('2. Store sessions in Redis', status, 'We use Redis.');
  project.write('doc/adr/0001-memory.md', nygard('1. Store sessions in memory', 'Superseded by [2](0002-redis.md)'));
  project.write('doc/adr/0002-redis.md', redis('Accepted'));
  project.write('docs/adr/20240502-cookie (new).md', bulleted('Store sessions in a cookie', 'proposed', ['A cookie']));
  const rule = decision('How long do sessions last?', ['A day (Recommended)', 'A week'], 1, {
    standing: true,
    recommendation: undefined,
  });
  project.writePacket('resolved', rule);
  const options = ['Redis', 'Memory'].map((label) => ({ option_key: label, label }));
  const question = openPacket({ title: 'Where should sessions be stored?', options, recommendation: 'Redis' });
  project.writePacket('pending', question);
  const editor = await openEditor();
  const panel = panelOf(editor.panel);
  const { picks } = editor;
  const openFile = () =>
    editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.uri.path.split('/').pop());

  await editor.command('decisionPanel.decide.focus');
  await panel.shows(question.title);
  const precedents = editor.panel.getByRole('region', { name: 'Decided before' }).getByRole('listitem');
  await expect(precedents).toHaveText(['Store sessions in Redis → We use Redis. (ADR, Accepted)']);
  await precedents.getByText('Store sessions in Redis').click();
  await expect.poll(openFile).toBe('0002-redis.md');

  await editor.command('decisionPanel.searchHistory', 'sessions');
  await expect(picks).toHaveCount(4);
  await expect(picks.filter({ hasText: rule.title })).toContainText('Rule');
  await expect(picks.filter({ hasText: 'in a cookie' })).toContainText('ADR · proposed');
  await picks.filter({ hasText: 'superseded by Store sessions in Redis' }).click();
  await expect.poll(openFile).toBe('0001-memory.md');

  project.write('doc/adr/0002-redis.md', redis('Deprecated'));
  const chat = await Chat.open(editor);
  await chat.send('@decisions /why sessions');
  await expect(chat.response).toContainText('Deprecated: We use Redis. · ADR');
  await chat.response.getByText('Store sessions in a cookie').click();
  await expect.poll(openFile).toBe('20240502-cookie (new).md');
  await chat.response.getByText(rule.title).click();
  await expect(editor.tab.getByRole('listitem').filter({ hasText: 'A day' })).toHaveText(/A day\s+Recommended/);
});
