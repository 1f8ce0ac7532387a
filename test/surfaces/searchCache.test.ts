// `search` keeps a cache of a long history, and must print what `call search_decisions`, which has none, finds.
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { decidedOf } from '../../src/review/histories';
import { search } from '../../src/review/search';
import { withSearchCache } from '../../src/review/searchCache';
import { cacheFor } from '../../src/store/cache';
import { Store } from '../../src/store/store';
import { fillHistory } from '../bench/history';
import { scratchProject } from '../support/desk';
import { needs } from '../support/needs';
import { CLI, start, type Project } from '../support/project';
import { resolvedPacket } from '../support/samples';

/** Only a file whose time can be trusted is cached. */
const settle = () => sleep(2200);

function longHistory(project = scratchProject()) {
  fillHistory(project, 250, (index) => ({ files: [index % 9 ? `src/part${index % 50}.ts` : 'src/**/*7.ts'] }));
  const old = resolvedPacket({ title: 'Which queue carries payments?', files: ['src/part7.ts'] });
  const change = resolvedPacket({ title: old.title, chosen: 'rabbit', supersedes: old.id, files: ['src'] });
  const queue = resolvedPacket({ title: 'Which queue carries invoices?', context: 'See `src/part7.ts`.' });
  for (const packet of [old, change, queue]) project.writePacket('resolved', packet);
  project.writePacket('withdrawn', resolvedPacket({ status: 'withdrawn', files: ['src/part7.ts'] }));
  project.write('doc/adr/0001-queue.md', '# Queue payments\n\nStatus: Accepted\n\n## Decision\n\nIn `src/part7.ts`.');
  const common: string = project.packets('resolved')[100].title;
  const temp = scratchProject().root;
  const env = { PATH: process.env.PATH, TMPDIR: temp, TEMP: temp };
  const queries = [{ file: 'src/part7.ts' }, { query: `queue paymnets ${common}` }, { query: 'carries invoic' }];

  return {
    project,
    queue,
    temp,
    env,
    cacheFiles: () =>
      readdirSync(temp, { recursive: true, encoding: 'utf8' })
        .filter((name) => /(sketches|words)$/.test(name))
        .map((name) => join(temp, name)),
    /** Returns all that was printed. */
    async expectExact(where: Project = project, cli = CLI, options = {}) {
      const printed = queries.map(async ({ file, query }) => {
        const args = [cli, 'search', '--json', '--limit', '100', ...(file ? ['--file', file] : [query!])];
        const found = await start(process.execPath, args, '', { cwd: where.root, env, ...options });
        const { results, total } = await where.call('search_decisions', { file, query, limit: 100 });
        expect(total).toBeGreaterThan(0);
        expect(found.json).toEqual({ results, total });
        return found.stdout + found.stderr;
      });
      return (await Promise.all(printed)).join();
    },
  };
}

test('the cache is kept, and hides no new, edited, broken or removed file', async () => {
  const { project, queue, cacheFiles, expectExact } = longHistory();
  const file = project.path(`resolved/${queue.id}.json`);
  utimesSync(file, 1e9, 1e9);
  await settle();
  await expectExact();
  const versions = () => cacheFiles().map((path) => statSync(path).mtimeMs);
  const first = versions();
  expect(first).toHaveLength(2);

  project.writePacket('resolved', resolvedPacket({ title: 'Which queue carries refunds?', files: ['src/part7.ts'] }));
  expect(await expectExact()).toContain('refunds');
  expect(versions()).toEqual(first);

  // In place, with the same size and the same time of writing.
  writeFileSync(file, readFileSync(file, 'utf8').replace('invoices', 'receipts').replace('part7', 'part8'));
  utimesSync(file, 1e9, 1e9);
  expect(await expectExact()).toContain('receipts');

  writeFileSync(file, '{');
  expect(await expectExact()).toContain(`resolved/${queue.id}.json`);
  rmSync(file);
  expect(await expectExact()).not.toContain(queue.id);
});

test('the cache follows a checkout, a rename and another worktree', async () => {
  needs('git');
  const { project, queue, cacheFiles, expectExact } = longHistory(scratchProject().initGit());
  project.write('lib/old.ts', 'export const part = 7;\n');
  project.writePacket('resolved', resolvedPacket({ title: 'Under its former name?', files: ['lib/old.ts'] }));
  project.commit('Decide');
  const other = project.worktree('other');
  await settle();
  await expectExact();
  await expectExact(other);
  expect(cacheFiles()).toHaveLength(4);

  other.writePacket('resolved', resolvedPacket({ title: 'What carries invoices now?', supersedes: queue.id }));
  other.writePacket('resolved', { ...queue, title: 'Which queue carries bills?' });
  other.write('src/index.ts', '');
  other.git('mv', 'lib/old.ts', 'src/part7.ts');
  other.commit('Change');
  expect(await expectExact()).toContain('invoices now');

  project.git('checkout', '-q', '--detach', 'other');
  expect(await expectExact()).toMatch(/former name[^]*carries bills|carries bills[^]*former name/);
  project.git('checkout', '-q', 'main');
  expect(await expectExact()).not.toContain('carries bills');
});

test('a damaged cache is made again', async () => {
  const { queue, cacheFiles, expectExact } = longHistory();
  await settle();
  await expectExact();
  const damages = [
    (text: string) => text.replaceAll('src/part7', 'src/part8').replace('"invoices"', '"xnvoices"'),
    (text: string) => text.slice(0, -400),
  ];
  for (const damage of damages) {
    for (const file of cacheFiles()) writeFileSync(file, damage(readFileSync(file, 'latin1')), 'latin1');
    expect(await expectExact()).toContain(queue.id);
    expect(cacheFiles().map((file) => /"invoices"|src\/part7/.test(readFileSync(file, 'latin1')))).toEqual([
      true,
      true,
    ]);
  }
});

test('search needs no folder that it can write to', async () => {
  needs('POSIX permissions');
  const { project, temp, cacheFiles, expectExact } = longHistory();
  // Root may write anywhere, so it searches as a user who can read a copy of the program.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  const copy = scratchProject().root;
  cpSync(dirname(CLI), copy, { recursive: true });
  mkdirSync(project.path('.local'));
  for (const folder of [copy, temp, project.root, project.path('.local')]) {
    chmodSync(folder, 0o555);
    onTestFinished(() => chmodSync(folder, 0o755));
  }
  await settle();
  await expectExact(project, join(copy, 'cli.js'), user);
  expect(cacheFiles()).toEqual([]);
});

test('a search starts again if a file changes after the cache has stood in for it', async () => {
  const { project, queue } = longHistory();
  onTestFinished(() => rmSync(cacheFor(project.root), { recursive: true, force: true }));
  await settle();
  let runs = 0;
  const titlesFound = (meanwhile?: () => void) =>
    withSearchCache(new Store(project.root), async (store) => {
      runs++;
      const { matches } = await search(decidedOf(store), { text: 'carries invoices', limit: 1 });
      meanwhile?.();
      return matches.map(({ entry }) => entry.title);
    });
  expect(await titlesFound()).toEqual([queue.title]);
  const title = 'What carries invoices?';
  expect(await titlesFound(() => project.writePacket('resolved', { ...queue, title }))).toEqual([title]);
  expect(runs).toBe(3);
});
