// An agent that enters a worktree after its session began.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { DIALOG_QUESTIONS } from '../support/agents';
import { repositoryDesk } from '../support/desk';
import { CLI, Project, start } from '../support/project';

function entering() {
  const main = repositoryDesk();
  const entered = main.worktree('entered', `${main.project.root}/.claude/worktrees/entered`);
  const nested = new Project(`${main.project.root}/vendor`).initGit();
  const hook = (cwd: string, event: object) =>
    start(process.execPath, [CLI, 'hook', 'claude'], JSON.stringify({ cwd, session_id: 's', ...event }), {
      env: { PATH: process.env.PATH, CLAUDE_PROJECT_DIR: main.project.root },
    });
  return { main, entered, nested, hook };
}

test.each([
  ['initialize', {}],
  ['server/discover', { versionNegotiation: { mode: { pin: '2026-07-28' } } }],
])("the server follows Claude Code's root into a worktree and out again (%s)", async (_opening, options) => {
  const { main, entered, nested } = entering();
  const client = new Client({ name: 'claude-code', version: '2' }, { capabilities: { roots: {} }, ...options } as any);
  let folder = '';
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(folder).href }] }));
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: main.project.root }),
  );
  onTestFinished(() => client.close());
  for (const [question, { root }] of Object.entries({ There: entered.project, Nested: nested, Back: main.project })) {
    folder = root;
    await client.callTool({ name: 'ask_decision', arguments: { question, recommendation: 'Go.' } });
  }
  expect(entered.project.packets('parked')).toMatchObject([{ title: 'There', branch: 'entered' }]);
  expect(main.project.packets('parked').map(({ title }) => title)).toEqual(['Nested', 'Back']);
});

test('a hook follows its session into a worktree, and not into a nested repository', async () => {
  const { main, entered, nested, hook } = entering();
  const [first] = DIALOG_QUESTIONS;
  for (const [{ root }, label] of [
    [entered.project, 'Redis'],
    [nested, 'Files'],
  ] as const)
    await hook(root, {
      hook_event_name: 'PostToolUse',
      tool_name: 'AskUserQuestion',
      tool_use_id: label,
      tool_input: { questions: [first] },
      tool_response: { answers: { [first.question]: label } },
    });
  expect(entered.project.packets('resolved')).toMatchObject([{ chosen: 'redis', branch: 'entered' }]);
  expect(main.project.packets('resolved')).toMatchObject([{ chosen: 'other', branch: 'main' }]);
});

test("a session's news has its own checkout's question, even after git clean, and no other's", async () => {
  const { main, entered, hook } = entering();
  await entered.call('ask_decision', { question: 'Mine?', recommendation: 'Go.' });
  await main.call('ask_decision', { question: 'Theirs?', recommendation: 'Go.' });
  entered.project.git('clean', '-fdxq');
  const { stdout } = await hook(entered.project.root, { hook_event_name: 'SessionStart' });
  expect([stdout.includes('Mine?'), stdout.includes('Theirs?')]).toEqual([true, false]);
});
