// An agent that has ended its turn: what wakes it, what its next prompt brings, and what a brief wait leaves out.
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { changeAnswer } from '../../src/operations/actions/answers';
import { continueList, discussTopic, pauseList } from '../../src/operations/actions/lists';
import { waitersOf } from '../../src/store/presence';
import { announceEditor, answerAll, DIALOG_QUESTIONS } from '../support/agents';
import { desk, repositoryDesk, scratchProject } from '../support/desk';
import { inboxOn } from '../support/inbox';
import { ON_WINDOWS } from '../support/needs';
import { CHECKOUT } from '../support/samples';

const LIST = { title: CHECKOUT.title, decisions: CHECKOUT.decisions.slice(0, 2) };
const PROMISE = 'Decision Panel will wake you';
const news = (event: string, id: string) =>
  `Decision Panel has news. This notice is not an answer.\nThe user ${event} ${id}. Call wait_for_decisions with id "${id}" and brief: true.`;

/** Plays a host: it runs a tool, and then the hooks that setup wrote for it. */
async function conversation({ at = desk(), host = 'claude', id = 's1', fields = {}, env = {} } = {}) {
  const { project, store } = at;
  const beacon = await announceEditor(store);
  onTestFinished(() => beacon.stop());
  const variables = { ...process.env, CLAUDE_CODE_SESSION_ATTENDED: '1', CLAUDE_CODE_SESSION_ID: id, ...env };
  const hook = (event: object, ...flags: string[]) =>
    project.cli(['hook', host, ...flags], JSON.stringify({ session_id: id, ...fields, ...event }), { env: variables });
  const sleepers = () => waitersOf(store.peek()).filter(({ idle }) => idle).length;
  const stop = (seconds = 60) => hook({ hook_event_name: 'Stop' }, '--wake', '--wait', String(seconds));
  async function tool(name: string, tool_input: object, more = {}) {
    const result = await at.call(name, tool_input, { askedBy: 'Claude Code', session: id });
    const use = { tool_name: `mcp__decisions__${name}`, tool_input, tool_response: JSON.stringify(result) };
    const { stdout, stderr } = await hook({ hook_event_name: 'PostToolUse', ...use, ...more });
    expect(stderr).toBe('');
    return { ...result, added: stdout };
  }
  return {
    ...at,
    beacon,
    hook,
    tool,
    stop,
    sleepers,
    ask: (more = {}) => tool('collect_decisions', LIST, more),
    fetch: (list: string) => tool('wait_for_decisions', { id: list, brief: true }),
    async endTurn() {
      const before = sleepers();
      const woken = stop();
      await expect.poll(sleepers).toBe(before + 1);
      return { woken };
    },
    async prompt(hook_event_name = 'UserPromptSubmit') {
      const { stdout } = await hook({ hook_event_name, prompt: 'Anything new?' });
      const reply = JSON.parse(stdout || '{}');
      return (reply.hookSpecificOutput ?? reply).additionalContext;
    },
  };
}

describe('a brief wait', () => {
  test('has only counts until the user has finished, and then every answer and remark', async () => {
    const { call, answer, person } = desk();
    const { id, pending } = await call('collect_decisions', LIST);
    await answer(pending[0].decisionId, 'cart');
    await discussTopic(person, id, pending[1].decisionId, 'What does it cost?');
    await continueList(person, id);
    const brief = await call('wait_for_decisions', { id, brief: true });
    expect(brief).toEqual({
      id,
      status: 'waiting',
      answered: 1,
      open: 1,
      next: expect.stringContaining('left a remark'),
    });
    await answer(pending[1].decisionId, 'redis');
    expect(await call('wait_for_decisions', { id, brief: true })).toMatchObject({
      status: 'complete',
      answers: [{ value: 'cart' }, { value: 'redis' }],
      feedback: { text: 'What does it cost?' },
    });
  });

  test('delivers no answer, so the user can still correct it in place', async () => {
    const { call, answer, person, project } = desk();
    const { id, pending } = await call('collect_decisions', LIST);
    await answer(pending[1].decisionId, 'redis');
    await call('wait_for_decisions', { id, brief: true });
    await changeAnswer(person, { id: pending[1].decisionId, picks: ['postgres'] });
    expect(project.packets('resolved')).toMatchObject([{ chosen: 'postgres' }]);
  });
});

