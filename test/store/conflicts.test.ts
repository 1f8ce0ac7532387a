import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { settleConflict } from '../../src/operations/actions/conflicts';
import { setRule } from '../../src/operations/actions/rules';
import { changeAnswer } from '../../src/operations/actions/answers';
import { isRule } from '../../src/core/rule';
import { areTwoQuestions, digestOfConflict, haveSameOutcome } from '../../src/review/conflicts/conflict';
import { settledText } from '../../src/review/conflicts/notice';
import { exportable } from '../../src/review/exportable';
import { sectionAsMarkdown } from '../../src/review/pullRequest';
import { conflictsIn } from '../../src/review/conflicts/read';
import { outcomeText } from '../../src/review/facts';
import { decidedOf, historyOf } from '../../src/review/histories';
import { stageDecisions } from '../../src/review/stage';
import { findPacket } from '../../src/store/packets';
import { desk } from '../support/desk';
import { closedTwice, conflictIn, type Closing } from '../support/merges';
import { resolvedPacket } from '../support/samples';

function merging() {
  const at = desk();
  const { store, project, person } = at;
  const conflicts = async (useGit = true) => conflictsIn(await historyOf(store).refresh(), useGit);
  const answers =
    (key: string, rationale = ''): Closing =>
    (id) =>
      at.answer(id, { picks: [key], rationale });
  return {
    ...at,
    conflicts,
    answers,
    withdraws: (id: string) => at.call('withdraw_decision', { id }),
    diverge: (ours = answers('sqs', 'Managed.'), theirs = answers('rabbit', 'Routing.')) =>
      closedTwice(project, ours, theirs),
    sides: async (useGit = true) =>
      (await conflicts(useGit)).flatMap(({ sides }) =>
        sides.map(({ from, packet }) => `${from}: ${outcomeText(packet)}`),
      ),
    async keep(side: number) {
      const [conflict] = await conflicts();
      return settleConflict(person, { id: conflict!.id, shown: digestOfConflict(conflict!), side });
    },
    stage: async () => stageDecisions(await historyOf(store).refresh()),
    async standing() {
      const decided = await decidedOf(store).refresh();
      const packets = decided.decisions.filter((packet) => packet.answer && !decided.isReplaced(packet));
      return packets.map((packet) => `${outcomeText(packet)}${isRule(packet) ? ' (rule)' : ''}`);
    },
    section: async (since?: string) => sectionAsMarkdown(await exportable(await decidedOf(store).refresh(), since)),
    stands: (id: string, where = store) => outcomeText(findPacket(where.peek(), id)!.value!),
    /** Commits the merge, and checks that its decisions are those of a branch, byte for byte. */
    commitsAs(branch: string) {
      const wanted = project.git('rev-parse', `${branch}:.paqad`);
      project.git('commit', '-qm', 'Merge');
      expect(project.git('rev-parse', 'HEAD:.paqad')).toBe(wanted);
      expect(project.git('status', '--porcelain')).toBe('');
    },
  };
}

const BOTH = ['main: SQS', 'theirs: RabbitMQ'];

describe.each([
  [0, 'main'],
  [1, 'theirs'],
])('keeping side %i', (side, branch) => {
  test.each(['merge', 'diff3', 'zdiff3'])('of two answers, with %s markers', async (style) => {
    const { project, diverge, sides, keep, stage, commitsAs } = merging();
    await diverge();
    conflictIn(project, '-c', `merge.conflictStyle=${style}`, 'merge', 'theirs');
    expect([await sides(), await sides(false)]).toEqual([BOTH, BOTH]);
    expect(await stage()).toMatchObject({ files: [], conflicts: 1 });
    await keep(side);
    expect(await sides()).toEqual([]);
    expect(await stage()).toMatchObject({ decisions: [{}], conflicts: 0 });
    commitsAs(branch);
  });

  test.each([
    ['one file', ''],
    ['two files', 'A long reason. '.repeat(200)],
  ])('of an answer and a withdrawal, which git takes for %s', async (_name, rationale) => {
    const { project, diverge, answers, withdraws, sides, keep, stage, commitsAs, stands } = merging();
    const { id } = await diverge(answers('sqs', rationale), withdraws);
    conflictIn(project, 'merge', 'theirs');
    expect(await sides()).toEqual(['main: SQS', 'theirs: Withdrawn']);
    expect(await stage()).toMatchObject({ files: [], conflicts: 1 });
    await keep(side);
    await stage();
    commitsAs(branch);
    project.git('switch', '-q', '--detach', `HEAD^${2 - side}`);
    expect(stands(id)).toBe(['SQS', 'Withdrawn'][side]);
  });

  test.each([false, true])('takes nothing from the other side, with the markers committed: %s', async (committed) => {
    const { project, diverge, answers, answer, keep, stage, commitsAs } = merging();
    await diverge(answers('sqs'), (id) => answer(id, { picks: [], text: 'Kafka' }));
    project.git('branch', 'ours');
    conflictIn(project, 'merge', 'theirs');
    if (committed) project.commit('Merge with markers');
    await keep(side);
    await stage();
    commitsAs(side === 0 ? 'ours' : branch);
  });
});

