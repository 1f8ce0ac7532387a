// Parked questions through real doors: MCP servers, the command line and a hook.
import { expect, onTestFinished, test } from 'vitest';
import { connectMcp } from '../support/agents';
import { desk } from '../support/desk';
import { CLI } from '../support/project';

const MIGRATION = { kind: 'permission', question: 'May I run the migration?', recommendation: 'It can be undone.' };

async function server(cwd: string) {
  const mcp = await connectMcp({ command: process.execPath, args: [CLI, 'mcp'], cwd });
  onTestFinished(() => mcp.client.close());
  return { ...mcp, ask: async (fields = {}) => (await mcp.call('ask_decision', { ...MIGRATION, ...fields })).id };
}

test("two servers get a question each, and only one inherits a dead server's", async () => {
  const { project } = desk();
  const [first, second, third] = [await server(project.root), await server(project.root), await server(project.root)];
  const id = await first.ask();
  expect(await first.ask()).toBe(id);
  const other = await second.ask();
  expect(other).not.toBe(id);

  await first.client.close();
  expect([await second.ask(), await third.ask()]).toEqual([other, id]);
  expect([id, other]).not.toContain(await (await server(project.root)).ask());
});

test('a restarted server corrects its summary', async () => {
  const { project, call } = desk();
  await call('add_task', { id: 'a', title: 'Launch' });
  const first = await server(project.root);
  const { approvalId } = await first.call('complete_task', { id: 'a', summary: 'All tests pass.' });
  await first.client.close();
  await (await server(project.root)).call('complete_task', { id: 'a', summary: 'Two tests fail.' });
  expect(project.packets('parked')).toMatchObject([{ id: approvalId, context: 'Two tests fail.' }]);
});

test('call --session tells askers apart, and git sees no session', async () => {
  const { project } = desk();
  project.initGit();
  const ask = async (session: string) => (await project.call('ask_decision', MIGRATION, ['--session', session])).id;
  const ids = [await ask('one'), await ask('two')];
  expect([await ask('one'), await ask('two')]).toEqual(ids);
  expect(project.git('ls-files', '--others', '--exclude-standard').split('\n')).toEqual(
    ids.map((id) => `.paqad/decisions/parked/${id}.json`),
  );
});

test('a host is offered options as plain strings, and may send objects', async () => {
  const { project } = desk();
  const { client, ask } = await server(project.root);
  const tool: any = (await client.listTools()).tools.find(({ name }) => name === 'ask_decision');
  expect(tool.inputSchema.properties.options.items).toEqual({ type: 'string' });
  await ask({ options: [{ label: 'On a copy', description: 'Takes an hour.' }] });
  expect(project.packets('parked')[0].options[2]).toMatchObject({ label: 'On a copy', description: 'Takes an hour.' });
});

test("a session's news says which permission was granted", async () => {
  const { project, call, answer } = desk();
  await answer((await call('ask_decision', { ...MIGRATION, context: 'On staging.' })).id, {
    picks: ['allow'],
    rationale: 'After six.',
  });
  await answer((await call('ask_decision', { ...MIGRATION, context: 'On production.' })).id, 'refuse');
  const event = { hook_event_name: 'SessionStart', session_id: 'one', cwd: project.root };
  const { json } = await project.cli(['hook', 'claude'], JSON.stringify(event));
  expect(json.hookSpecificOutput.additionalContext).toMatch(
    /granted: false.*production.*\n.*After six.*granted: true.*staging/,
  );
});

test("a session's news tells one sentence apart by its list and its files", async () => {
  const { project, call, answer } = desk();
  for (const [title, value] of [
    ['Staging', 'yes'],
    ['Production', 'no'],
  ]) {
    const decisions = [{ id: 'go', problem: 'Run it?', suggestions: ['yes', 'no'], files: [`${title}.sql`] }];
    await answer((await call('collect_decisions', { title, decisions })).pending[0].decisionId, value);
  }
  const event = { hook_event_name: 'SessionStart', session_id: 'one', cwd: project.root };
  const { json } = await project.cli(['hook', 'claude'], JSON.stringify(event));
  expect(json.hookSpecificOutput.additionalContext).toMatch(
    /"no".*"Production; Production.sql"\n.*"yes".*"Staging; Staging.sql"/,
  );
});
