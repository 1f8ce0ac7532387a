import { expect, test } from '@playwright/test';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, type Project } from '../support/project';
import { fileOf, projectWithCode } from './history';
import { median, report, timedNode } from './report';

let project: Project;

test.beforeAll(async () => {
  project = projectWithCode();
  await sleep(2500);
});

test.afterAll(() => project.remove());

function run(args: string[], event: object) {
  const { ms, stdout } = timedNode(project.root, args, JSON.stringify({ cwd: project.root, ...event }));
  return { ms, said: stdout.length > 0 };
}

const hook = (event: object) => run([CLI, 'hook', 'claude'], event);

function reading(file: string, session_id: string) {
  return {
    hook_event_name: 'PostToolUse',
    session_id,
    tool_name: 'Read',
    tool_input: { file_path: join(project.root, file) },
  };
}

function compare(what: string, target: number, speaks: boolean, eventOf: (turn: number) => object) {
  const runs = Array.from({ length: 41 }, (_, turn) => [hook(eventOf(turn)), run(['-e', '0'], {})]);
  expect(runs.map(([{ said }]) => said)).toEqual(runs.map(() => speaks));
  const [ours, bare] = [0, 1].map((side) => median(runs.map((pair) => pair[side].ms)));
  report({ what, unit: 'ms', ours, baseline: ['`node -e 0`', bare], target });
}

test('hooks', () => {
  compare('A hook with nothing to do', 1.5, false, () => ({
    hook_event_name: 'Stop',
    last_assistant_message: 'Done.',
  }));
  const first = hook(reading('lib/quiet/file0.ts', 'first'));
  report({ what: 'File hook at 10,000, the first after a change', unit: 'ms', ours: first.ms });
  hook({ hook_event_name: 'SessionStart', session_id: 'one' });
  compare('File hook at 10,000, nothing to say', 1.3, false, (turn) => reading(`lib/quiet/file${turn}.ts`, 'one'));
  compare('File hook at 10,000, something to say', 2, true, (turn) => reading(fileOf(turn * 40), `new${turn}`));
});