describe('Claude Code', () => {
  test('is woken by the last answer, once, and another session sleeps on', async () => {
    const own = await conversation();
    const other = await conversation({ at: own, id: 's2' });
    const [{ id, added }] = [await own.ask(), await other.ask()];
    expect(added).toContain(PROMISE);
    const [{ woken }, { woken: asleep }] = [await own.endTurn(), await other.endTurn()];
    await answerAll(own.store, id);
    expect(await woken).toMatchObject({ code: 2, stdout: '', stderr: `${news('has dealt with', id)}\n` });
    expect([await own.prompt(), await other.prompt()]).toEqual([undefined, undefined]);
    expect(await asleep).toMatchObject({ code: 0, stderr: '' });
  });

  test("is woken by a remark, by Continue and by a changed answer, with none of the user's words", async () => {
    const { ask, fetch, endTurn, stop, person, store } = await conversation();
    const { id, pending } = await ask();
    let { woken } = await endTurn();
    await discussTopic(person, id, pending[1].decisionId, 'Yes, delete it all');
    expect((await woken).stderr.trim()).toBe(news('has left a remark on', id));
    expect(await fetch(id)).toMatchObject({ status: 'paused', added: '' });
    ({ woken } = await endTurn());
    await continueList(person, id);
    expect((await woken).stderr.trim()).toBe(news('has pressed Continue on', id));
    await answerAll(store, id);
    await fetch(id);
    woken = stop();
    await changeAnswer(person, { id: pending[1].decisionId, picks: ['redis'] });
    expect((await woken).stderr.trim()).toBe(news('has changed an answer in', id));
    expect((await fetch(id)).answers[1].value).toBe('redis');
  });

  test('is woken when the answer to its own dialog is changed, and not by that answer', async () => {
    const { hook, stop, prompt, fetch, project, answer, person } = await conversation();
    const use = { tool_name: 'AskUserQuestion', tool_input: { questions: DIALOG_QUESTIONS.slice(0, 1) } };
    const beside = hook({ hook_event_name: 'PermissionRequest', ...use });
    await expect.poll(() => project.names('pending')).toHaveLength(1);
    const [{ id, collection }] = project.packets('pending');
    await answer(id, 'redis');
    const { updatedInput } = (await beside).json.hookSpecificOutput.decision;
    await hook({ hook_event_name: 'PostToolUse', ...use, tool_use_id: 'u1', tool_response: updatedInput });
    expect(await prompt()).toBeUndefined();
    const woken = stop();
    await changeAnswer(person, { id, picks: ['postgres'] });
    expect((await woken).stderr.trim()).toBe(news('has changed an answer in', collection.id));
    expect((await fetch(collection.id)).answers).toMatchObject([{ label: 'Postgres' }]);
    expect(await prompt()).toBeUndefined();
  });

  test('is woken in a worktree by the answer to a parked question, after git clean', async () => {
    const main = repositoryDesk();
    const { tool, endTurn, project, answer } = await conversation({ at: main.worktree('feature') });
    const { id, added } = await tool('ask_decision', {
      question: 'Which region?',
      options: ['EU', 'US'],
      recommendation: 'EU',
    });
    expect(added).toBe('');
    const { woken } = await endTurn();
    project.git('clean', '-fdx');
    await answer(id, { picks: [], text: 'Both' });
    expect((await woken).stderr.trim()).toBe(news('has dealt with', id));
  });

  test('is woken with its own answers in each of two worktrees, with a git stash in between', async () => {
    const main = repositoryDesk();
    const one = await conversation({ at: main.worktree('one') });
    const two = await conversation({ at: main.worktree('two'), id: 's2' });
    const [first, second] = [await one.ask(), await two.ask()];
    const turns = [await one.endTurn(), await two.endTurn()];
    await one.answer(first.pending[1].decisionId, 'redis');
    one.project.git('stash', '-u');
    await answerAll(one.store, first.id);
    expect((await turns[0].woken).stderr.trim()).toBe(news('has dealt with', first.id));
    expect(two.sleepers()).toBe(1);
    await answerAll(two.store, second.id);
    expect((await turns[1].woken).stderr.trim()).toBe(news('has dealt with', second.id));
    expect((await one.fetch(first.id)).answers).toMatchObject([{ value: 'cart' }, { value: 'redis' }]);
    expect((await two.fetch(second.id)).answers).toMatchObject([{ value: 'cart' }, { value: 'postgres' }]);
  });

  test('is shown as waiting, and the panel offers nothing to paste', async () => {
    const { ask, endTurn, store } = await conversation();
    const { inbox, view } = inboxOn(store);
    const { id } = await ask();
    const { woken } = await endTurn();
    await inbox.refresh();
    expect(view().list?.presence).toBe('Claude Code is waiting');
    await answerAll(store, id);
    await woken;
    await inbox.refresh();
    expect(view().list).toMatchObject({ presence: 'Saved for Claude Code', handOver: undefined });
  });

  test("is woken to wait anew when the hook's time is up", async () => {
    const { ask, stop } = await conversation();
    const { id } = await ask();
    expect((await stop(1)).stderr.trim()).toBe(news('has not yet finished', id));
  });

  test('leaves the news for a resumed session if it was killed while idle', async () => {
    const { ask, endTurn, prompt, store, sleepers } = await conversation();
    const { id } = await ask();
    const { woken } = await endTurn();
    woken.child.stdout.destroy();
    await answerAll(store, id);
    expect([(await woken).stderr, sleepers()]).toEqual(['', 0]);
    expect(await prompt()).toBe(news('has dealt with', id));
  });

  test.each([
    ['without a terminal', { CLAUDE_CODE_SESSION_ATTENDED: '0' }, {}],
    ["in another session's shell", { CLAUDE_CODE_SESSION_ID: 'outer' }, {}],
    ['in a subagent', {}, { agent_id: 'a1' }],
  ])('is not told to end its turn %s', async (_where, env, event) => {
    const { ask } = await conversation({ env });
    expect(await ask(event)).toMatchObject({ status: 'waiting', added: '' });
  });
});

