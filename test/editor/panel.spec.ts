import { readFileSync, rmSync } from 'node:fs';
import { CHECKOUT, openPacket, richPacket } from '../support/samples';
import { expect, test } from './support/fixtures';
import { panelOf, pressEnterOnArrival, SHORTCUT } from './support/panel';
import { readTheQuestion, sharedWindow } from './support/sharedWindow';

const [SCOPE, STORAGE, AUTH, DOCS] = CHECKOUT.decisions.map(({ problem }) => problem);
const at = sharedWindow();

test('works by keyboard alone, from the shortcut to the summary', async () => {
  const { editor, project, panel } = at;
  const { keyboard } = editor.page;
  const systems = {
    id: 'systems',
    problem: 'Which systems?',
    multiSelect: true,
    suggestions: ['Linux', 'macOS', 'Windows'],
  };
  await editor.command('workbench.view.explorer');
  const result = project.call('collect_decisions', { ...CHECKOUT, decisions: [...CHECKOUT.decisions, systems] }, []);
  await expect(editor.page.locator('.statusbar').getByText('5 decisions')).toBeVisible();
  await keyboard.press(SHORTCUT);
  await expect(panel.option('Cart only')).toBeFocused();
  const press = async (keys: string[], then: string) => {
    for (const key of keys) await keyboard.press(key);
    await panel.shows(then);
  };
  await press(['ArrowRight', 'ArrowRight'], AUTH);
  await press(['ArrowLeft'], STORAGE);
  await press(['2', 'Enter'], AUTH);
  await press(['3', 'L', 'a', 't', 'e', 'r', 'Shift+Enter', '2', 'Tab', 'O', 'k', 'Enter'], DOCS);
  await press(['ArrowDown', 'Enter'], 'Which systems?');
  await press(['Enter'], 'Which systems?');
  await expect(panel.notice).toContainText('Choose an option first');
  await readTheQuestion(editor);
  await press(['Space', 'ArrowDown', 'ArrowDown', 'Space', '2', '2', 'Enter'], SCOPE);
  await press(['Enter'], 'All 5 decided');
  expect((await result).answers).toMatchObject([
    { value: 'cart' },
    { value: 'redis' },
    { value: 'Later\n2', rationale: 'Ok' },
    { value: 'site' },
    { values: ['Linux', 'Windows'] },
  ]);
  await keyboard.press('Enter');
  await expect(panel.frame.getByText('Nothing to decide')).toBeVisible();
});

test('N parked questions and sign-offs come one after another, each with its task and reasoning', async () => {
  const { editor, project, panel } = at;
  await project.call('add_task', { id: 'mail', title: 'Send the newsletter' });
  await project.call('ask_decision', {
    task: 'mail',
    kind: 'permission',
    question: 'May I mail 4,000 people?',
    recommendation: 'Yes: the draft is approved.',
  });
  await project.call('ask_decision', {
    kind: 'input',
    question: 'Which bucket?',
    recommendation: 'It is the only one in the EU.',
    options: ['eu-logs', 'us-logs'],
    recommendedOption: 'eu-logs',
  });
  await project.call('add_task', { id: 'docs', title: 'Write the docs' });
  await project.call('complete_task', { id: 'docs', summary: 'Wrote **three** pages.' });

  await panel.shows('May I mail 4,000 people?');
  await expect(panel.frame.getByText('Task: Send the newsletter')).toBeVisible();
  await expect(panel.option('No, do not do this')).toBeVisible();
  await editor.command('decisionPanel.open');
  await expect(panel.option('Yes, go ahead')).toBeFocused();
  await expect(panel.frame.getByText('Yes: the draft is approved.')).toBeVisible();
  await readTheQuestion(editor);
  await editor.page.keyboard.press('Enter');
  await panel.shows('Which bucket?');
  await expect(panel.frame.getByText('Do not enter secrets')).toBeVisible();
  await expect(panel.option('eu-logs')).toHaveAccessibleDescription(/only one in the EU/);
  await expect(panel.own).toBeFocused();
  await panel.option('eu-logs').click();
  await editor.page.keyboard.press('Enter');
  await expect(panel.frame.locator('.context')).toHaveText('Wrote three pages.');
  await readTheQuestion(editor);
  await editor.page.keyboard.press('Enter');
  await panel.shows('All 3 decided');
  await expect(panel.frame.locator('.recap .answer').last()).toHaveText('Approve');
  expect((await project.cli(['task', 'list', '--json'])).json.map(({ status }: any) => status)).toEqual([
    'in_progress',
    'done',
  ]);
});

