// A decision follows its files, and no others.
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { changeAnswer } from '../../src/operations/actions/answers';
import { snapshot } from '../support/agents';
import { repositoryDesk } from '../support/desk';
import type { Project } from '../support/project';
import { decide, makeRule, sessionIn, settle } from '../support/recall';

const CODE = Array.from({ length: 20 }, (_, line) => `export const line${line} = ${line};\n`).join('');

/** A repository whose files are nothing like each other. */
function holding(...files: string[]) {
  const at = repositoryDesk();
  for (const file of files) at.project.write(file, CODE.replaceAll('line', file.replace(/\W/g, '').repeat(9)));
  at.project.commit('Add files');
  return at;
}

/** The first answer that a new session hears with a file. */
const hearing = (project: Project) => async (file: string) =>
  /Answer: "(.*?)"/.exec(await sessionIn(project).read(file))?.[1];

test('decisions follow a file through renames, committed or not, and a folder to its new name', async () => {
  const { project } = holding('src/cart.ts', 'old/a.ts', 'old/b.ts', 'legacy/x.ts', 'legacy/y.ts');
  for (const name of ['src/cart.ts', 'old', 'legacy']) decide(project, `For ${name}`, { files: [name] });
  project.commit('Start');
  await settle();
  const heard = hearing(project);
  expect(await heard('src/cart.ts')).toBe('For src/cart.ts');
  project.git('mv', 'src/cart.ts', 'src/basket.ts');
  expect(await heard('src/basket.ts')).toBe('For src/cart.ts');
  project.commit('Rename');
  mkdirSync(join(project.root, 'lib'));
  renameSync(join(project.root, 'src/basket.ts'), join(project.root, 'lib/trolley.ts'));
  renameSync(join(project.root, 'old'), join(project.root, 'new'));
  renameSync(join(project.root, 'legacy/x.ts'), join(project.root, 'lib/x.ts'));
  const before = snapshot(join(project.root, '.git'));
  const files = ['lib/trolley.ts', 'new/a.ts', 'new/later.ts', 'lib/x.ts'];
  expect(await Promise.all(files.map(heard))).toEqual(['For src/cart.ts', 'For old', 'For old', undefined]);
  expect(snapshot(join(project.root, '.git'))).toEqual(before);
  project.commit('Move');
  expect(await Promise.all(files.map(heard))).toEqual(['For src/cart.ts', 'For old', 'For old', undefined]);

  project.write('src/cart.ts', 'Another file of the old name.');
  decide(project, 'For the new one', { files: ['src/cart.ts'], created_at: new Date(Date.now() + 5000).toISOString() });
  expect(await sessionIn(project).read('lib/trolley.ts')).not.toContain('For the new one');
});

test.each([
  ['by the agent, in another folder', 'lib/new.ts', true],
  ['by the user', 'src/new.ts', false],
])('a copy has moved once its original is deleted %s', async (_name, copy, byAgent) => {
  const { project } = holding('src/old.ts', 'src/other.ts');
  decide(project, 'For the old one', { files: ['src/old.ts'] });
  project.write(copy, readFileSync(join(project.root, 'src/old.ts')));
  await settle();
  const session = sessionIn(project);
  expect(await session.use('Write', { file_path: copy })).toBe('');
  rmSync(join(project.root, 'src/old.ts'));
  if (byAgent) await session.use('Bash', { command: 'rm src/old.ts' });
  expect(await hearing(project)(copy)).toBe('For the old one');
});

test('files that leave a folder one by one do not take its decisions along, even once it is gone', async () => {
  const { project } = holding('legacy/a.ts', 'legacy/b.ts', 'src/c.ts');
  decide(project, 'For legacy', { files: ['legacy'] });
  mkdirSync(join(project.root, 'lib'));
  for (const [from, to] of [
    ['legacy/a.ts', 'lib/a.ts'],
    ['legacy/b.ts', 'src/b.ts'],
  ]) {
    project.git('mv', from, to);
    project.commit('Move one');
  }
  rmSync(join(project.root, 'legacy'), { recursive: true, force: true });
  const heard = await Promise.all(['lib/a.ts', 'src/b.ts', 'src/c.ts', 'legacy/d.ts'].map(hearing(project)));
  expect(heard).toEqual([undefined, undefined, undefined, 'For legacy']);
});

test("a folder's rule moves with it, whatever git does not keep at the old place, and whatever comes there later", async () => {
  const { project } = holding('src/api/a.ts', 'src/api/b.ts', 'pkg/old/a.py', 'lib/a.ts');
  for (const name of ['src/api', 'pkg/old', 'lib']) decide(project, `For ${name}`, { files: [name] });
  project.write('.gitignore', '*.pyc');
  project.commit('Decide');
  project.write('pkg/old/cache/a.pyc', '');
  project.write('lib/untracked.ts', 'It stays.');
  const moves = [
    ['src/api/a.ts', 'src/v1/a.ts'],
    ['src/api/b.ts', 'src/v1/b.ts'],
    ['pkg/old/a.py', 'pkg/new/a.py'],
    ['lib/a.ts', 'core/a.ts'],
  ];
  for (const [from, to] of moves) {
    mkdirSync(dirname(join(project.root, to)), { recursive: true });
    project.git('mv', from, to);
  }
  const searching = async (file: string) =>
    JSON.parse((await project.cli(['search', '--json', '--file', file])).stdout).results[0]?.answer;
  const reuseTheName = () => {
    project.write('src/api/new.ts', 'Another folder of the old name.');
    const created_at = new Date(Date.now() + 60_000).toISOString();
    decide(project, 'For the new one', { files: ['src/api'], created_at, resolved_at: created_at });
    project.commit('Reuse');
  };
  for (const step of [() => undefined, () => project.commit('Move'), reuseTheName]) {
    step();
    for (const find of [hearing(project), searching]) {
      const found = await Promise.all(moves.map(([, to]) => find(to)));
      expect(found).toEqual(['For src/api', 'For src/api', 'For pkg/old', undefined]);
    }
  }
});

test('changing a rule does not spread it to the file that once had its name', async () => {
  const at = holding('api.ts');
  at.project.git('mv', 'api.ts', 'legacy.ts');
  at.project.commit('Rename');
  at.project.write('api.ts', 'A new one.');
  await settle();
  await changeAnswer(at.person, { id: await makeRule(at, { files: ['api.ts'] }), picks: ['small'] });
  expect(await Promise.all(['api.ts', 'legacy.ts'].map(hearing(at.project)))).toEqual(['Only small ones', undefined]);
});

test("looking for renames leaves git's index to the agents", async () => {
  const { project } = holding('a.ts');
  decide(project, 'For it', { files: ['a.ts'] });
  utimesSync(join(project.root, 'a.ts'), new Date(2020, 1), new Date(2020, 1));
  const changedAt = () => statSync(join(project.root, '.git/index')).ctimeMs;
  const before = changedAt();
  expect([await hearing(project)('a.ts'), changedAt()]).toEqual(['For it', before]);
});

test('a rule stays with a renamed file through several changes, though a new file has the old name', async () => {
  const at = holding('a.ts');
  const id = await makeRule(at, { files: ['a.ts'] });
  at.project.git('mv', 'a.ts', 'b.ts');
  at.project.commit('Rename');
  at.project.write('a.ts', "export * from './b';");
  await settle();
  const { packet } = await changeAnswer(at.person, { id, picks: ['small'] });
  await changeAnswer(at.person, { id: packet.id, picks: [], text: 'Any' });
  expect(await hearing(at.project)('b.ts')).toBe('Any');
});
