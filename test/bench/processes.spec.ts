// Commands that start a process and then need a long history.
import { expect, test } from '@playwright/test';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, Project, scratchFolder } from '../support/project';
import { fileOf, fillHistory, projectWithCode, writer } from './history';
import { median, report, timedNode } from './report';

const HOUR = 60 * 60 * 1000;
const BARE = `const fs = require('fs'), folder = '.paqad/decisions/resolved/';
  console.log(fs.readdirSync(folder).map((name) => JSON.parse(fs.readFileSync(folder + name, 'utf8'))).length);`;

/** Longer than a file takes to get a timestamp that can be trusted. */
const settle = () => sleep(2500);

function inTurns<Name extends string>(turns: number, sides: Record<Name, (turn: number) => number>) {
  const entries = Object.entries<(turn: number) => number>(sides);
  const runs = Array.from({ length: turns }, (_, turn) => entries.map(([, side]) => side(turn)));
  const medians = entries.map(([name], at) => [name, median(runs.map((run) => run[at]))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

test('search from a new process', async () => {
  const [project, temp] = [projectWithCode(), scratchFolder()];
  const packets = project.packets('resolved');
  await settle();

  const bare = () => {
    const { ms, stdout } = timedNode(project.root, ['-e', BARE]);
    expect(Number(stdout)).toBe(project.names('resolved').length);
    return ms;
  };
  const search = (args: string[], id: string) => {
    const { ms, stdout } = timedNode(project.root, [CLI, 'search', '--json', '--limit', '100', ...args], '', temp);
    expect(JSON.parse(stdout).results.map((hit: any) => hit.id)).toContain(id);
    return ms;
  };
  const byFile = (turn: number) => {
    const file = fileOf(turn * 40 + 7);
    const { id } = packets.findLast(({ files }) => files[0] === file);
    return search(['--file', file.replace('area7', 'moved7')], id);
  };
  /** The three longest words of a question, in every other turn with a letter missing. */
  const byWords = (turn: number, { id, title } = packets[turn * 400]) => {
    const words = (title.match(/\w+/g) as string[]).sort((a, b) => b.length - a.length).slice(0, 3);
    return search(turn % 2 ? words : [words[0].replace(/(\w{4})\w/, '$1'), ...words.slice(1)], id);
  };
  const uncached = (side: (turn: number) => number) => (turn: number) => {
    for (const name of readdirSync(temp)) rmSync(join(temp, name), { recursive: true });
    return side(turn);
  };
  const { packet } = writer(7);
  const afterAnswer = (turn: number) => {
    const answered = packet(Date.now());
    project.writePacket('resolved', answered);
    return byWords(turn, answered);
  };

  const first = inTurns(5, { file: uncached(byFile), words: uncached(byWords), bare });
  const later = inTurns(15, { file: byFile, words: byWords, bare });
  const added = inTurns(5, { words: afterAnswer, bare });
  const row = (what: string, ours: number, baseline: number, target?: number) =>
    report({ what, unit: 'ms', ours, baseline: ['a bare read-and-parse process', baseline], target });
  row('`search --file` at 10,000', later.file, later.bare, 1);
  row('`search --file` at 10,000, the first time', first.file, first.bare);
  row('`search WORDS` at 10,000', later.words, later.bare, 2);
  row('`search WORDS` at 10,000, the first after an answer', added.words, added.bare, 2);
  row('`search WORDS` at 10,000, the first time', first.words, first.bare);
  project.remove();
  rmSync(temp, { recursive: true });
});

/** 2,000 old decisions, and 2,000 of the past three weeks, each of which may replace one of those. */
function historyOf(changed: boolean) {
  const project = fillHistory(new Project().initGit(), 2000);
  const { packet } = writer(7);
  const later = project.packets('resolved').map(({ id }, index) => ({
    ...packet(Date.now() - ((2000 - index) * HOUR) / 4),
    supersedes: changed ? id : undefined,
  }));
  for (const each of later) project.writePacket('resolved', each);
  project.commit('Decide');
  return { project, newest: later[1999].id };
}

test('session start', async () => {
  const [changed, unchanged, empty] = [historyOf(true), historyOf(false), new Project().initGit()];
  // A project that has been asked in has a `.local` folder, where the index is kept.
  for (const project of [changed.project, unchanged.project, empty]) {
    const { id } = await project.call('create_decision', { title: 'Ready?', options: ['Yes', 'No'] });
    await project.call('withdraw_decision', { id });
  }
  await settle();

  const start =
    ({ root }: Project, says: RegExp) =>
    (turn: number) => {
      const event = { cwd: root, hook_event_name: 'SessionStart', session_id: `session${turn}` };
      const { ms, stdout } = timedNode(root, [CLI, 'hook', 'claude'], JSON.stringify(event));
      expect(stdout).toMatch(says);
      return ms;
    };
  const sides = {
    ours: start(changed.project, new RegExp(`${changed.newest}.*changed from`)),
    same: start(unchanged.project, new RegExp(unchanged.newest)),
    none: start(empty, /^$/),
  };
  const first = inTurns(1, sides);
  const { ours, same, none } = inTurns(21, sides);
  const what = 'Session start with 2,000 changed answers';
  report({ what, unit: 'ms', ours, baseline: ['the same 4,000 decisions, none a change', same], target: 2 });
  report({ what, unit: 'ms', ours, baseline: ['a project with no decision', none] });
  report({
    what: `${what}, the first after a pull`,
    unit: 'ms',
    ours: first.ours,
    baseline: ['the same 4,000 decisions, none a change', first.same],
  });
  for (const project of [changed.project, unchanged.project, empty]) project.remove();
});
