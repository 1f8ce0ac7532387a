import { expect, test } from 'vitest';
import { Store } from '../../src/store/store';
import { desk } from '../support/desk';
import { inboxOn } from '../support/inbox';
import { CHECKOUT } from '../support/samples';

const DRAFT = { picks: [], typing: true, text: 'Neither', rationale: '', discussing: false, note: '' };

test('a list from another process is answered, set aside and discussed with no editor', async () => {
  const { project, store } = desk();
  const { id } = await project.call('collect_decisions', CHECKOUT);
  const { inbox, view, send } = inboxOn(store);
  await inbox.refresh();
  await send('confirm', { picks: ['all'], rationale: 'One release.' });
  expect(view()).toMatchObject({ list: { topic: { id: 'storage' } }, notice: { text: 'Saved: Cart and payment' } });
  await send('setAside');
  await send('discuss', { note: 'Who are the guests?' });
  expect(await project.call('wait_for_decisions', { id })).toMatchObject({
    status: 'paused',
    answers: [{ id: 'scope', value: 'all', rationale: 'One release.', via: 'panel' }],
    closed: [{ id: 'storage', reason: 'skipped' }],
    feedback: { topic: 'auth', text: 'Who are the guests?' },
  });
});

test("an answer that loses to another window's is refused, and its draft is kept", async () => {
  const { project, store, call } = desk();
  const { id } = await call('create_decision', { title: 'Tabs?', options: ['yes', 'no'] });
  const [one, two] = [inboxOn(store), inboxOn(new Store(project.root))];
  await Promise.all([one.inbox.refresh(), two.inbox.refresh()]);
  two.inbox.setDraft(project.root, id, DRAFT);
  await one.send('confirm', { picks: ['yes'], rationale: '' });
  await two.send('confirm', { picks: [], text: 'Neither', rationale: '' });
  expect(project.packets('resolved').map(({ chosen }) => chosen)).toEqual(['yes']);
  expect(two.view()).toMatchObject({
    notice: { tone: 'error', text: expect.stringContaining('already answered') },
    list: { topic: { outcome: 'yes', draft: { text: 'Neither' } } },
  });
});

test('two windows keep their drafts in one file, and a third finds both', async () => {
  const { project, store, call } = desk();
  const [scope, storage] = (await call('collect_decisions', CHECKOUT)).pending;
  const one = inboxOn(store);
  const two = inboxOn(store, one.draftsFolder);
  one.inbox.setDraft(project.root, scope.decisionId, DRAFT);
  two.inbox.setDraft(project.root, storage.decisionId, { ...DRAFT, text: 'A cookie' });
  for (const { inbox } of [one, two]) inbox.dispose();

  const { inbox, view, send } = inboxOn(store, one.draftsFolder);
  await inbox.refresh();
  expect(view().list?.topic?.draft.text).toBe('Neither');
  await send('step', { by: 1 });
  expect(view().list?.topic?.draft.text).toBe('A cookie');
});