test.each(['Why?', 'A long remark. '.repeat(300)])(
  'a side that only discussed the question cannot win: %#',
  async (text) => {
    const { project, diverge, answers, conflicts, keep, stage, commitsAs } = merging();
    await diverge(answers('sqs'), async () =>
      project.writePacket('pending', { ...project.packets('pending')[0], discussion: [{ by: 'Ada', text }] }),
    );
    conflictIn(project, 'merge', 'theirs');
    expect((await conflicts()).map(({ sides }) => sides.map(({ packet }) => packet.state))).toEqual([
      ['resolved', 'open'],
    ]);
    await expect(keep(1)).rejects.toThrow('no outcome');
    await keep(0);
    await stage();
    commitsAs('main');
  },
);

test('a pick outlasts giving up the merge, and the next merge can take it back', async () => {
  const { project, diverge, keep, stage, stands } = merging();
  const { id } = await diverge();
  for (const side of [1, 0]) {
    conflictIn(project, 'merge', 'theirs');
    await keep(side);
    await stage();
    project.git('merge', '--abort');
    await stage();
    expect(stands(id)).toBe(['SQS', 'RabbitMQ'][side]);
  }
});

test('a rebase names the branch that is moved, and continues', async () => {
  const { project, diverge, sides, keep, stage, stands } = merging();
  const { id } = await diverge();
  conflictIn(project, 'rebase', 'theirs');
  expect(await sides()).toEqual(BOTH.toReversed());
  await keep(1);
  await stage();
  project.git('-c', 'core.editor=true', 'rebase', '--continue');
  expect([project.git('branch', '--show-current'), stands(id)]).toEqual(['main', 'SQS']);
});

test('a cherry-pick names the branch of its commit', async () => {
  const { project, diverge, sides, keep, stage, commitsAs } = merging();
  await diverge();
  conflictIn(project, 'cherry-pick', 'theirs');
  expect(await sides()).toEqual(BOTH);
  await keep(1);
  await stage();
  commitsAs('theirs');
});

test('a stash that is popped over a pulled answer is named', async () => {
  const { project, diverge, sides, keep, stage, commitsAs } = merging();
  await diverge();
  project.git('branch', 'ours');
  project.git('reset', '-q', '--soft', 'HEAD^');
  project.git('stash', '-q');
  project.git('merge', '-q', 'theirs');
  conflictIn(project, 'stash', 'pop');
  expect(await sides()).toEqual(['main: RabbitMQ', 'your stash: SQS']);
  await keep(1);
  await stage();
  commitsAs('ours');
});

test('a file with CRLF and a BOM reads the same', async () => {
  const { project, diverge, sides } = merging();
  const file = project.path(`resolved/${(await diverge()).id}.json`);
  conflictIn(project, 'merge', 'theirs');
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  expect([await sides(), await sides(false)]).toEqual([BOTH, BOTH]);
});

test('accepting both sides by hand leaves the conflict to be picked', async () => {
  const { project, diverge, sides, stage } = merging();
  const file = project.path(`resolved/${(await diverge()).id}.json`);
  conflictIn(project, 'merge', 'theirs');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^[<=>]{7}.*\n/gm, ''));
  expect(await sides()).toEqual(BOTH);
  expect(await stage()).toMatchObject({ files: [], conflicts: 1 });
});

test('the same answer twice is known as such, and is no news', async () => {
  const { project, diverge, answers, conflicts, keep, call } = merging();
  await diverge(answers('sqs', 'Managed.'), answers('sqs', 'Cheap.'));
  conflictIn(project, 'merge', 'theirs');
  expect((await conflicts()).map(haveSameOutcome)).toEqual([true]);
  await keep(1);
  const [told] = (await call('list_open_decisions')).answered;
  expect([told.rationale, told.previous_answer]).toEqual(['Cheap.', undefined]);
});

