// The real Claude Code in worktrees of its own making, answered in a window on the main checkout.
import { join } from 'node:path';
import { expect } from '../editor/support/fixtures';
import { Project } from '../support/project';
import { test } from './hosts';

const ask = (name: string) => ({
  tool: 'collect_decisions',
  input: { decisions: [{ id: 'store', problem: `Storage for ${name}?`, suggestions: ['Postgres', 'Redis'] }] },
});

test('sessions that start in a worktree, or enter one midway, are answered in one panel', async ({
  agents,
  project,
  openEditor,
}) => {
  test.slow();
  await agents.setup('claude');
  // A worktree has only what is committed.
  project.write('.gitignore', '.claude/worktrees\n');
  project.commit('Set up');
  const editor = await openEditor();
  const panel = await editor.showPanel();
  const enter = [
    { tool: 'ToolSearch', input: { query: 'select:EnterWorktree' } },
    { tool: 'EnterWorktree', input: { name: 'midway' } },
  ];
  const sessions = {
    one: await agents.run('claude', [ask('one')], { args: ['--worktree', 'one'] }),
    two: await agents.run('claude', [ask('two')], { args: ['--worktree', 'two'] }),
    midway: await agents.run('claude', [...enter, ask('midway')], { args: ['--allowedTools', 'EnterWorktree'] }),
  };
  await expect(editor.page.getByRole('button', { name: /is waiting: 3 open decisions/ })).toBeVisible({
    timeout: 90_000,
  });

  const answers: Record<string, string> = { one: 'Redis', two: 'Postgres', midway: 'Redis' };
  for (const left = new Set(Object.keys(answers)); left.size > 0;) {
    await expect(panel.heading).toHaveText(new RegExp([...left].join('|')));
    const name = /for (\w+)/.exec(await panel.heading.innerText())![1];
    left.delete(name);
    await panel.answer(answers[name]);
  }
  for (const { exit } of Object.values(sessions)) expect((await exit).code).toBe(0);
  expect(project.names('resolved')).toEqual([]);
  for (const [name, { model }] of Object.entries(sessions)) {
    expect(model.results.at(-1)).toContain(`"value":"${answers[name]}"`);
    const worktree = new Project(join(project.root, '.claude/worktrees', name));
    const branch = worktree.git('branch', '--show-current');
    expect(worktree.packets('resolved')).toMatchObject([{ title: `Storage for ${name}?`, branch }]);
    worktree.commit('Decide');
    project.git('merge', '--no-edit', branch);
  }
  expect(project.names('resolved')).toHaveLength(3);
});