test('a topic can be set aside, an answer changed, and a reported answer accepted', async () => {
  const { project, panel } = at;
  await project.call('collect_decisions', CHECKOUT);
  await panel.shows(SCOPE);
  await panel.button('Confirm').click();
  await panel.shows(STORAGE);
  await panel.more('Set aside');
  await panel.shows(AUTH);
  await panel.topic('Scope').click();
  await panel.button('Change answer').click();
  await panel.answer('Cart and payment');
  await panel.shows(AUTH);
  expect(project.packets('resolved').map(({ chosen }) => chosen)).toEqual(['all']);

  const result = await project.call('collect_decisions', {
    ...CHECKOUT,
    initialAnswers: [{ id: 'scope', value: 'Payment only' }],
  });
  expect(result).toMatchObject({
    closed: [{ id: 'storage', reason: 'skipped' }],
    conflicts: [{ sent: 'Payment only', recorded: 'all' }],
  });
  await expect(panel.frame.getByText('The agent reports a different answer: Payment only')).toBeVisible();
  await readTheQuestion(at.editor);
  await panel.button('Change to it').click();
  await panel.shows(AUTH);
  const [old, changed] = project.packets('resolved');
  const { label } = changed.options.find(({ option_key }: any) => option_key === changed.chosen);
  expect([old.chosen, label, changed.supersedes]).toEqual(['all', 'Payment only', old.id]);
});

test('a failed write keeps the draft and says why', async () => {
  const { project, panel } = at;
  project.writePacket('pending', openPacket());
  await panel.own.fill('NATS');
  project.write('.paqad/decisions/resolved', 'in the way');
  await panel.button('Confirm').click();
  await expect(panel.notice).toContainText(/Not saved; your draft is kept.*resolved is a file/);
  await expect(panel.own).toHaveValue('NATS');
  rmSync(project.path('resolved'));
  await panel.button('Confirm').click();
  await panel.shows('Decided');
  expect(project.packets('resolved')[0].options.at(-1).label).toBe('NATS');
});

test("paqad-ai's packet shows its previews, trade-offs and evidence, and is answered in its form", async () => {
  const { project, panel } = at;
  const packet = richPacket();
  project.writePacket('pending', packet);
  await expect(panel.option('Reuse the table')).toHaveAccessibleDescription(
    /will reuse the table.*Trade-off: The table gains.*3 callers, 91% similar.*differ by one column/,
  );
  await readTheQuestion(at.editor);
  await panel.button('Confirm').click();
  await panel.shows('Decided');
  expect(project.packets('resolved')[0].human_response).toMatchObject({
    chosen_option_key: 'reuse',
    responded_by: 'Test User',
  });
  expect(JSON.parse(readFileSync(project.path('index.json'), 'utf8')).fingerprints).toEqual({
    [packet.fingerprint]: packet.decision_id,
  });
});

test('text from agents stays text, and only links into the project open', async () => {
  const { editor, project, panel } = at;
  const markup =
    '<img src=x onerror="document.title=1"> [run](command:workbench.action.closeSidebar) $(bug) \u001b[31m';
  const context = `${markup}\n\n![logo](https://example.invalid/a.png) <https://example.invalid> [out](../outside.txt) see src/cart.ts:3`;
  const options = [
    { option_key: 'a', label: markup, description: markup },
    { option_key: 'b', label: 'B' },
  ];
  await editor.command('workbench.view.explorer');
  await editor.command('notifications.clearAll');
  project.writePacket(
    'pending',
    openPacket({ title: markup, context, options, recommendation: 'a', asked_by: markup, files: ['../outside.txt'] }),
  );
  const notification = editor.page.locator('.notification-list-item-message');
  await expect(notification).toContainText('[run]');
  await expect(notification.locator('a, img')).toHaveCount(0);

  await editor.showSidebar();
  await expect(panel.heading).toContainText('<img src=x');
  await expect(panel.frame.locator('main img, main script')).toHaveCount(0);
  await expect(panel.frame.locator('main a')).toHaveText(['src/cart.ts:3']);
  await panel.button('../outside.txt').click();
  await expect(panel.notice).toContainText('leads outside the project');
  await panel.frame.getByRole('link').click();
  const cursor = () =>
    editor.evaluate((vscode) => [
      vscode.window.activeTextEditor?.document.fileName,
      vscode.window.activeTextEditor?.selection.start.line,
    ]);
  await expect.poll(cursor).toEqual([expect.stringMatching(/cart\.ts$/), 2]);

  const injected = await panel.heading.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.injected = true' }));
    return (window as any).injected;
  });
  expect(injected).toBeUndefined();
  await editor.command('workbench.action.closeAllEditors');
});

