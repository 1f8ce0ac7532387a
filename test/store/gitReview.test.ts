import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { defaultBase, uncommitted, type Selection } from '../../src/review/branch';
import { addedSince } from '../../src/review/branchChanges';
import type { Place } from '../../src/review/blame/blame';
import { originOf, remarkOn } from '../../src/review/commits';
import { historyOf } from '../../src/review/histories';
import { stageDecisions } from '../../src/review/stage';
import { decisionsBehind } from '../../src/review/why';
import { Store } from '../../src/store/store';
import { desk, scratchProject } from '../support/desk';
import { decision, shopHistory } from '../support/historyShop';
import { needs } from '../support/needs';
import { Project } from '../support/project';
import { openPacket } from '../support/samples';

const read = ({ root }: Project) => historyOf(new Store(root)).refresh();
const ids = async (project: Project, selection: Selection) =>
  (await read(project)).decisions.filter(selection).map(({ id }) => id);
const origin = async (project: Project, id: string) => originOf(project.root, (await read(project)).get(id)!);
const why = async (project: Project, place: Place) => {
  const { reasons, gap } = await decisionsBehind(await read(project), place, true);
  return [...reasons.map(({ packet, link }) => `${link} ${packet.id}`), ...(gap ? [gap] : [])];
};
const LINE: Place = { file: 'src/cart.ts', lines: [2, 2] };

function shop() {
  const project = scratchProject();
  return { project, ...shopHistory(project) };
}

describe('a branch', () => {
  test('adds its own decisions, uncommitted ones too, and none that main has or had', async () => {
    const { project, storage, guests, prices } = shop();
    project.git('checkout', '-q', 'main');
    rmSync(project.path(`resolved/${prices.id}.json`));
    project.writePacket('resolved', guests);
    project.commit('Move on');
    project.git('checkout', '-q', 'checkout');
    const fresh = decision('New', ['A'], 0, { resolved_at: new Date().toISOString() });
    project.writePacket('resolved', fresh);
    expect(await defaultBase(project.root)).toBe('main');
    expect(await ids(project, await addedSince(project.root, 'main'))).toEqual([fresh.id, storage.id]);
    expect(await ids(project, await uncommitted(project.root))).toEqual([fresh.id]);
  });

  test.each(['--output=leak', '-h', '', 'nope', 'main..checkout', '^main', 'HEAD:src'])('%j is no ref', async (ref) => {
    const { project } = shop();
    await expect(addedSince(project.root, ref)).rejects.toThrow('is not a branch, tag or commit');
    expect(project.git('status', '--porcelain')).toBe('');
  });
});

describe('why', () => {
  test("lists the line's commit, then what names the file, then what replaced those", async () => {
    const { project, storage, guests, prices, queue } = shop();
    const change = decision('Again', ['A'], 0, { supersedes: storage.id });
    project.writePacket('resolved', change);
    expect(await why(project, LINE)).toEqual([`commit ${storage.id}`, `file ${guests.id}`, `replacement ${change.id}`]);
    expect(await why(project, { file: LINE.file })).toEqual([
      ...[storage, queue, prices].map(({ id }) => `commit ${id}`),
      `file ${guests.id}`,
      `replacement ${change.id}`,
    ]);
  });

  test('follows unsaved edits, and ties new lines to new decisions', async () => {
    const { project, storage } = shop();
    const fresh = decision('New', ['A']);
    project.writePacket('resolved', fresh);
    project.write('new.ts', 'x\n');
    const text = `// Unsaved.\n${project.git('show', 'HEAD:src/cart.ts')}\n`;
    const unsaved = new Map([[join(project.root, LINE.file), text]]);
    expect((await why(project, { ...LINE, lines: [3, 3], unsaved }))[0]).toBe(`commit ${storage.id}`);
    expect((await why(project, { ...LINE, lines: [1, 1], unsaved }))[0]).toBe(`uncommitted ${fresh.id}`);
    expect(await why(project, { file: 'new.ts' })).toEqual([`uncommitted ${fresh.id}`]);
  });

  test.each(['--help', '[a].ts', 'é ü.ts'])('takes %s for a file', async (file) => {
    const { project } = shop();
    const packet = decision('Odd', ['A']);
    project.write(file, 'x\n');
    project.writePacket('resolved', packet);
    project.commit('Add it');
    project.write('a.ts', 'untracked\n');
    expect(await why(project, { file, lines: [1, 1] })).toEqual([`commit ${packet.id}`]);
    expect(await origin(project, packet.id)).toMatchObject({ files: [{ path: file }] });
  });
});

