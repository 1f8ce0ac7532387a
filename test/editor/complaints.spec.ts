// What people report of other tools' question dialogs, each shown not to happen here.
import { join } from 'node:path';
import { CHECKOUT, openPacket } from '../support/samples';
import { expect, test } from './support/fixtures';
import { pressEnterOnArrival } from './support/panel';
import { readTheQuestion, sharedWindow } from './support/sharedWindow';

const [SCOPE, STORAGE, AUTH] = CHECKOUT.decisions.map(({ problem }) => problem);
const at = sharedWindow();

async function ask(list: object = CHECKOUT) {
  const result = await at.project.call('collect_decisions', list);
  await at.panel.shows(SCOPE);
  return result;
}

/** Proves that the host has dealt with every earlier key, by a round trip that comes after them. */
async function goTo(label: string, question: string) {
  await at.panel.topic(label).click();
  await at.panel.shows(question);
}

test('1. pausing is a normal result, with the earlier answers', async () => {
  const { project, panel } = at;
  const asker = project.cli(['call', 'collect_decisions'], JSON.stringify(CHECKOUT));
  await panel.shows(SCOPE);
  await panel.button('Confirm').click();
  await panel.shows(STORAGE);
  await panel.button('Pause').click();
  const { code, json } = await asker;
  expect([code, json.status, json.answers[0].value, json.pending.length]).toEqual([0, 'paused', 'cart', 3]);

  await panel.button('Continue').click();
  await expect(panel.frame.getByText(`Call wait_for_decisions with id "${json.id}"`)).toBeVisible();
  await panel.button('Copy').click();
  await expect.poll(() => at.editor.clipboard()).toContain(json.id);
  expect((await project.call('wait_for_decisions', { id: json.id })).status).toBe('waiting');
});

test('2. a closed panel and a timeout are not consent', async () => {
  const { id } = await ask();
  await at.editor.command('workbench.action.closeSidebar');
  const result = await at.project.call('wait_for_decisions', { id }, ['--wait', '0.3']);
  expect(result).toMatchObject({ status: 'waiting', answers: [], next: expect.stringContaining('not consent') });
  expect([at.project.names('pending').length, at.project.names('resolved')]).toEqual([4, []]);
});

test('3. a question takes no focus, and the click that focuses the window answers nothing', async () => {
  const { editor, project, panel } = at;
  await editor.openFile(join(project.root, 'src/cart.ts'), 2);
  await ask();
  await editor.page.keyboard.type('2');
  await editor.page.keyboard.press('Enter');
  await expect
    .poll(() => editor.evaluate((vscode) => vscode.window.activeTextEditor!.document.getText()))
    .toContain('// Carts\n2\n\n');
  await editor.command('workbench.action.revertAndCloseActiveEditor');
  await expect(panel.option('Cart only')).toBeChecked();

  // A headless browser's window is always in front, so the system's word on that is given here.
  const setFocused = (focused: boolean) =>
    editor.page.evaluate((focused) => {
      if (focused) delete (document as any).hasFocus;
      else document.hasFocus = () => false;
      window.dispatchEvent(new Event(focused ? 'focus' : 'blur'));
      document.dispatchEvent(new Event('visibilitychange'));
    }, focused);
  await setFocused(false);
  await expect.poll(() => editor.evaluate((vscode) => vscode.window.state.focused)).toBe(false);
  project.writePacket('pending', openPacket());
  await expect(panel.frame.getByText('Also open')).toBeVisible();
  await panel.button('Confirm').click();
  await expect(panel.notice).toContainText('brought the window forward');
  await setFocused(true);
  await readTheQuestion(editor);
  expect(project.names('resolved')).toEqual([]);
  await panel.button('Confirm').click();
  await panel.shows(STORAGE);
});

test('4. a held Enter answers once; Enter in a composition and Escape answer nothing', async () => {
  const { editor, project, panel } = at;
  const { keyboard } = editor.page;
  await ask();
  await panel.option('Cart only').click();
  await keyboard.down('Enter');
  await panel.shows(STORAGE);
  for (let repeat = 0; repeat < 5; repeat++) await keyboard.down('Enter');
  await keyboard.up('Enter');

  await panel.own.click();
  const session = await editor.page.context().newCDPSession(editor.page);
  await session.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await expect(panel.own).toHaveValue('にほん');
  await session.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await session.send('Input.insertText', { text: '日本' });
  for (let press = 0; press < 3; press++) await keyboard.press('Escape');

  await goTo('Auth', AUTH);
  await goTo('Storage', STORAGE);
  await expect(panel.own).toHaveValue('日本');
  expect([project.names('resolved').length, project.names('pending').length]).toEqual([1, 3]);
});

test('5. a blank typed answer cancels nothing, and a long one survives selecting an option', async () => {
  const { editor, project, panel } = at;
  await ask();
  await panel.own.click();
  await editor.page.keyboard.type('  ');
  await editor.page.keyboard.press('Enter');
  await expect(panel.notice).toContainText('Type your answer first');
  const essay = 'Start with the cart, then measure. '.repeat(200).trim();
  await panel.own.fill(essay);
  await panel.option('Cart and payment').click();
  await expect(panel.own).toHaveValue(essay);
  expect(project.names('pending')).toHaveLength(4);
  await panel.answer('Your own answer');
  await panel.shows(STORAGE);
  expect(project.packets('resolved')[0].options.at(-1).label).toBe(essay);
});