test('an editor tab shows the same question and draft', async () => {
  const { editor, project, panel } = at;
  await project.call('collect_decisions', CHECKOUT);
  await panel.own.fill('From the sidebar');
  await editor.palette('Open the Panel in an Editor Tab');
  const tab = panelOf(editor.tab);
  await expect(tab.own).toHaveValue('From the sidebar');
  await tab.own.fill('From the tab');
  await expect(panel.own).toHaveValue('From the tab');
  await tab.button('Confirm').click();
  await panel.shows(STORAGE);
  await editor.command('workbench.action.closeAllEditors');
});

test('the sample is a real list that leaves nothing in the project', async () => {
  const { editor, project, panel } = at;
  await panel.button('Try a sample list').click();
  await expect(panel.presence).toHaveText('Sample agent is waiting');
  for (const next of [
    'What happens to a finished to-do?',
    'Which extras go into the first version?',
    'All 3 decided',
  ]) {
    await editor.page.keyboard.press('Enter');
    await panel.shows(next);
  }
  await expect(panel.presence).toHaveText('Sample agent has the result');
  expect(project.names('')).toEqual([]);
  await panel.button('Done').click();
});

test('Enter meant for Done does not answer a question that has just arrived', async () => {
  const { editor, project, panel } = at;
  project.writePacket('pending', openPacket());
  await panel.answer('SQS');
  await expect(panel.button('Done')).toBeFocused();
  await readTheQuestion(editor);
  await pressEnterOnArrival(panel.frame, 'May I drop the table?');
  await project.call('ask_decision', { kind: 'permission', question: 'May I drop the table?', recommendation: 'Yes.' });
  await expect(panel.notice).toContainText('has just changed');
  expect(project.names('parked')).toHaveLength(1);
});

test("an agent's resume or withdrawal takes neither the focus nor the text of someone who is writing", async () => {
  const { editor, project, panel } = at;
  const { id } = await project.call('collect_decisions', CHECKOUT);
  await panel.button('Pause').click();
  await expect(panel.button('Continue')).toBeFocused();
  await project.call('wait_for_decisions', { id });
  await panel.rationale.fill('We need ');
  await project.call('collect_decisions', CHECKOUT);
  await expect(panel.button('Continue')).toHaveCount(0);
  await editor.page.keyboard.type('2 replicas');
  await expect(panel.rationale).toHaveValue('We need 2 replicas');
  await expect(panel.option('Cart only')).toBeChecked();

  await project.call('withdraw_decision', { id });
  await project.call('collect_decisions', CHECKOUT);
  await expect(panel.frame.getByText('Also open')).toBeVisible();
  await expect(panel.frame.getByText('Your unsent draft: We need 2 replicas')).toBeVisible();
});

test('a pick lapses when its option is relabelled, and typed text stays', async () => {
  const { project, panel } = at;
  const list = (label: string) => ({
    title: 'Tidy',
    decisions: [{ id: 'a', problem: 'Tidy up?', suggestions: ['Yes', { value: 'no', label }] }],
  });
  const { id: listId } = await project.call('collect_decisions', list('Not now'));
  await panel.option('Not now').click();
  await panel.rationale.fill('Busy');
  await project.call('collect_decisions', { ...list('Delete everything'), listId });
  await expect(panel.notice).toContainText('reworded');
  await expect(panel.option('Delete everything')).not.toBeChecked();
  await expect(panel.rationale).toHaveValue('Busy');
});