describe('the commit that added a decision', () => {
  test('is found past later edits, whatever the settings for git log', async () => {
    const { project, storage, prices } = shop();
    const hash = project.git('rev-parse', 'HEAD~');
    project.writePacket('resolved', { ...storage, rationale: 'Edited.' });
    project.commit('Edit');
    for (const [name, value] of Object.entries({ 'log.follow': true, 'log.showRoot': false, 'color.ui': 'always' }))
      project.git('config', name, String(value));
    expect(await origin(project, storage.id)).toMatchObject({
      commit: { hash, subject: 'Keep carts in Postgres' },
      author: 'Test User',
      files: [{ path: 'db/carts.sql' }, { path: 'src/cart.ts' }],
    });
    expect(await origin(project, prices.id)).toMatchObject({ commit: { subject: 'Start the shop' } });
  });

  test('is said to have changed no other files only if it did not', async () => {
    const { project, prices } = shop();
    const remarkAfter = async (change: () => void, packet = decision('Q', ['A'])) => {
      project.writePacket('resolved', packet);
      change();
      project.commit('Decide');
      const found = await origin(project, packet.id);
      return found.state === 'committed' ? remarkOn(found) : found.state;
    };
    const decide = () => project.writePacket('resolved', decision('Other', ['A']));
    const asked = decision('Asked', ['A']);
    project.writePacket('pending', openPacket({ id: asked.id }));
    project.commit('Ask');
    expect(await remarkAfter(() => rmSync(project.path(`pending/${asked.id}.json`)), asked)).toBe(
      'It changed no other files.',
    );
    expect(await remarkAfter(() => [decide(), decide()])).toBe(
      'It also added 2 other decisions, and changed nothing outside .paqad/decisions.',
    );
    expect(await remarkAfter(() => project.writePacket('resolved', { ...prices, rationale: 'Edited.' }))).toBe(
      'It changed nothing outside .paqad/decisions.',
    );
    expect(await remarkAfter(() => [decide(), project.write('a.ts', 'a')])).toBe('It also added 1 other decision.');
    expect(await remarkAfter(() => project.write('a.ts', 'b'))).toBeUndefined();
  });

  test('is a merge only if the merge itself added it', async () => {
    const { project, storage } = shop();
    project.git('checkout', '-q', 'main');
    project.git('merge', '-q', '--no-ff', '--no-commit', 'checkout');
    const packet = decision('Settled in the merge', ['A']);
    project.writePacket('resolved', packet);
    project.write('merged.ts', 'x\n');
    project.commit('Merge');
    expect(await origin(project, storage.id)).toMatchObject({ commit: { subject: 'Keep carts in Postgres' } });
    expect(await origin(project, packet.id)).toMatchObject({
      commit: { subject: 'Merge' },
      files: [{ path: 'merged.ts' }],
    });
    expect(await why(project, { file: 'merged.ts' })).toEqual([`commit ${packet.id}`]);
  });
});

