// Each folder in test/fixtures holds files as that release wrote them. They are never edited: a new format gets a new folder.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scanOpen } from '../../src/store/packets';
import { allProblems } from '../../src/store/problems';
import { desk } from '../support/desk';
import { filesIn } from '../support/faults';
import { ROOT } from '../support/project';
import { readWhole } from '../support/readWhole';

const FIXTURES = join(ROOT, 'test/fixtures');
const RELEASES = readdirSync(FIXTURES).filter((name) => /^\d+\.\d+\.\d+$/.test(name));

test('the first release has its fixtures', () => {
  expect(RELEASES).toContain('0.1.0');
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

  test('can each be answered, and lose no field', async () => {
    const { store, project, answer } = opened();
    const before = ['pending', 'parked'].flatMap((folder) => project.packets(folder));
    for (const { id, options } of (await store.read(scanOpen)).packets) await answer(id, options[0].key);
    expect(before.length).toBeGreaterThan(0);
    for (const packet of before)
      expect(project.packets('resolved')).toContainEqual(expect.objectContaining({ ...packet, status: 'resolved' }));
  });
});
