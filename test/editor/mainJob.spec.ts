import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../support/samples';
import { expect, test } from './support/fixtures';
import { mainJobTests } from './support/mainJob';
import { panelOf } from './support/panel';

const [SCOPE, STORAGE, AUTH, DOCS] = CHECKOUT.decisions.map(({ problem }) => problem);

mainJobTests();

test('a reload mid-list keeps the answers, the open topics and the half-typed text', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  const panel = panelOf(editor.panel);
  const result = project.call('collect_decisions', CHECKOUT, []);
  await editor.showSidebar();
  await panel.shows(SCOPE);
  await panel.button('Confirm').click();
  await panel.shows(STORAGE);
  await panel.topic('Auth').click();
  await panel.shows(AUTH);
  await panel.own.pressSequentially('Only above 100 eu');
  await panel.rationale.fill('Fraud');
  // The host has the draft once it has answered a later request.
  await panel.topic('Docs').click();
  await panel.shows(DOCS);
  await panel.topic('Auth').click();
  await panel.shows(AUTH);

  await editor.reload();
  await editor.showSidebar();
  await expect(panel.topic('Scope')).toHaveAccessibleName('Scope: Cart only');
  await panel.topic('Auth').click();
  await expect(panel.own).toHaveValue('Only above 100 eu');
  await expect(panel.rationale).toHaveValue('Fraud');
  await expect(panel.presence).toContainText('is waiting');
  await panel.button('Confirm').click();
  await panel.shows(DOCS);
  await panel.more('Accept the remaining recommendations');
  await panel.button('Accept 2').click();
  expect((await result).answers.map(({ value }: any) => value)).toEqual([
    'cart',
    'postgres',
    'Only above 100 eu',
    'readme',
  ]);
});

test('the API suite passes as an extension test', async ({ launcher, project }) => {
  const window = await launcher.open(project.root, { suite: join(__dirname, 'suite/api.cjs') });
  const report = join(project.root, 'report.json');
  await expect.poll(() => existsSync(report), { timeout: 90_000 }).toBe(true);
  await window.close();
  const { passed, failed } = JSON.parse(readFileSync(report, 'utf8'));
  expect(failed).toEqual([]);
  expect(passed.length).toBeGreaterThan(0);
});