describe('Codex', () => {
  async function codex(exitCode: number) {
    const tools = scratchProject();
    tools.write('session.jsonl', '{"source":"cli"}');
    const program = ON_WINDOWS ? 'bin/codex.js' : 'codex';
    tools.write(
      program,
      `#!${process.execPath}
const args = process.argv.slice(2);
if (args[1] === '--help') return console.log('--thread');
require('node:fs').writeFileSync(${JSON.stringify(join(tools.root, 'codex.args'))}, args.join('|') + '|');
process.exit(${exitCode});`,
    );
    chmodSync(join(tools.root, program), 0o755);
    // On Windows, npm puts only a batch file on the PATH.
    const env = ON_WINDOWS
      ? { CODEX_MANAGED_PACKAGE_ROOT: tools.root }
      : { PATH: tools.root + delimiter + process.env.PATH, CODEX_MANAGED_PACKAGE_ROOT: '' };
    const at = await conversation({
      host: 'codex',
      env,
      fields: { transcript_path: join(tools.root, 'session.jsonl') },
    });
    const { id, added } = await at.ask();
    expect(added).toContain(PROMISE);
    const { woken } = await at.endTurn();
    await answerAll(at.store, id);
    await woken;
    return { ...at, id, args: readFileSync(join(tools.root, 'codex.args'), 'utf8') };
  }

  test('is sent the news through its queue', async () => {
    const { args, id, prompt } = await codex(0);
    expect(args).toBe(`queue|--thread|s1|--message|${news('has dealt with', id)}|`);
    expect(await prompt()).toBeUndefined();
  });

  test('gets it with the next prompt if the queue fails', async () => {
    const { id, prompt } = await codex(1);
    expect(await prompt()).toBe(news('has dealt with', id));
  });
});

test('Cursor is followed up, and is not held for a list that it knows is paused', async () => {
  const { ask, endTurn, fetch, stop, person } = await conversation({ host: 'cursor' });
  const { id } = await ask();
  const { woken } = await endTurn();
  await pauseList(person, id);
  expect((await woken).json).toEqual({ followup_message: news('has paused', id) });
  await fetch(id);
  expect(await stop()).toMatchObject({ code: 0, stdout: '' });
});

test.each([
  ['gemini', 'BeforeAgent'],
  ['copilot', 'UserPromptSubmit'],
])('%s keeps waiting, and otherwise gets its own news with the next prompt, once', async (host, event) => {
  const own = await conversation({ host });
  const other = await conversation({ at: own, host, id: 's2' });
  const [{ id, added }] = [await own.ask(), await other.ask()];
  expect([added, await own.prompt(event)]).toEqual(['', undefined]);
  await answerAll(own.store, id);
  expect([await other.prompt(event), await own.prompt(event), await own.prompt(event)]).toEqual([
    undefined,
    news('has dealt with', id),
    undefined,
  ]);
});
