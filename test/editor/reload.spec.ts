import { connectMcp } from '../support/agents';
import { CLI } from '../support/project';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';

const list = (problem: string) => ({
  decisions: [{ id: 'go', problem, options: ['yes', 'no'], recommendation: 'no' }],
});

test('a reload turns away neither the agent that waits nor one that asks meanwhile', async ({
  openEditor,
  project,
}) => {
  const editor = await openEditor();
  await editor.showSidebar();
  const connect = () =>
    connectMcp({ command: process.execPath, args: [CLI, 'mcp', '--wait', '120'], cwd: project.root });
  const [early, late] = await Promise.all([connect(), connect()]);
  const patience = { timeout: 130_000 };
  const waiting = early.call('collect_decisions', list('Drop the table?'), patience);
  await panelOf(editor.panel).shows('Drop the table?');

  const [window] = project.names('.local/editors');
  const reloading = editor.reload();
  await expect.poll(() => project.names('.local/editors'), { intervals: [10] }).not.toContain(window);
  const asking = late.call('collect_decisions', list('Push to main?'), patience);
  await reloading;

  const panel = await editor.showPanel();
  for (const [problem, result] of [
    ['Drop the table?', waiting],
    ['Push to main?', asking],
  ] as const) {
    await panel.shows(problem);
    await panel.button('Confirm').click();
    expect(await result).toMatchObject({ status: 'complete', answers: [{ value: 'no', via: 'panel' }] });
  }
  await Promise.all([early, late].map(({ client }) => client.close()));
});

test('the sample goes on after a reload, with its answer and its draft', async ({ openEditor, project }) => {
  const editor = await openEditor();
  const panel = panelOf(editor.panel);
  await editor.command('decisionPanel.showSample');
  await panel.answer('Postgres');
  await panel.shows('What happens to a finished to-do?');
  await panel.own.fill('It fades');
  await editor.page.waitForTimeout(1500);
  await editor.reload();
  await editor.showSidebar();
  await expect(panel.own).toHaveValue('It fades');
  await expect(panel.topic('Storage')).toContainText('Postgres');
  await expect(panel.presence).toContainText('Sample agent is waiting');
  expect(project.names('')).toEqual([]);
});
