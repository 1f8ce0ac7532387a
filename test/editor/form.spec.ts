// What is recorded is what the user saw selected, with a real keyboard on the real page.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, openPacket } from '../support/samples';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';
import { readTheQuestion, sharedWindow } from './support/sharedWindow';

const [SCOPE, STORAGE, AUTH] = CHECKOUT.decisions.map(({ problem }) => problem);
const at = sharedWindow();

async function ask(list: object = CHECKOUT, first = SCOPE) {
  const { id } = await at.project.call('collect_decisions', list);
  await at.panel.shows(first);
  await at.editor.command('decisionPanel.open');
  await expect(at.panel.frame.locator('input:checked')).toBeFocused();
  await readTheQuestion(at.editor);
  return async () => (await at.project.call('wait_for_decisions', { id })).answers;
}

for (const delay of [60, 0])
  test(`twenty topics answered "2, Enter" at ${delay} ms a key are all option 2`, async () => {
    const decisions = Array.from({ length: 20 }, (_, index) => ({
      id: `t${index}`,
      problem: `Question ${index}?`,
      suggestions: ['first', 'second'],
      recommendation: 'first',
    }));
    const answers = await ask({ decisions }, 'Question 0?');
    await at.editor.page.keyboard.type('2\n'.repeat(20), { delay });
    await at.panel.shows('All 20 decided');
    expect((await answers()).map(({ value }: any) => value)).toEqual(Array(20).fill('second'));
  });

test('words typed outside a box are the answer, whole, also during a save', async () => {
  const answers = await ask();
  await at.editor.page.keyboard.type('keep them for 2 days\n2 weeks, then Delete them\n');
  await at.panel.shows(AUTH);
  await at.editor.page.keyboard.type('3 tries, then a captcha\n', { delay: 20 });
  await expect
    .poll(async () => (await answers()).map(({ value }: any) => value))
    .toEqual(['keep them for 2 days', '2 weeks, then Delete them', '3 tries, then a captcha']);
});

test('words typed at an answered topic press no button, and answer nothing', async () => {
  const answers = await ask();
  const { keyboard } = at.editor.page;
  await keyboard.press('Enter');
  await at.panel.shows(STORAGE);
  await keyboard.press('ArrowLeft');
  await at.panel.shows(SCOPE);
  await keyboard.type('not this one\n', { delay: 160 });
  await expect(at.panel.notice).toContainText('nothing here takes text');
  await at.panel.shows(SCOPE);
  expect(await answers()).toHaveLength(1);
});

test('a doubled Enter on a button neither grants the next permission nor acts in a menu or a preview', async () => {
  const { editor, project, panel } = at;
  const { keyboard } = editor.page;
  await ask();
  const granted = () => project.packets('resolved').some(({ kind }) => kind === 'permission');
  await project.call('ask_decision', { kind: 'permission', question: 'May I drop it?', recommendation: 'Yes.' });
  await expect(panel.frame.getByRole('button', { name: /^Also open/ })).toBeVisible();
  // The second Enter must come at once however slow the machine is, so the page presses it, and notes if it is refused.
  const doubleEnter = async (shown: string, text: string) => {
    const body = panel.frame.locator('body');
    await body.evaluate(
      (body, [shown, text]) => {
        delete body.dataset.refused;
        new MutationObserver((_changes, observer) => {
          if (!document.querySelector(shown)?.textContent?.includes(text)) return;
          observer.disconnect();
          queueMicrotask(() => {
            const enter = new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true });
            body.dataset.refused = String(!document.activeElement!.dispatchEvent(enter));
          });
        }).observe(body, { characterData: true, childList: true, subtree: true });
      },
      [shown, text] as const,
    );
    await keyboard.press('Enter');
    await expect(body).toHaveAttribute('data-refused', 'true');
    await expect(panel.notice).toContainText('just changed');
    await readTheQuestion(editor);
  };
  await panel.button('More actions').focus();
  await doubleEnter('[role=menu]', 'Accept');
  await doubleEnter('h2', 'Accept these');
  await keyboard.press('Enter');
  await panel.shows('All 4 decided');
  await readTheQuestion(editor);
  await doubleEnter('h2', 'May I drop it?');
  expect(granted()).toBe(false);
  await keyboard.press('Enter');
  await expect.poll(granted).toBe(true);
});

test('words on a sign-off send it back, visibly', async () => {
  const { editor, project, panel } = at;
  await project.call('add_task', { id: 'docs', title: 'Write the docs' });
  await project.call('complete_task', { id: 'docs', summary: 'Wrote three pages.' });
  await editor.command('decisionPanel.open');
  await expect(panel.option('Approve')).toBeFocused();
  await readTheQuestion(editor);
  await editor.page.keyboard.type('Please fix the tests first');
  await expect(panel.option('Send back')).toBeChecked();
  await editor.page.keyboard.press('Enter');
  await panel.shows('Decided');
  const [{ chosen, rationale }] = project.packets('resolved');
  expect([chosen, rationale]).toEqual([expect.stringMatching(/back/), 'Please fix the tests first']);
});

