// Sleep, reloads, and clocks that jump or differ from the disk's.
import { buildSync } from 'esbuild';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { editorIsOpen, waitersOf } from '../../src/store/presence';
import { ownedName, ownerIsGone } from '../../src/util/processes';
import { announceEditor, connectMcp, DIALOG_QUESTIONS } from '../support/agents';
import { HOUR, MINUTE, shiftedClock } from '../support/clocks';
import { desk, repositoryDesk, type Desk } from '../support/desk';
import { has, needs } from '../support/needs';
import { CLI, ROOT, scratchFolder, type Project } from '../support/project';

const list = (problem: string) => ({ decisions: [{ id: 'go', problem, options: ['yes', 'no'] }] });
const bundles = scratchFolder();
const EDITOR = join(bundles, 'editor.js');

beforeAll(() => {
  const entryPoints = [join(ROOT, 'test/support/editorProcess.ts')];
  buildSync({ entryPoints, outfile: EDITOR, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
});
afterAll(() => rmSync(bundles, { recursive: true }));

async function startEditor(project: Project, env: NodeJS.ProcessEnv) {
  const editor = spawn(process.execPath, [EDITOR], { cwd: project.root, env });
  onTestFinished(() => void editor.kill('SIGKILL'));
  await expect.poll(() => project.names('.local/editors')).toHaveLength(1);
  return editor;
}

async function startAgent({ root }: Project, env: NodeJS.ProcessEnv, waitSeconds: number) {
  const args = [CLI, 'mcp', '--wait', String(waitSeconds)];
  const agent = await connectMcp({ command: process.execPath, args, cwd: root, env: env as Record<string, string> });
  const pid = agent.transport.pid!;
  onTestFinished(() => agent.client.close());
  return { ...agent, pid };
}

/** Makes the presence files as old as they would be by a disk whose clock had run on. */
function agePresence(project: Project, milliseconds: number) {
  const then = new Date(Date.now() - milliseconds);
  for (const folder of ['.local/editors', '.local/waiters'])
    for (const name of project.names(folder)) utimesSync(project.path(`${folder}/${name}`), then, then);
  for (const path of ['.local/editors', '.local/.gitignore']) utimesSync(project.path(path), then, then);
}

const waiters = ({ store }: Desk, count: number) => expect.poll(() => waitersOf(store.peek()).length).toBe(count);

test('agents in two worktrees write at once, with clocks that differ from the disk and jump', async () => {
  const main = repositoryDesk();
  const projects = [main.project, main.worktree('one').project];
  const write = async (shift: number, index: number) => {
    const clock = shiftedClock(shift);
    const agent = await startAgent(projects[index % 2], clock.env(), 0);
    const results = [];
    for (let round = 0; round < 10; round++) {
      if (round === 5) clock.set(-shift);
      results.push(
        await agent.call('ask_decision', { question: `May ${index} take step ${round}?`, recommendation: 'Yes.' }),
      );
    }
    return results;
  };
  const results = (await Promise.all([MINUTE, -MINUTE, 8 * HOUR, -8 * HOUR].map(write))).flat();
  const stored = projects.flatMap((project) => project.packets('parked'));
  expect(results.map((result) => result?.id).sort()).toEqual(stored.map(({ id }) => id).sort());
  expect(stored).toHaveLength(40);
});

test.each([
  ['ahead', MINUTE],
  ['behind', -MINUTE],
])('an agent and an editor in a container find each other with their clock %s', async (_name, shift) => {
  const at = desk();
  const clock = shiftedClock(shift);
  await startEditor(at.project, clock.env('editor'));
  const agent = await startAgent(at.project, clock.env('agent'), 50);
  const asking = agent.call('collect_decisions', list('Go?'));
  await waiters(at, 1);
  await at.answer(at.project.packets('pending')[0].id, 'no');
  expect(await asking).toMatchObject({ status: 'complete', answers: [{ value: 'no' }] });
});

test('a wait neither ends when the date jumps ahead, nor goes on when it is set back', async () => {
  const at = desk();
  const [ahead, back] = [shiftedClock(), shiftedClock()];
  const { id, pending } = await at.call('collect_decisions', list('Go?'));
  const wait = (seconds: string, env: NodeJS.ProcessEnv) =>
    at.project.cli(['call', 'wait_for_decisions', '--wait', seconds], JSON.stringify({ id }), { env });
  const long = wait('50', ahead.env());
  await waiters(at, 1);
  ahead.set(HOUR);
  const short = wait('2', back.env());
  await waiters(at, 2);
  back.set(-HOUR);
  expect((await short).json.status).toBe('waiting');
  await at.answer(pending[0].decisionId, 'yes');
  expect((await long).json.answers).toMatchObject([{ value: 'yes' }]);
});

describe.each([
  ['on one machine', ''],
  ['with the editor in a container', 'editor'],
])('%s', (_name, editorHost) => {
  test("a night's sleep withdraws nothing, even if the editor is the last to wake", async () => {
    needs('POSIX signals');
    const at = desk();
    const { project } = at;
    const clock = shiftedClock();
    const editor = await startEditor(project, clock.env(editorHost));
    const [agent, newcomer] = await Promise.all([50, 0].map((wait) => startAgent(project, clock.env(), wait)));
    const asking = agent.call('collect_decisions', list('Go?'));
    const use = { session_id: 's', hook_event_name: 'PreToolUse', tool_name: 'AskUserQuestion', tool_use_id: 't' };
    const event = JSON.stringify({ ...use, tool_input: { questions: DIALOG_QUESTIONS.slice(0, 1) } });
    const hook = project.cli(['hook', 'claude'], event, { env: clock.env() });
    await waiters(at, 2);

    const others = [agent.pid, newcomer.pid, hook.child.pid!];
    for (const pid of [editor.pid!, ...others]) process.kill(pid, 'SIGSTOP');
    clock.set(8 * HOUR);
    agePresence(project, 8 * HOUR);
    for (const pid of others) process.kill(pid, 'SIGCONT');
    const askingOnWaking = newcomer.call('collect_decisions', list('Now?'));
    await sleep(1200);
    editor.kill('SIGCONT');

    expect((await askingOnWaking).status).toBe('waiting');
    expect(project.names('withdrawn')).toEqual([]);
    for (const { id, options } of project.packets('pending')) await at.answer(id, options[1].option_key);
    expect((await asking).answers).toMatchObject([{ value: 'no' }]);
    expect(Object.values((await hook).json.hookSpecificOutput.updatedInput.answers)).toEqual(['Redis']);
  });

  test('an editor and an agent that were killed before a sleep stay gone', async () => {
    const at = desk();
    const env = shiftedClock().env(editorHost);
    const editor = await startEditor(at.project, env);
    const asking = at.project.cli(['call', 'collect_decisions'], JSON.stringify(list('Go?')), { env });
    await expect.poll(() => at.project.names('.local/waiters')).toHaveLength(1);
    for (const child of [editor, asking.child]) child.kill('SIGKILL');
    await Promise.all([once(editor, 'exit'), asking]);
    agePresence(at.project, HOUR);
    const agent = await startAgent(at.project, process.env, 0);
    expect((await agent.call('collect_decisions', list('Now?'))).status).toBe('unavailable');
    await waiters(at, 0);
    // The next to look is told at once.
    expect(await Promise.race([editorIsOpen(at.store), sleep(4000, 'in doubt')])).toBe(false);
  });
});

test('a list that is asked while the only window reloads is waited for', async () => {
  const at = desk();
  await (await announceEditor(at.store)).stop();
  utimesSync(at.project.path('.local/.gitignore'), 1, 1);
  const [patient, hasty] = await Promise.all([50, 0].map((wait) => startAgent(at.project, process.env, wait)));
  const asking = patient.call('collect_decisions', list('Go?'));
  await expect.poll(() => at.project.names('pending')).toHaveLength(1);
  const [{ id }] = at.project.packets('pending');
  expect(await hasty.call('collect_decisions', list('Now?'))).toMatchObject({ status: 'unavailable' });
  const editor = await announceEditor(at.store);
  onTestFinished(() => editor.stop());
  await at.answer(id, 'no');
  expect(await asking).toMatchObject({ status: 'complete', answers: [{ value: 'no' }] });
});

test('an owner is gone only once its process is, also by a name from the first release', async () => {
  const { project } = desk();
  const editor = await startEditor(project, process.env);
  const [name] = project.names('.local/editors');
  const [time, pid, machine, random] = name.split(/[-.]/);
  const names = [name, [time, pid, machine, random].join('-'), [time, pid, 'elsewhere', random].join('-')];
  if (has('POSIX signals')) editor.kill('SIGSTOP');
  expect([...names, ownedName()].map(ownerIsGone)).toEqual([false, false, false, false]);
  // Only Linux says when a process began, which tells it from a later one with its id.
  expect(ownerIsGone(name.replace(`-${pid}-`, `-${process.pid}-`))).toBe(process.platform === 'linux');
  editor.kill('SIGKILL');
  await once(editor, 'exit');
  expect(names.map(ownerIsGone)).toEqual([true, true, false]);
});
