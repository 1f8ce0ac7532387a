// Each folder in test/fixtures holds files as that release wrote them. They are never edited: a new format gets a new folder.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openInRepository } from '../../src/store/homes';
import { requirePacket, scanOpen } from '../../src/store/packets';
import { allProblems } from '../../src/store/problems';
import { VERSION } from '../../src/util/version';
import { desk, repositoryDesk } from '../support/desk';
import { filesIn } from '../support/faults';
import { LIVE_PLAN } from '../support/livePlan';
import { ROOT } from '../support/project';
import { readWhole } from '../support/readWhole';
import { openPacket } from '../support/samples';

const FIXTURES = join(ROOT, 'test/fixtures');
const RELEASES = readdirSync(FIXTURES).filter((name) => /^\d+\.\d+\.\d+$/.test(name));

test('the first release and this one have their fixtures', () => {
  expect(RELEASES).toEqual(expect.arrayContaining(['0.1.0', VERSION]));
});

test.each([
  ['permission', [{ option_key: 'refuse', label: 'No, do not do this' }]],
  ['input', []],
])(
  'a repeat of the %s that the first release parked is the same question, and a rewording is not',
  async (kind, added) => {
    const { project, call } = desk();
    const asked = { kind, question: 'Which plan for mail?', recommendation: 'Take the smallest.' };
    const parked = openPacket({
      kind,
      title: asked.question,
      context: asked.question,
      options: [{ option_key: 'recommendation', label: asked.recommendation }, ...added],
      recommendation: 'recommendation',
      recommendation_reason: asked.recommendation,
    });
    project.writePacket('parked', parked);
    expect((await call('ask_decision', asked)).id).toBe(parked.id);
    for (const other of [{ recommendation: 'Take the largest.' }, { options: ['Later'] }])
      expect((await call('ask_decision', { ...asked, ...other })).id).not.toBe(parked.id);
  },
);

test('stored previews, threads, follow-ups and rankings open whole', async () => {
  const { store, project, call } = desk();
  cpSync(join(FIXTURES, 'topics'), project.path(), { recursive: true });
  expect(await store.read(allProblems)).toEqual([]);
  const { answers, closed, pending } = await call('wait_for_decisions', {
    id: project.packets('pending')[0].collection.id,
  });
  expect(pending).toMatchObject([LIVE_PLAN.decisions[0]]);
  expect(answers.map(({ value, values }: any) => values ?? value)).toEqual(['both', 'no', ['app', 'web', 'admin']]);
  expect(closed).toEqual([{ id: 'interval', reason: 'not_applicable' }]);
  expect(requirePacket(store.peek(), answers[0].decisionId).discussion).toMatchObject([
    { role: 'agent', added: ['both'] },
  ]);
});

describe.each(RELEASES)('the files of release %s', (release) => {
  const json = (name: string) => JSON.parse(readFileSync(join(FIXTURES, release, name), 'utf8'));
  const shared = (folder: string) => Object.entries(filesIn(folder)).filter(([file]) => !file.startsWith('.local'));

  function opened() {
    const at = desk();
    cpSync(join(FIXTURES, release, 'decisions'), at.project.path(), { recursive: true });
    return at;
  }

  test('read as they did then, with no problem and no rewrite', async () => {
    const { store, project } = opened();
    expect(await store.read(allProblems)).toEqual([]);
    expect(await store.read(readWhole)).toMatchObject(json('read.json'));
    expect(shared(project.path())).toEqual(shared(join(FIXTURES, release, 'decisions')));
  });

  test('resume their paused list, with no new packet', async () => {
    const { call, project } = opened();
    const { id, answers } = json('read.json').lists.find((list: any) => list.paused);
    const before = shared(project.path());
    expect(await call('collect_decisions', json('list.json'))).toMatchObject({ id, answers, status: 'waiting' });
    expect(shared(project.path())).toEqual(before);
  });

  test.each(['the main checkout', 'a worktree', 'every checkout'])(
    'open whole from %s of a repository',
    async (where) => {
      const main = repositoryDesk();
      const home = where === 'a worktree' ? main.worktree('home') : main;
      cpSync(join(FIXTURES, release, 'decisions'), home.project.path(), { recursive: true });
      home.project.write('.paqad/decisions/.local/.gitignore', '*');
      home.project.write('.paqad/decisions/tasks/taken.json', { id: 'taken' });
      home.project.write('.paqad/decisions/.local/claims/taken.json', { until: Date.now() + 60 * 60 * 1000 });
      if (where === 'every checkout') main.project.commit('Decisions');
      const other = main.worktree('other');
      const { packets, tasks, lists } = json('read.json');
      const before = shared(home.project.path());

      const whole = await home.store.read(readWhole);
      expect({ ...whole, tasks: whole.tasks.filter(({ id }) => id !== 'taken') }).toMatchObject({
        packets,
        tasks,
        lists,
      });
      const open = packets.filter(({ state }: any) => state === 'open');
      const shown = await other.store.read(openInRepository);
      expect(shown.map(({ packet }) => packet.id)).toEqual(open.map(({ id }: any) => id));
      const { id, answers } = lists.find((list: any) => list.paused);
      expect(await other.call('wait_for_decisions', { id })).toMatchObject({ status: 'paused', answers });
      expect((await other.call('next_task')).task).toBeNull();
      expect(shared(home.project.path())).toEqual(before);

      const blocking = open.find((packet: any) => packet.blocking);
      await home.answer(blocking.id, blocking.options[0].key);
      expect((await other.call('next_task')).task).toMatchObject({ id: blocking.task, comments: [{ kind: 'answer' }] });
      expect((await home.call('next_task')).task).toBeNull();
    },
  );

  test('can each be answered, and lose no field', async () => {
    const { store, project, answer } = opened();
    const before = ['pending', 'parked'].flatMap((folder) => project.packets(folder));
    for (const { id, options } of (await store.read(scanOpen)).packets) await answer(id, options[0].key);
    expect(before.length).toBeGreaterThan(0);
    for (const packet of before)
      expect(project.packets('resolved')).toContainEqual(expect.objectContaining({ ...packet, status: 'resolved' }));
  });
});

describe.each(RELEASES.filter((release) => existsSync(join(FIXTURES, release, 'shared'))))(
  "what release %s kept in git's folder",
  (release) => {
    test('holds its parked questions, answers and tasks for a worktree that has none of the files', async () => {
      const main = repositoryDesk();
      cpSync(join(FIXTURES, release, 'shared'), join(main.project.root, '.git/decision-panel/.paqad/decisions'), {
        recursive: true,
      });
      const { packets } = JSON.parse(readFileSync(join(FIXTURES, release, 'read.json'), 'utf8'));
      const inFolder = (name: string) => packets.filter(({ folder }: any) => folder === name);
      const other = main.worktree('other');

      for (const { id, title, answer } of inFolder('resolved'))
        expect(requirePacket(other.store.peek(), id)).toMatchObject({ title, answer });
      const shown = await other.store.read(openInRepository);
      expect(shown.map(({ packet }) => packet.id)).toEqual(inFolder('parked').map(({ id }: any) => id));
      const blocking = inFolder('parked').find((packet: any) => packet.blocking);
      await main.answer(blocking.id, blocking.options[0].key);
      expect((await main.call('next_task')).task).toMatchObject({ id: blocking.task, comments: [{ kind: 'answer' }] });
    });
  },
);
