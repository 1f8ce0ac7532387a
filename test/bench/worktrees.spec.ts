import { connectMcp } from '../support/agents';
import { expect, test } from '../editor/support/fixtures';
import { CLI, Project } from '../support/project';
import { fillHistory } from './history';
import { median, report } from './report';
import { idleCpu, openPanel, rounds, threeTopics, whenShown } from './window';

/** A repository with a committed history, in which an agent has asked from every worktree. Returns the last. */
async function addWorktrees(main: Project, count: number) {
  fillHistory(main.initGit(), 50).commit('Start');
  const worktrees = rounds(count).map((index) => main.worktree(`agent-${index}`));
  for (const worktree of worktrees) {
    const { id } = await worktree.call('collect_decisions', threeTopics('Earlier?'));
    await worktree.call('withdraw_decision', { id });
  }
  return worktrees.at(-1)!;
}

test('20 worktrees: a question', async ({ openEditor }) => {
  const windows = [];
  for (const count of [1, 20]) {
    const main = new Project();
    const worktree = await addWorktrees(main, count);
    const editor = await openEditor({ path: main.root });
    const body = await openPanel(editor);
    const agent = await connectMcp({ command: process.execPath, args: [CLI, 'mcp'], cwd: worktree.root });
    windows.push({ main, worktree, editor, body, agent, times: [] as number[] });
  }
  // The windows take turns, so that both meet the same noise.
  for (const round of rounds())
    for (const { worktree, editor, body, agent, times } of windows) {
      const question = `Question ${round}?`;
      const shown = await whenShown(body, question, 'h2');
      const calledAt = Date.now();
      const result = agent.call('collect_decisions', threeTopics(question));
      await editor.page.waitForTimeout(600);
      times.push((await shown()) - calledAt);
      await editor.command('decisionPanel.withdrawDecision', { id: worktree.packets('pending')[0].collection.id });
      await result;
      await editor.page.waitForTimeout(1000);
    }
  for (const { agent, editor, main } of windows) {
    await agent.client.close();
    await editor.close();
    main.remove();
  }
  const [one, twenty] = windows.map(({ times }) => median(times));
  report({
    what: 'MCP call to visible question, with 20 worktrees',
    unit: 'ms',
    ours: twenty,
    baseline: ['the same with one', one],
    target: 1.2,
  });
});

test('20 worktrees: idle', async ({ openEditor, project }) => {
  const worktree = await addWorktrees(project, 20);
  const editor = await openEditor();
  const body = await openPanel(editor);
  await worktree.call('collect_decisions', threeTopics('Still open?'));
  await expect(body.locator('h2')).toHaveText('Still open?');
  // The first sample also holds the garbage collection that follows a start.
  for (const when of ['a minute after the start', 'over two minutes after it'])
    report({ what: `Idle CPU with 20 worktrees, ${when}`, unit: '%', ours: await idleCpu(editor), target: 0.5 });
});