test('6. a second question and a change of view leave the draft alone', async () => {
  const { editor, project, panel } = at;
  await ask();
  // Without a click, keys that come this soon after the last test's are taken to be for its question, and refused.
  await panel.own.click();
  await panel.own.fill('Half a tho');
  await project.call('collect_decisions', {
    decisions: [{ id: 'name', problem: 'What is it called?', suggestions: [] }],
  });
  await expect(panel.frame.getByText('Also open')).toBeVisible();
  await editor.page.keyboard.type('ught');
  await editor.command('workbench.view.explorer');
  project.writePacket('pending', openPacket());
  await editor.showSidebar();
  await panel.shows(SCOPE);

  await panel.frame.getByText('Also open').click();
  await panel.frame.getByRole('button', { name: 'What is it called?' }).click();
  await panel.shows('What is it called?');
  await panel.frame.getByText('Also open').click();
  await panel.frame.getByRole('button', { name: 'Checkout redesign' }).click();
  await expect(panel.own).toHaveValue('Half a thought');
});

test('7. a question answered elsewhere leaves the screen, and a key meant for it answers no other', async () => {
  const { editor, project, panel } = at;
  const { pending } = await ask();
  await panel.option('Cart only').click();
  await pressEnterOnArrival(panel.frame, STORAGE);
  await project.cli(['resolve', pending[0].decisionId, 'all']);
  await panel.shows(STORAGE);
  await expect(panel.notice).toContainText('has just changed');
  await readTheQuestion(editor);
  await goTo('Scope', SCOPE);
  await expect(panel.frame.locator('.outcome')).toContainText('Cart and payment');
  await expect(panel.button('Confirm')).toHaveCount(0);
  expect(project.packets('resolved').map(({ chosen }) => chosen)).toEqual(['all']);
});

test('8. a retry asks nothing again, and long text is not refused', async () => {
  const wordy = {
    id: 'wordy',
    label: 'L'.repeat(300),
    problem: 'Which?',
    suggestions: ['x'.repeat(3000), ...'abcdefg'],
  };
  const list = { ...CHECKOUT, decisions: [...CHECKOUT.decisions, wordy] };
  const { id } = await ask(list);
  await at.panel.button('Confirm').click();
  await at.panel.shows(STORAGE);
  expect(await at.project.call('collect_decisions', list)).toMatchObject({ id, answers: [{ id: 'scope' }] });
  await expect(at.panel.frame.getByText('2 of 5')).toBeVisible();
  expect(at.project.names('pending')).toHaveLength(4);
});

test('9. a malformed question is named with its cause, hides nothing, and heals', async () => {
  const { editor, project, panel } = at;
  const broken = openPacket();
  const file = `.paqad/decisions/pending/${broken.id}.json`;
  project.write(file, JSON.stringify(broken, null, 2).slice(0, 90));
  await ask();
  await expect(panel.frame.locator('.problems')).toContainText(`pending/${broken.id}.json is not valid JSON`);
  const diagnostics = () =>
    editor.evaluate((vscode) =>
      vscode.languages
        .getDiagnostics()
        .flatMap(([, found]) =>
          found.filter(({ source }) => source === 'Decision Panel').map(({ message }) => message),
        ),
    );
  expect(await diagnostics()).toEqual([expect.stringContaining('is not valid JSON')]);

  project.write(file, broken);
  await expect(panel.frame.locator('.problems')).toHaveCount(0);
  await expect(panel.frame.getByText('Also open')).toBeVisible();
  expect(await diagnostics()).toEqual([]);
});

test("10. a screen reader gets each option's name, description and state, and hears of changes", async () => {
  const { panel } = at;
  await ask();
  await panel.button('Confirm').click();
  const group = panel.frame.getByRole('group', { name: STORAGE });
  const postgres = group.getByRole('radio', { name: /^Postgres Recommended$/, checked: true });
  await expect(postgres).toHaveAccessibleDescription('One store to back up. Why: Orders are already there.');
  await expect(postgres).toBeFocused();
  await expect(group.getByRole('radio', { name: /^Redis$/, checked: false })).toHaveAccessibleDescription(
    /one more service/,
  );
  await expect(panel.frame.locator('[aria-live]')).toHaveText([STORAGE, 'Topic 2 out of 4, open.']);
  await expect(panel.notice).toContainText('Saved: Cart only');
});

test('11. a badge, a status bar item and one notification say that something waits', async () => {
  const { editor, project } = at;
  await editor.command('workbench.view.explorer');
  await editor.command('notifications.clearAll');
  await project.call('collect_decisions', CHECKOUT, ['--wait', '0', '--asked-by', 'Codex']);
  project.writePacket('pending', openPacket());
  await expect(editor.page.locator('.statusbar').getByText('5 decisions')).toBeVisible();
  await expect(
    editor.page
      .locator('.activitybar')
      .getByRole('tab', { name: /Decisions/ })
      .locator('.badge-content'),
  ).toHaveText('5');
  await expect(editor.page.locator('.notification-list-item-message')).toHaveText([
    'Codex has 4 questions: Checkout redesign',
  ]);
  await expect(editor.sidebar).toContainText('Explorer');
  await editor.page.getByRole('button', { name: 'Answer', exact: true }).click();
  await at.panel.shows(SCOPE);
});

test('12. the record and the panel say when an agent relayed an answer', async () => {
  const { project, panel } = at;
  await ask();
  await panel.button('Confirm').click();
  await panel.shows(STORAGE);
  await project.call('collect_decisions', { ...CHECKOUT, initialAnswers: [{ id: 'auth', value: 'guest' }] });
  await goTo('Auth', AUTH);
  await expect(panel.frame.getByText('Relayed by an agent')).toBeVisible();
  expect(project.packets('resolved').map((packet) => packet.resolved_by.via)).toEqual(['panel', 'agent']);
});
