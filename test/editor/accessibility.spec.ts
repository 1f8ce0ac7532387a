import { CHECKOUT, openPacket, resolvedPacket, richPacket } from '../support/samples';
import { violations } from './support/axe';
import { THEMES, type Theme } from './support/editor';
import { expect, test } from './support/fixtures';
import { readTheQuestion, sharedWindow } from './support/sharedWindow';

const [SCOPE, STORAGE, AUTH] = CHECKOUT.decisions.map(({ problem }) => problem);
const MARKDOWN =
  '# Heading\n\nSee `src/cart.ts:3`.\n\n- one\n- two\n\n> quoted\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```\nconst a = 1;\n```';
const at = sharedWindow();

/** axe finds nothing, and nothing sticks out sideways. */
async function check(state: string) {
  await at.editor.page.mouse.move(700, 400);
  expect.soft(await violations(at.panel.frame), state).toEqual([]);
  expect
    .soft(await at.panel.frame.locator('html').evaluate((page) => page.scrollWidth - page.clientWidth), state)
    .toBe(0);
  if (process.env.PANEL_PICTURES)
    await at.editor.sidebar.screenshot({
      path: `${process.env.PANEL_PICTURES}/${test.info().title.split(' ').at(-1)}-${state.replaceAll(' ', '-')}.png`,
    });
}

async function showOnly(ask: () => unknown, question: string) {
  await at.clear();
  await ask();
  await expect(at.panel.heading).toContainText(question);
}

for (const theme of Object.keys(THEMES) as Theme[]) {
  test(`every state passes axe at 250 px in ${theme}`, async () => {
    test.slow();
    const { editor, project, panel } = at;
    const see = (text: string) => expect(panel.frame.getByText(text).first()).toBeVisible();
    await editor.setTheme(theme);
    await editor.setSidebarWidth(250);
    await expect(panel.frame.locator('body')).toHaveAttribute('data-vscode-theme-kind', `vscode-${theme}`);
    await check('empty');

    project.writePacket(
      'resolved',
      resolvedPacket({ title: STORAGE, context: 'Carts live in memory, so a deploy empties them.' }),
    );
    const asker = project.call('collect_decisions', CHECKOUT, ['--asked-by', 'Codex']);
    await panel.shows(SCOPE);
    await readTheQuestion(editor);
    await panel.button('Confirm').click();
    await see('Decided before');
    await check('question');
    await panel.button('More actions').click();
    await check('menu');
    await panel.frame.getByRole('menuitem', { name: 'Accept the remaining' }).click();
    await check('accept all');
    await panel.button('Cancel').click();
    await panel.button('Discuss').click();
    await panel.frame.getByRole('textbox', { name: 'Note to discuss' }).fill('What does Redis cost?');
    await check('discussing');
    await panel.button('Discuss').click();
    await asker;
    await check('paused');
    await panel.button('Continue').click();
    await panel.more('Set aside');
    await panel.shows(AUTH);
    await panel.own.click();
    await panel.button('Confirm').click();
    await see('Type your answer first');
    await check('hand-over and hint');
    await project.call('collect_decisions', { ...CHECKOUT, initialAnswers: [{ id: 'scope', value: 'all' }] });
    await see('reports a different answer');
    await check('offer');
    await panel.button('Keep my answer').click();
    await panel.shows(AUTH);
    await panel.topic('Scope').click();
    await see('Change answer');
    await check('answered');
    await panel.button('Change answer').click();
    await see('Cancel');
    await check('changing');
    await panel.topic('Auth').click();
    await panel.own.fill('Only with an e-mail address');
    await panel.rationale.fill('Receipts need one.');
    await panel.more('Accept the remaining');
    await check('accept own choices');
    await panel.button('Accept 2').click();
    await panel.shows('3 of 4 decided');
    await check('summary');
    await project.call('add_task', { id: 'docs', title: 'Write the docs' });
    await project.call('complete_task', { id: 'docs', summary: 'Wrote three pages.' });
    await see('Next:');
    await check('summary with an arrival');
    await panel.button('Next').click();
    await expect(panel.option('Approve')).toBeFocused();
    await editor.page.keyboard.type('Please fix the tests first');
    await check('sending back');

    await at.clear();
    project.write(
      'questions.md',
      '1. Which store?\n   a) Postgres (recommended)\n   b) Redis\n2. What is it called?\n',
    );
    await editor.openFile(`${project.root}/questions.md`);
    await editor.command('editor.action.selectAll');
    await editor.palette('Collect Decisions from Selection');
    await panel.shows('Which store?');
    await readTheQuestion(editor);
    await panel.button('Confirm').click();
    await see('Copy Answers');
    await check('collecting');
    await panel.own.fill('Basket');
    await panel.button('Confirm').click();
    await panel.shows('All 2 decided');
    await check('collected');
    await editor.command('notifications.clearAll');
    await editor.command('workbench.action.closeAllEditors');

    await showOnly(() => project.writePacket('pending', richPacket({ context: MARKDOWN })), 'Should invoices');
    project.writePacket('pending', openPacket());
    project.write('.paqad/decisions/pending/D-7.json', '{');
    await see('needs attention');
    await panel.frame.getByText('Also open').click();
    await panel.button('Show more').click();
    await check('rich with queue and problem');

    await showOnly(
      () =>
        project.call('ask_decision', {
          kind: 'input',
          task: 'logs',
          question: 'Which bucket?',
          recommendation: 'Use eu-logs: it is the only one in the EU.',
        }),
      'Which bucket?',
    );
    project.write('.paqad/decisions/resolved', 'in the way');
    await readTheQuestion(editor);
    await panel.own.fill('eu-logs');
    await panel.button('Confirm').click();
    await see('Not saved');
    await check('input and error');

    const extreme = {
      title: 'A very long list title that goes on well past the width of any side bar',
      decisions: Array.from({ length: 200 }, (_, index) => ({
        id: `topic-${index}`,
        problem: index === 0 ? 'أين يجب تخزين عربات التسوق؟' : `Question ${index}?`,
        context: 'تعيش العربات في الذاكرة اليوم، لذلك يؤدي كل نشر إلى إفراغها. '.repeat(20),
        multiSelect: true,
        recommendation: 'a',
        suggestions: [
          { value: 'a', label: 'قاعدة بيانات Postgres', description: 'مخزن واحد للنسخ الاحتياطي.' },
          { value: 'b', label: `${'Unbroken'.repeat(10)} ${'long label '.repeat(38)}`.slice(0, 500) },
          ...Array.from({ length: index === 0 ? 48 : 0 }, (_, option) => `Option ${option + 3}`),
        ],
      })),
    };
    await showOnly(() => project.call('collect_decisions', extreme), 'أين');
    await expect(panel.button('Confirm')).toBeInViewport();
    await check('extremes');
    await showOnly(
      () =>
        project.writePacket('pending', openPacket({ title: 'What is it called?', options: [], recommendation: null })),
      'called',
    );
    await check('typed only');

    const questions = [
      {
        question: 'Which linter?',
        header: 'Linter',
        multiSelect: false,
        options: [{ label: 'ESLint' }, { label: 'Biome' }],
      },
    ];
    const event = {
      hook_event_name: 'PreToolUse',
      cwd: project.root,
      tool_name: 'AskUserQuestion',
      tool_use_id: theme,
      tool_input: { questions },
    };
    await showOnly(async () => {
      // The hook looks for an editor, which announces itself once the project is in use.
      await project.call('add_task', { title: 'Lint' });
      await expect.poll(() => project.names('.local/editors')).toHaveLength(1);
      void project.cli(['hook', 'claude'], JSON.stringify(event));
    }, 'Which linter?');
    await see('Answer in the terminal instead');
    await check('hand back');

    await editor.command('decisionPanel.openInTab');
    await expect(editor.tab.getByRole('heading', { level: 2 })).toBeVisible();
    expect.soft(await violations(editor.tab), 'tab').toEqual([]);
    await editor.command('workbench.action.closeAllEditors');
    await panel.button('Answer in the terminal instead').click();
    await see('Handed back');
    await check('handed back');
  });
}

