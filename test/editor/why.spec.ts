import { join } from 'node:path';
import { decision } from '../support/historyShop';
import { codeIn, DECIDED, DISTURBANCES } from '../support/movedCode';
import { expect, test } from './support/fixtures';

test('"Why Is This So?" keeps to the right decision when code is moved about', async ({ openEditor, project }) => {
  project.initGit().git('config', 'blame.ignoreRevsFile', 'missing');
  const cases = Object.entries(DISTURBANCES).map(([name, disturb], at) => ({
    name,
    disturb,
    code: codeIn(project, `case${at}`).start(),
  }));
  const cut = codeIn(project, 'cut').start();
  // In a browser, the editor saves after a second by default.
  const editor = await openEditor({ settings: { 'files.autoSave': 'off' } });
  const { picks } = editor;
  const expectOnly = async (title: string, command: string, ...args: unknown[]) => {
    const asked = editor.command(command, ...args);
    // A closed picker keeps its rows.
    await expect(picks.first()).toBeVisible();
    await expect(picks).toHaveText([new RegExp(`${title.replace('?', '.')}.*Retry three times`)]);
    await editor.command('workbench.action.closeQuickOpen');
    await expect(picks.first()).toBeHidden();
    await asked;
  };

  // One case at a time, since the same lines leave every case's file.
  for (const { name, disturb, code } of cases) {
    code.ride();
    const file = disturb(code);
    await editor.openFile(join(project.root, code.path(file)), code.lineOf(file));
    const stages = {
      'on disk': () => undefined,
      staged: () => project.git('add', '-A'),
      committed: () => project.commit('Tidy'),
    };
    for (const [stage, reach] of Object.entries(stages))
      await test.step(`${name}, ${stage}`, () => (reach(), expectOnly(code.right.title, 'decisionPanel.explainLine')));
  }

  await test.step('cut and pasted, with neither file saved', async () => {
    cut.ride();
    const [from, to] = ['jobs.js', 'other.js'].map((name) => join(project.root, cut.path(name)));
    await editor.openFile(from);
    await editor.openFile(to);
    await editor.evaluate(
      async (vscode, [from, to, line, text]) => {
        const edit = new vscode.WorkspaceEdit();
        edit.delete(vscode.Uri.file(from), new vscode.Range(line - 1, 0, line, 0));
        edit.insert(vscode.Uri.file(to), new vscode.Position(0, 0), `${text}\n`);
        await vscode.workspace.applyEdit(edit);
      },
      [from, to, cut.lineOf('jobs.js'), DECIDED] as const,
    );
    await editor.openFile(to, 1);
    await expectOnly(cut.right.title, 'decisionPanel.explainLine');
    await expectOnly(cut.right.title, 'decisionPanel.explainFile');
    expect(cut.read('other.js')).not.toContain(DECIDED);
  });
});

test('the copy for a pull request tells of earlier rules, and of what it left out', async ({ openEditor, project }) => {
  project.initGit().write('src/a.ts', 'a\n');
  const rule = decision('May *this* grow?', ['No'], 0, { files: ['src'], standing: true });
  project.writePacket('resolved', rule);
  project.commit('Start');
  project.git('checkout', '-qb', 'work');
  project.writePacket('resolved', decision('Which name?', ['Short']));
  project.write('src/a.ts', 'b\n');
  project.commit('Work');
  project.git('sparse-checkout', 'set', 'src');
  const editor = await openEditor();
  await editor.command('decisionPanel.copyForPullRequest');
  await expect(editor.toast('Copied 1 decision made since main, and 1 earlier rule')).toBeVisible();
  expect(await editor.clipboard()).toMatch(/### Which name\?.*## Earlier rules.*### May \*this\* grow\? \(rule\)/s);

  project.git('sparse-checkout', 'disable');
  project.write('.paqad/decisions/resolved/D-9.json', '<<<<<<< HEAD\n{}\n=======\n>>>>>>> main\n');
  await expect(async () => {
    await editor.command('decisionPanel.copyForPullRequest');
    expect(await editor.clipboard()).toBe((await project.cli(['export', '--since', 'main'])).stdout);
  }).toPass();
  await expect(editor.toast('Left out: 1 decision with an unsettled merge conflict. Copied 1')).toBeVisible();
});
