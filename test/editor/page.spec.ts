import { decision, shopHistory } from '../support/historyShop';
import { openPacket, richPacket } from '../support/samples';
import { violations } from './support/axe';
import { THEMES, type Theme } from './support/editor';
import { expect, test } from './support/fixtures';
import { historyOf } from './support/history';

const MARKUP = '<img src=x onerror=alert(1)> [run](command:workbench.action.quit) $(zap) <b>bold</b>';

test('the page shows every kind of decision as text, and passes axe in all themes', async ({ openEditor, project }) => {
  const { storage } = shopHistory(project);
  const rich = richPacket({ status: 'resolved', chosen: 'new' });
  const marked = decision(MARKUP, [MARKUP, 'مرحبا بالعالم'], 0, {
    context: `# Heading\n\n${MARKUP} ![alt](pic.png) [site](https://example.invalid) [up](../x.ts) [cart](src/cart.ts)\n\n\`\`\`\n${'long '.repeat(60)}\n\`\`\`\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n- one\n\n> quoted`,
    rationale: MARKUP,
    category: MARKUP,
    files: ['../outside.ts', ...Array.from({ length: 12 }, (_, at) => `gone/${at}.ts`)],
    discussion: [{ by: MARKUP, text: MARKUP }],
    supersedes: 'D-404',
  });
  const [one, two] = ['D-1', 'D-2'].map((id, at) =>
    decision(`Loop ${id}`, ['A', 'B'], at, { id, supersedes: `D-${2 - at}` }),
  );
  const typed = decision('Typed', [], 0, {
    options: [...storage.options, { option_key: 'other', label: 'A cookie' }],
    chosen: 'other',
    task: 'carts',
    collection: { id: 'L-1', title: 'Checkout', topic: 'storage', position: 2, size: 4 },
  });
  const withdrawn = openPacket({ title: 'Dropped', status: 'withdrawn', withdrawn_reason: 'No longer needed' });
  project.write('src/table.ts', '');
  for (const packet of [rich, marked, one, two, typed]) project.writePacket('resolved', packet);
  project.writePacket('withdrawn', withdrawn);
  await project.call('add_task', { id: 'carts', title: 'Keep carts' });
  const editor = await openEditor();
  const history = historyOf(editor);
  const page = editor.tab;
  const open = async (packet: any) => {
    await editor.command('decisionPanel.openDecision', { root: project.root, id: packet.id ?? packet.decision_id });
    await history.shows(packet.title ?? packet.question);
    await expect(page.getByText('Asking git…')).toHaveCount(0);
  };

  await open(marked);
  await expect(page.locator('main img, main b, main script, main [href]:not([href="#"])')).toHaveCount(0);
  await expect(page.getByRole('link')).toHaveText(['cart']);
  await expect(page.locator('.answer')).toHaveText(MARKUP);
  await expect(page.locator('.notice')).toHaveText('Replaces D-404, which is missing from this project.');
  await expect(page.locator('meta[http-equiv]')).toHaveAttribute('content', /^default-src 'none'; script-src 'nonce-/);
  await open(one);
  await expect(page.getByText('in a cycle')).toBeVisible();
  await open(typed);
  await expect(page.locator('.chosen')).toHaveText(/A cookie Chosen Typed/);
  await expect(page.locator('dl')).toContainText(/Checkout, topic 2 of 4.*Keep carts/);
  await open(withdrawn);
  await expect(page.locator('.answer')).toHaveText('Withdrawn: No longer needed');
  await open(rich);
  await expect(page.locator('.options li').first()).toContainText(
    /The invoice page will reuse the table.*Trade-off: The table gains one more mode.*Evidence: 3 callers, 91% similar.*src\/table.ts/s,
  );
  await expect(page.getByRole('button', { name: 'Change this decision' })).toHaveCount(0);

  for (const theme of Object.keys(THEMES) as Theme[]) {
    await editor.setTheme(theme);
    await expect(page.locator(`body[data-vscode-theme-kind="vscode-${theme}"]`)).toBeVisible();
    for (const packet of [storage, marked, one, typed, withdrawn, rich]) {
      await open(packet);
      expect(await violations(page), `${theme}: ${packet.title}`).toEqual([]);
    }
  }

  await editor.reload();
  await history.shows(rich.question);
  await page.getByRole('link', { name: 'src/table.ts' }).click();
  await expect(editor.page.getByRole('tab', { name: 'table.ts' })).toBeVisible();
});

test('an update keeps focus, selection and folds, and a reload keeps the place', async ({ openEditor, project }) => {
  const packet = decision('Which queue?', ['SQS', 'RabbitMQ'], 0, {
    context: `\`\`\`\n${'wide '.repeat(80)}\n\`\`\`\n\n${'A paragraph.\n\n'.repeat(40)}`,
    rationale: 'Run by \u202eothers.',
    files: Array.from({ length: 12 }, (_, at) => `gone/${at}.ts`),
  });
  project.writePacket('resolved', packet);
  const editor = await openEditor();
  const page = editor.tab;
  const body = page.locator('body');
  await editor.command('decisionPanel.openDecision', { root: project.root, id: packet.id });
  await expect(page.locator('.outcome')).toContainText('Run by \ufffdothers.');
  await page.getByText('2 more files').click();
  await page.getByRole('button', { name: 'Open the JSON' }).press('Tab');
  await expect(page.locator('pre')).toBeFocused();
  await page.locator('.answer').evaluate((answer) => getSelection()!.selectAllChildren(answer));

  project.writePacket('resolved', decision(packet.title, ['SQS', 'RabbitMQ'], 1, { supersedes: packet.id }));
  await expect(page.getByText('Replaced by')).toBeVisible();
  await expect(page.locator('pre')).toBeFocused();
  await expect(page.getByText('gone/11.ts')).toBeVisible();
  expect(await body.evaluate(() => String(getSelection()).trim())).toBe('SQS');

  await body.evaluate(() => new Promise((done) => (addEventListener('scrollend', done), scrollTo(0, 400))));
  await editor.command('workbench.action.files.newUntitledFile');
  await editor.command('workbench.action.closeActiveEditor');
  await expect.poll(() => body.evaluate(() => scrollY)).toBe(400);
  await editor.reload();
  await historyOf(editor).shows(packet.title);
  await expect.poll(() => body.evaluate(() => scrollY)).toBe(400);
});

test("a packet's file offers its page, and has hovers and validation", async ({ openEditor, project }) => {
  const packet = decision('Which queue?', ['SQS', 'RabbitMQ'], 0, { allow_custom: 7 });
  project.writePacket('resolved', packet);
  const file = project.path(`resolved/${packet.id}.json`);
  const editor = await openEditor();
  await editor.openFile(file);
  const reports = () =>
    editor.evaluate(async (vscode, file) => {
      const uri = vscode.Uri.file(file);
      const hovers: any[] = await vscode.commands.executeCommand(
        'vscode.executeHoverProvider',
        uri,
        new vscode.Position(3, 4),
      );
      return [
        ...hovers.map(({ contents }) => contents[0].value),
        ...vscode.languages
          .getDiagnostics(uri)
          .filter(({ source }) => source !== 'Decision Panel')
          .map(({ message }) => message),
      ];
    }, file);
  await expect
    .poll(reports, { timeout: 30_000 })
    .toEqual([expect.stringContaining('The question'), expect.stringContaining('boolean')]);

  await editor.page.getByRole('button', { name: 'Read this decision as a page' }).click();
  await historyOf(editor).shows(packet.title);
  await expect(editor.tab.getByText('This project is not in a git repository.')).toBeVisible();
  await editor.tab.getByRole('button', { name: 'Open the JSON' }).click();
  await expect(editor.page.getByRole('tab', { name: packet.id, selected: true })).toBeVisible();
  await editor.page.getByRole('button', { name: 'Open Decision as a Page' }).click();
  await historyOf(editor).shows(packet.title);
});
