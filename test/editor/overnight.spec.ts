import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI, type Project } from '../support/project';
import { expect, test } from './support/fixtures';
import { panelOf } from './support/panel';
import { readTheQuestion } from './support/sharedWindow';
import { tasksOf } from './support/tasks';

const IDS = Array.from({ length: 12 }, (_, index) => `t${index + 1}`);
const QUESTIONS: Record<string, object> = {
  t2: {
    question: 'Buy the domain?',
    recommendation: 'Buy it for one year.',
    kind: 'permission',
    recommendedOption: 'yes',
  },
  t5: {
    question: 'Which region?',
    recommendation: 'Most users are there.',
    options: ['Frankfurt', 'Dublin'],
    recommendedOption: 'Frankfurt',
  },
  t7: { question: 'Announce it on the blog?', recommendation: 'Wait a week.', blocking: false },
  t9: { question: 'Drop the old table?', recommendation: 'Keep it for a month.' },
};
const BLOCKED = ['t2', 't5', 't9'];

async function agentAt(project: Project) {
  const client = new Client({ name: 'night-shift', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: project.root }));
  const call = async (name: string, input: object = {}): Promise<any> => {
    const { content } = await client.callTool({ name, arguments: { ...input } });
    return JSON.parse((content as { text: string }[])[0]!.text);
  };
  return { call, close: () => client.close() };
}

test('an agent works through the night over MCP, and the user clears its questions with one key each', async ({
  openEditor,
  project,
}) => {
  const statuses = async () =>
    Object.fromEntries((await project.cli(['task', 'list', '--json'])).json.map(({ id, status }: any) => [id, status]));

  // No editor is open, so a call that waited for the user would never return.
  const night = await agentAt(project);
  const finished: string[] = [];
  try {
    for (const id of IDS) await night.call('add_task', { id, title: `Task ${id}` });
    expect(await night.call('list_open_decisions')).toMatchObject({ open: [], answered: [] });
    for (let task; (task = (await night.call('next_task')).task);) {
      const asked = QUESTIONS[task.id] && (await night.call('ask_decision', { task: task.id, ...QUESTIONS[task.id] }));
      if (asked?.task.status === 'needs_input') continue;
      await night.call('complete_task', { id: task.id, summary: `Finished ${task.id}.` });
      finished.push(task.id);
    }
    expect(finished).toEqual(IDS.filter((id) => !BLOCKED.includes(id)));

    const { approvalId } = await night.call('complete_task', { id: 't1', summary: 'Finished t1, and its docs.' });
    expect((await night.call('ask_decision', { task: 't1', ...QUESTIONS.t9 })).error.code).toBe('task_closed');
    expect((await night.call('resolve_decision', { id: approvalId, chosen: 'approve' })).error.code).toBe(
      'needs_human',
    );
    expect(project.names('parked')).toContain(`${approvalId}.json`);
  } finally {
    await night.close();
  }
  expect(project.names('pending')).toEqual([]);
  expect(await statuses()).toEqual(
    Object.fromEntries(IDS.map((id) => [id, BLOCKED.includes(id) ? 'needs_input' : 'awaiting_approval'])),
  );
  // Older than every other task, so only the answers can put those ahead of it.
  project.write('.paqad/decisions/tasks/t0.json', { title: 'Task t0', created_at: '2020-01-01T00:00:00Z' });

  const editor = await openEditor();
  const panel = panelOf(editor.panel);
  await editor.command('decisionPanel.open');
  await expect(tasksOf(editor).row('Needs input')).toContainText('3');
  const answered = new Set<string>();
  while (project.names('parked').length > 0) {
    await expect(panel.heading).toBeVisible();
    await expect.poll(async () => answered.has(await panel.heading.innerText())).toBe(false);
    const title = await panel.heading.innerText();
    const packet = project.packets('parked').find((open) => open.title === title);
    await expect(panel.frame.locator('body')).toContainText(packet.recommendation_reason ?? packet.context);
    await expect(panel.frame.locator('body')).toContainText(`Task ${packet.task}`);
    if (title === 'Is "Task t3" done?') {
      await panel.option('Send back').click();
      await panel.frame.getByRole('textbox').fill('It needs a test.');
      await panel.button('Confirm').click();
    } else {
      await readTheQuestion(editor);
      await editor.page.keyboard.press('Enter', { delay: 50 });
    }
    answered.add(title);
    await expect.poll(() => project.names('parked')).not.toContain(`${packet.id}.json`);
  }
  expect(project.packets('resolved').map(({ resolved_by }) => resolved_by.via)).toEqual(Array(13).fill('panel'));

  const morning = await agentAt(project);
  try {
    expect((await morning.call('list_open_decisions')).answered).toContainEqual(
      expect.objectContaining({ task: 't7', answer: 'Wait a week.' }),
    );
    const taken = [];
    for (let task; (task = (await morning.call('next_task')).task);) taken.push(task);
    expect(taken.pop().id).toBe('t0');
    expect(Object.fromEntries(taken.map(({ id, comments }) => [id, comments.map(({ text }: any) => text)]))).toEqual({
      t2: ['Buy the domain? Answer: Yes, go ahead'],
      t3: ['Sent back. Note: It needs a test.'],
      t5: ['Which region? Answer: Frankfurt'],
      t9: ['Drop the old table? Answer: Keep it for a month.'],
    });
  } finally {
    await morning.close();
  }
  const done = Object.entries(await statuses()).flatMap(([id, status]) => (status === 'done' ? id : []));
  expect(done).toEqual(finished.filter((id) => id !== 't3'));
});

test("an agent's remark is shown, and Enter neither grants a permission nor takes it for a value", async ({
  openEditor,
  project,
}) => {
  await project.call('ask_decision', {
    kind: 'permission',
    question: 'May I deploy?',
    recommendation: 'Wait until Monday.',
  });
  await project.call('ask_decision', {
    kind: 'input',
    question: 'Which bucket?',
    recommendation: 'I could not find one.',
  });
  const editor = await openEditor();
  const panel = panelOf(editor.panel);
  const press = (key: string) => editor.page.keyboard.press(key, { delay: 50 });
  await editor.command('decisionPanel.open');
  await expect(panel.frame.getByText('The agent says: Wait until Monday.')).toBeVisible();
  await readTheQuestion(editor);
  await press('Enter');
  await expect(panel.frame.getByText('Choose an option first.')).toBeVisible();
  await readTheQuestion(editor);
  await press('2');
  await press('Enter');
  await expect(panel.frame.getByText('The agent says: I could not find one.')).toBeVisible();
  await readTheQuestion(editor);
  await press('Enter');
  await expect(panel.frame.getByText('Type your answer first.')).toBeVisible();
  expect(await project.call('list_open_decisions')).toMatchObject({
    open: [{ kind: 'input' }],
    answered: [{ granted: false }],
  });
});