test('two questions with one number are told apart', async () => {
  const { project, diverge, conflicts } = merging();
  const writes = (title: string, day: number) => async () =>
    project.writePacket('resolved', resolvedPacket({ id: 'D-4', title, created_at: `2026-01-0${day}T00:00:00Z` }));
  await diverge(writes('Which cache?', 1), writes('Which font?', 2));
  conflictIn(project, 'merge', 'theirs');
  expect((await conflicts()).map(areTwoQuestions)).toEqual([true]);
});

test('a pick writes nothing once the file has changed, or for an agent', async () => {
  const { project, store, diverge, conflicts, person } = merging();
  const { id } = await diverge();
  conflictIn(project, 'merge', 'theirs');
  const pick = { id, shown: digestOfConflict((await conflicts())[0]!), side: 0 };
  await expect(settleConflict({ store, via: 'agent' }, pick)).rejects.toThrow('Only the user');
  const file = project.path(`resolved/${id}.json`);
  writeFileSync(file, readFileSync(file, 'utf8').replace('Routing.', 'Half an edit'));
  await expect(settleConflict(person, pick)).rejects.toThrow('has changed since');
  project.git('checkout', '--theirs', '.');
  await expect(settleConflict(person, pick)).rejects.toThrow('has changed since');
  expect(project.packets('resolved')).toMatchObject([{ chosen: 'rabbit' }]);
});

test('an edit against a deletion is left for the user to stage', async () => {
  const { project, diverge, stage } = merging();
  const packet = resolvedPacket();
  project.writePacket('resolved', packet);
  await diverge(
    async () => project.writePacket('resolved', { ...packet, rationale: 'Edited.' }),
    async () => rmSync(project.path(`resolved/${packet.id}.json`)),
  );
  conflictIn(project, 'merge', 'theirs');
  expect(await stage()).toMatchObject({ files: [], conflicts: 1 });
});

test.each(['picked', 'settled by hand', 'settled and added by hand'])(
  'the answer that lost does not come back, and its agent is told: %s',
  async (way) => {
    const { project, diverge, keep, stage, commitsAs, stands } = merging();
    const { id } = await diverge();
    const agent = desk({}, project.worktree('agent'));
    expect(stands(id, agent.store)).toBe('SQS');
    conflictIn(project, 'merge', 'theirs');
    if (way === 'picked') await keep(1);
    else project.git('checkout', '--theirs', '.');
    if (way === 'settled and added by hand') project.git('add', '-A');
    await stage();
    commitsAs('theirs');
    expect(stands(id, agent.store)).toBe('RabbitMQ');
    expect((await agent.call('list_open_decisions')).answered).toMatchObject([
      { answer: 'RabbitMQ', previous_answer: 'SQS' },
    ]);
    project.git('switch', '-q', '--detach', 'HEAD~2');
    expect(stands(id)).toBe('RabbitMQ');
  },
);

test('an asker that repeats the answer that lost gets the one that was kept', async () => {
  const { project, call, answer, keep } = merging();
  project.initGit().commit('Start');
  const options = [
    { option_key: 'sqs', label: 'SQS' },
    { option_key: 'rabbit', label: 'RabbitMQ' },
  ];
  const list = { title: 'Jobs', topics: [{ id: 'queue', question: 'Which queue?', options, recommendation: 'sqs' }] };
  await answer((await call('collect_decisions', list)).pending[0].decisionId, 'sqs');
  expect((await call('collect_decisions', list)).answers).toMatchObject([{ label: 'SQS' }]);
  const [packet] = project.packets('resolved');
  project.commit('Ours');
  project.git('switch', '-qc', 'theirs', 'HEAD^');
  project.writePacket('resolved', { ...packet, chosen: 'rabbit' });
  project.commit('Theirs');
  project.git('switch', '-q', 'main');
  conflictIn(project, 'merge', 'theirs');
  await keep(1);
  const again = await call('collect_decisions', { ...list, initialAnswers: [{ id: 'queue', value: 'sqs' }] });
  expect(again.answers).toMatchObject([{ label: 'RabbitMQ' }]);
  expect(project.packets('resolved')).toMatchObject([{ chosen: 'rabbit' }]);
});