for (const theme of Object.keys(THEMES) as Theme[]) {
  test(`worktrees and sign-offs pass axe at 250 px in ${theme}`, async () => {
    const { editor, project, panel } = at;
    await editor.setTheme(theme);
    await editor.setSidebarWidth(250);
    project.commit('Start');
    const [first, second] = ['read', 'write'].map((end) =>
      project.worktree(`claude/${theme}/move-the-carts-from-memory-to-postgres-${end}-path`),
    );
    const asClaude = ['--asked-by', 'Claude Code'];
    void first.call('collect_decisions', CHECKOUT, asClaude);
    await panel.shows(SCOPE);
    void second.call('collect_decisions', { decisions: [CHECKOUT.decisions[1]] }, asClaude);
    for (const id of ['docs', 'tests']) {
      project.git('switch', '-qc', `task/${theme}-${id}`);
      await project.call('add_task', { id: `${theme}-${id}`, title: `Write the ${id}` });
      await project.call('complete_task', { id: `${theme}-${id}`, summary: MARKDOWN }, ['--asked-by', 'Codex']);
    }
    await panel.button('Also open, with an agent waiting 3').click();
    await expect(panel.frame.getByRole('list', { name: /Claude Code.*write-path/ })).toContainText(STORAGE);
    await check('grouped queue');
    await panel.frame.getByRole('button', { name: 'Write the docs' }).click();
    await expect(panel.frame.getByText('not checked out')).toBeVisible();
    await check('sign-off');
    await panel.button('Open changes').click();
    await expect(panel.notice).toContainText('no changes to show');
    await check('nothing to show');
    for (const worktree of [first, second]) worktree.remove();
  });
}