test('tab and sidebar agree after a cancelled preview, and accepting keeps the choices', async () => {
  const { editor, panel } = at;
  const answers = await ask();
  await editor.command('decisionPanel.openInTab');
  const tab = panelOf(editor.tab);
  await tab.shows(SCOPE);
  await panel.option('Cart and payment').click();
  await panel.rationale.fill('One release');
  await panel.more('Accept the remaining');
  await panel.button('Cancel').click();
  for (const page of [panel, tab]) {
    await expect(page.option('Cart and payment')).toBeChecked();
    await expect(page.rationale).toHaveValue('One release');
  }
  await tab.more('Accept the remaining');
  await expect(tab.frame.getByText('Why: One release')).toBeVisible();
  await tab.button('Accept 4').click();
  await panel.shows('All 4 decided');
  expect((await answers())[0]).toMatchObject({ value: 'all', rationale: 'One release' });
  await editor.command('workbench.action.closeAllEditors');
});

test('a number keeps its first digit, and a rewording shows what it has outdated', async () => {
  const { editor, project, panel } = at;
  const decision = { id: 'keep', problem: 'How long?', suggestions: ['7 days', '90 days'], recommendation: '7 days' };
  const { id } = await project.call('collect_decisions', { decisions: [decision] });
  await panel.shows('How long?');
  await editor.command('decisionPanel.open');
  await expect(panel.option('7 days')).toBeFocused();
  await readTheQuestion(editor);
  await editor.page.keyboard.type('30 days', { delay: 50 });
  await expect(panel.own).toHaveValue('30 days');
  await expect(panel.notice).toContainText('The 3 that you typed first');
  await project.call('collect_decisions', { listId: id, decisions: [{ ...decision, allowCustom: false }] });
  await expect(panel.frame.getByText('You had typed: 30 days')).toBeVisible();
  await expect(panel.frame.getByText('reworded after you made your choice')).toBeVisible();
  await readTheQuestion(editor);
  await editor.page.keyboard.type('2\n');
  await panel.shows('Decided');
  expect((await project.call('wait_for_decisions', { id })).answers).toMatchObject([{ value: '90 days' }]);
});

test('with the Discuss box open, a pick and Enter answer', async () => {
  const { editor, panel } = at;
  const answers = await ask();
  await panel.button('Discuss').click();
  await editor.page.keyboard.type('Is it 2 weeks?');
  await expect(panel.frame.getByRole('textbox', { name: 'Note to discuss' })).toHaveValue('Is it 2 weeks?');
  await panel.option('Cart and payment').click();
  await editor.page.keyboard.press('Enter');
  await panel.shows(STORAGE);
  expect(await answers()).toMatchObject([{ value: 'all' }]);
});

test('after following a file link, Enter confirms and leaves the file alone', async () => {
  const { editor, project, panel } = at;
  const decisions = [{ ...CHECKOUT.decisions[0], context: 'See src/cart.ts:3.' }];
  const answers = await ask({ decisions });
  await panel.frame.getByRole('link').click();
  const shown = () => editor.evaluate((vscode) => vscode.window.visibleTextEditors[0]?.document.getText());
  const source = readFileSync(join(project.root, 'src/cart.ts'), 'utf8');
  await expect.poll(shown).toBe(source);
  await editor.page.keyboard.type('2\n');
  await panel.shows('Decided');
  expect([await shown(), await answers()]).toMatchObject([source, [{ value: 'all' }]]);
  await editor.command('workbench.action.closeAllEditors');
});

test('an arrival leaves alone a hidden list, and a summary on screen', async () => {
  const { editor, project, panel } = at;
  await ask();
  await editor.command('workbench.view.explorer');
  void project.call('collect_decisions', { decisions: [{ id: 'name', problem: 'Its name?', suggestions: [] }] }, []);
  await expect(editor.page.locator('.statusbar').getByRole('button', { name: /is waiting: 5 open/ })).toBeVisible();
  await editor.command('decisionPanel.open');
  await expect(panel.option('Cart only')).toBeFocused();
  await editor.page.keyboard.type('\n'.repeat(4));
  await panel.shows('All 4 decided');
  project.writePacket('pending', openPacket());
  await expect(panel.button('Also open, with an agent waiting 2')).toBeVisible();
  await panel.shows('All 4 decided');
  await editor.command('decisionPanel.open');
  await panel.shows('Its name?');
  await panel.own.fill('Basket');
  await readTheQuestion(editor);
  await panel.button('Confirm').click();
  await expect(panel.notice).toContainText('Saved: Basket');
});

test('Tab from an option leads to the rationale, and an unticked own answer stays out', async () => {
  const { editor, panel } = at;
  const systems = { id: 'systems', problem: 'Which systems?', multiSelect: true, suggestions: ['Linux', 'macOS'] };
  const answers = await ask({ decisions: [CHECKOUT.decisions[0], systems] });
  await editor.page.keyboard.press('2');
  await editor.page.keyboard.press('Tab');
  await editor.page.keyboard.type('cheaper\n', { delay: 20 });
  await panel.shows('Which systems?');
  await panel.own.fill('Plan 9');
  await panel.option('macOS').click();
  await panel.frame.locator('#own-choice').click();
  await editor.page.keyboard.press('Enter');
  await panel.shows('All 2 decided');
  expect(await answers()).toMatchObject([{ wasCustom: false, rationale: 'cheaper' }, { label: 'macOS' }]);
});