describe('a side that was changed before the merge', () => {
  test.each([
    ['rule', 'merge', 0, 'SQS (rule)'],
    ['rule', 'merge', 1, 'RabbitMQ'],
    ['Kafka', 'merge', 0, 'Kafka'],
    ['Kafka', 'merge', 1, 'RabbitMQ'],
    ['Kafka', 'rebase', 0, 'RabbitMQ'],
  ])('to %s, in a %s: side %i leaves %s', async (change, command, side, stands) => {
    const { project, person, call, diverge, sides, keep, stage, standing } = merging();
    const { id } = await diverge();
    if (change === 'rule') await setRule(person, id, true);
    else await changeAnswer(person, { id, picks: [], text: change });
    project.commit('Change');
    conflictIn(project, command, 'theirs');
    expect((await sides()).sort()).toEqual([`main: ${change === 'rule' ? 'SQS' : change}`, 'theirs: RabbitMQ']);
    await keep(side);
    await stage();
    project.git('-c', 'core.editor=true', command, '--continue');
    expect(project.git('status', '--porcelain')).toBe('');
    expect(await standing()).toEqual([stands]);
    expect((await call('list_open_decisions')).answered).toMatchObject([{ answer: stands.replace(' (rule)', '') }]);
  });

  test.each([0, 1])('against one that was changed too: side %i', async (side) => {
    const { project, person, answer, diverge, sides, keep, standing } = merging();
    const changesTo = (key: string, text: string) => async (id: string) => {
      await answer(id, key);
      project.commit('Answer');
      await changeAnswer(person, { id, picks: [], text });
    };
    await diverge(changesTo('sqs', 'Kafka'), changesTo('rabbit', 'NATS'));
    conflictIn(project, 'merge', 'theirs');
    expect(await sides()).toEqual(['main: Kafka', 'theirs: NATS']);
    await keep(side);
    expect(await standing()).toEqual([['Kafka', 'NATS'][side]]);
  });

  test('to the same answer for another reason loses its reason', async () => {
    const { project, person, call, diverge, keep } = merging();
    await changeAnswer(person, { id: (await diverge()).id, picks: ['rabbit'], rationale: 'In the cloud only.' });
    project.commit('Change');
    conflictIn(project, 'merge', 'theirs');
    await keep(1);
    expect((await call('list_open_decisions')).answered).toMatchObject([{ answer: 'RabbitMQ', rationale: 'Routing.' }]);
  });

  test('loses its rule to a withdrawal', async () => {
    const { project, person, diverge, answers, withdraws, keep, standing } = merging();
    await setRule(person, (await diverge(answers('sqs'), withdraws)).id, true);
    project.commit('Rule');
    conflictIn(project, 'merge', 'theirs');
    await keep(1);
    expect(await standing()).toEqual([]);
  });
});

test('keeping the answer to a follow-up that is ruled out says so', async () => {
  const { project, call, answer, keep } = merging();
  project.initGit().commit('Start');
  const among = (...keys: string[]) => ({
    options: keys.map((key) => ({ option_key: key, label: key })),
    recommendation: keys[0],
  });
  const topics = [
    { id: 'queue', question: 'Which queue?', ...among('sqs', 'rabbit') },
    { id: 'region', question: 'Which region?', when: { topic: 'queue', is: ['sqs'] }, ...among('eu', 'us') },
  ];
  await call('collect_decisions', { title: 'Jobs', topics });
  const idOf = (word: string) => project.packets('pending').find(({ title }: any) => title.includes(word)).id;
  const [queue, region] = [idOf('queue'), idOf('region')];
  project.git('add', '-f', project.path('pending'));
  project.commit('Ask');
  project.git('switch', '-qc', 'theirs');
  await answer(queue, 'rabbit');
  project.commit('Theirs');
  project.git('switch', '-q', 'main');
  rmSync(`${project.root}/.git/decision-panel`, { recursive: true, force: true });
  await answer(queue, 'sqs');
  await answer(region, 'eu');
  project.commit('Ours');
  conflictIn(project, 'merge', 'theirs');
  await keep(1);
  const { kept, ruledOut } = await keep(0);
  expect(settledText(kept, ruledOut)).toContain('"eu" was not kept: the answer to an earlier question rules out');
});

describe('the pull request section', () => {
  test('has a pick that overturns the base', async () => {
    const { project, diverge, keep, section } = merging();
    await diverge();
    conflictIn(project, 'merge', 'theirs');
    await keep(0);
    project.commit('Merge');
    expect(await section('theirs')).toMatch(/Answer:\*\* SQS[^]*- The base has: RabbitMQ\n/);
  });

  test.each([
    ['merge', ''],
    ['rebase', ''],
    ['merge', 'A long reason. '.repeat(200)],
  ])('leaves out an answer against a withdrawal, once: %#', async (command, rationale) => {
    const { project, diverge, answers, withdraws, section } = merging();
    await diverge(answers('sqs', rationale), withdraws);
    conflictIn(project, command, 'theirs');
    const text = await section();
    expect(text).toContain('Left out: 1 decision with an unsettled merge conflict.');
    expect(text).not.toContain('SQS');
  });
});