describe('works', () => {
  test('with no repository, and with no commits', async () => {
    needs('git');
    const project = scratchProject();
    const packet = decision('Q', ['A'], 0, { files: [LINE.file] });
    project.write(LINE.file, 'a\nb\n');
    project.writePacket('resolved', packet);
    expect(await why(project, LINE)).toEqual([`file ${packet.id}`, 'This project is not in a git repository.']);
    project.initGit();
    expect(await defaultBase(project.root)).toBeUndefined();
    expect(await why(project, LINE)).toEqual([`uncommitted ${packet.id}`]);
    expect((await stageDecisions(await read(project))).decisions).toHaveLength(1);
    expect(await origin(project, packet.id)).toEqual({ state: 'uncommitted' });
  });

  test('in a shallow clone, which blames nothing on its first commit', async () => {
    const { project, storage, guests } = shop();
    const clone = scratchProject();
    clone.git('clone', '-q', '--depth', '1', '--no-single-branch', pathToFileURL(project.root).href, '.');
    expect(await ids(clone, await addedSince(clone.root, 'main'))).toEqual([guests.id, storage.id]);
    expect(await origin(clone, storage.id)).toEqual({ state: 'beyond-clone' });
    expect(await why(clone, LINE)).toEqual([
      `file ${guests.id}`,
      `file ${storage.id}`,
      expect.stringContaining('shallow clone'),
    ]);
  });

  test('in a worktree, for a project below its top', async () => {
    const { project } = shop();
    const tree = scratchProject();
    project.git('worktree', 'add', '-q', '-b', 'side', tree.root);
    const app = new Project(join(tree.root, 'apps/web'));
    const packet = decision('Q', ['A']);
    app.writePacket('resolved', packet);
    await stageDecisions(await read(app));
    expect(tree.git('diff', '--cached', '--name-only')).toBe(`apps/web/.paqad/decisions/resolved/${packet.id}.json`);
    app.write('a.ts', 'x\n');
    tree.git('rm', '-q', 'db/carts.sql');
    tree.commit('Add the app');
    expect(await ids(app, await addedSince(app.root, 'checkout'))).toEqual([packet.id]);
    expect(await ids(app, await addedSince(app.root, 'HEAD'))).toEqual([]);
    expect(await why(app, { file: 'a.ts' })).toEqual([`commit ${packet.id}`]);
    expect(await origin(app, packet.id)).toMatchObject({
      files: [
        { path: 'a.ts', deleted: false },
        { path: '../../db/carts.sql', deleted: true },
      ],
    });
  });
});

describe('staging', () => {
  const staged = (project: Project) =>
    project
      .git('diff', '--cached', '--name-status', '--no-renames')
      .replaceAll('\t.paqad/decisions/', ' ')
      .split('\n')
      .filter(Boolean);

  test('takes closed packets, tasks and the removal of open copies, and nothing else', async () => {
    const { project, call, answer } = desk();
    const { prices } = shopHistory(project);
    const tracked = openPacket();
    project.writePacket('pending', tracked);
    project.commit('Ask');
    const head = project.git('rev-parse', 'HEAD');
    await answer(tracked.id, 'sqs');
    await call('ask_decision', { question: 'Open?', recommendation: 'Wait.', task: 'carts' });
    const dropped = await call('ask_decision', { question: 'Dropped?', recommendation: 'Wait.' });
    await call('withdraw_decision', dropped);
    project.write('src/cart.ts', 'edited');
    project.write('.paqad/decisions/resolved/D-9.json', '{');
    rmSync(project.path(`resolved/${prices.id}.json`));

    await stageDecisions(await read(project), ({ id }) => id === tracked.id);
    const first = [`D pending/${tracked.id}.json`, `A resolved/${tracked.id}.json`];
    expect(staged(project)).toEqual(first);
    await stageDecisions(await read(project));
    expect(staged(project)).toEqual([...first, 'A tasks/carts.json', `A withdrawn/${dropped.id}.json`]);
    expect((await stageDecisions(await read(project))).files).toEqual([]);
    expect(project.git('rev-parse', 'HEAD')).toBe(head);
  });

  test('leaves an ignored decision, and says so', async () => {
    const project = scratchProject().initGit();
    const packet = decision('Q', ['A']);
    project.write('.gitignore', '.paqad\n');
    project.writePacket('resolved', packet);
    expect(await stageDecisions(await read(project))).toMatchObject({ files: [], ignored: 1 });
    expect(await origin(project, packet.id)).toEqual({ state: 'ignored' });
    expect(await ids(project, await uncommitted(project.root))).toEqual([packet.id]);
  });

  test('does not settle a conflict', async () => {
    const { project, prices } = shop();
    for (const branch of ['checkout', 'main']) {
      project.git('checkout', '-q', branch);
      project.writePacket('resolved', { ...prices, rationale: branch });
      project.commit('Edit');
    }
    expect(() => project.git('merge', 'checkout')).toThrow();
    expect(await stageDecisions(await read(project))).toMatchObject({ files: [], conflicts: 1 });
    expect(project.git('diff', '--name-only', '--diff-filter=U')).toContain(prices.id);
  });

  test("names another git's lock, and leaves it", async () => {
    const { project } = shop();
    project.writePacket('resolved', decision('Q', ['A']));
    project.write('.git/index.lock', '');
    await expect(stageDecisions(await read(project))).rejects.toThrow('index.lock');
    expect(existsSync(join(project.root, '.git/index.lock'))).toBe(true);
  });
});
