import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { searchDecisions } from '../../src/operations/searchDecisions';
import { readRecord } from '../../src/review/records/readRecord';
import { recordsOf } from '../../src/review/records/records';
import { desk, repositoryDesk, scratchProject } from '../support/desk';
import { decision } from '../support/historyShop';
import { needs } from '../support/needs';
import { bulleted, nygard, withFrontMatter } from '../support/records';

function shelf(files: Record<string, string | Buffer>, at = desk()) {
  for (const [path, text] of Object.entries(files)) at.project.write(path, text);
  const read = () => recordsOf(at.store).refresh();
  const paths = async () => (await read()).all.map(({ path }) => path).sort();
  const successors = async () =>
    Object.fromEntries((await read()).all.map((each) => [each.path, each.supersededBy?.path ?? each.state]));
  return { ...at, read, paths, successors };
}

const QUEUE = nygard('2. Queue the orders', 'Accepted', 'Orders go through\n**RabbitMQ**.\n\nIt survives a restart.');

describe('one record', () => {
  test('of adr-tools', () => {
    expect(readRecord(QUEUE, 'doc/adr/0002-queue.md')).toMatchObject({
      title: 'Queue the orders',
      number: 2,
      outcome: 'Orders go through RabbitMQ.',
      rationale: 'It survives a restart.',
      status: 'Accepted',
      state: 'accepted',
      date: '2024-03-01T00:00:00.000Z',
    });
  });

  test.each([
    bulleted('Cart storage', 'proposed', ['Redis', 'Postgres']),
    withFrontMatter('Cart storage', '# optional\nstatus: "proposed"\ndate: 2024-05-02', ['Redis', 'Postgres']),
    withFrontMatter('Cart storage', 'by: @ada\nStatus: proposed\ndate: 2 May 2024', ['Redis', 'Postgres']),
    withFrontMatter('ADR-7: Cart storage\n\n**Status:** proposed\n**Date**: 2024-05-02', 'a: b', ['Redis', 'Postgres']),
    withFrontMatter('Cart storage\n\n|Status|Date|\n|-|-|\n|proposed|2024-05-02|', 'a: b', ['Redis', 'Postgres']),
    withFrontMatter('Cart storage\n\n|||\n|-|-|\n|Status|proposed|\n|Date|2024-05-02|', 'a: b', ['Redis', 'Postgres']),
  ])('of MADR, form %#', (text) => {
    expect(readRecord(text, 'docs/decisions/carts.md')).toMatchObject({
      title: 'Cart storage',
      outcome: 'Redis',
      options: ['Redis', 'Postgres'],
      status: 'proposed',
      state: 'proposed',
      date: '2024-05-02T00:00:00.000Z',
    });
  });

  test.each([
    ['✅ **ACCEPTED** (2024-01-01)', 'accepted'],
    ['Accepted\n\nSupercedes [1. Replaced parts](0001-a.md)', 'accepted'],
    ['Supercedes [1. A](0001-a.md)', 'accepted'],
    ['Accepted\n\nAmended by [3. Deprecated calls](0003-a.md)', 'accepted'],
    ['Accepted, partially superseded by ADR-0009', 'accepted'],
    ['Accepted\n\nRejected options are listed below.', 'accepted'],
    ['2023-01-01 proposed\n\n2023-02-01 accepted', 'accepted'],
    ['Proposed, accepted once the trial ends', 'proposed'],
    ['Draft', 'proposed'],
    ['Not accepted', 'rejected'],
    ['~~Accepted~~ Rejected', 'rejected'],
    ['Accepted, later deprecated', 'deprecated'],
    ['Accepted\n\nSuperceded by [3. B](0003-b.md)', 'superseded'],
    ['Proposed | Accepted | Superseded by ADR-0005', 'unclear'],
    ['In Prüfung', 'unclear'],
    ['Accepted\n\nDeprecated on 2024-01-01 because the service was shut down', 'deprecated'],
    ['Accepted\n\nObsoleted by [2](0002-b.md)', 'deprecated'],
    ['Accepted\n\nThis decision was reverted in March.', 'deprecated'],
    ['Accepted but no longer applies', 'unclear'],
    ['Accepted\n\nRejected: Mongo', 'unclear'],
    ['Accepted\n\nSuperseded by: N/A', 'accepted'],
    ['Accepted (option B). Option A: rejected', 'accepted'],
    ['- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated\n- [ ] Superseded', 'accepted'],
    ['[ ] Accepted [X] Rejected', 'rejected'],
    ['- [ ] Accepted\n- [ ] Rejected', 'unclear'],
    ['Accepted. Supersedes [3](0003-c.md) (deprecated)', 'accepted'],
    ['Proposed 2020-01-01\n\nAccepted by the board on 2020-02-01', 'accepted'],
    ['Proposed\n\nApproved by: TBD', 'proposed'],
    ['Proposed\n\nAccepted:\n\nRejected:', 'proposed'],
    ['* 2023-05-01 Accepted\n* 2022-01-01 Rejected', 'accepted'],
    ['* 2023-05-01 Rejected\n* 2022-01-01 Accepted', 'rejected'],
    ['* 2023-05-01 Amended\n* 2022-01-01 Rejected', 'rejected'],
  ])('with the status %j is %s', (status, state) => {
    expect(readRecord(nygard('2. A', status), 'doc/adr/0002-a.md')?.state).toBe(state);
  });

  test('with no status stands, unless its folder or its lack of an outcome says otherwise', () => {
    const text = withFrontMatter('Carts', 'parent: Decisions', ['Redis']) + '\n```\nStatus: rejected\n```\n';
    expect(readRecord(text, 'docs/adr/0001-a.md')?.state).toBe('accepted');
    expect(readRecord(text, 'docs/adr/rejected/0001-a.md')?.state).toBe('rejected');
    expect(readRecord('# Carts\n\nTo be written.', 'docs/adr/0001-a.md')?.state).toBe('unclear');
  });

  test.each([
    ['Carts\n\n**Status**\n\nRejected', 'a: b', 'rejected'],
    ['Carts\n\n##Status\nProposed', 'a: b', 'proposed'],
    ['Carts\n\n## History\n\nCurrent status - deprecated', 'a: b', 'deprecated'],
    ['[REJECTED] Carts', 'a: b', 'rejected'],
    ['Carts\n\n## Status\n\n~~Accepted~~', 'a: b', 'unclear'],
    ['Carts', 'status: {proposed | accepted}', 'unclear'],
    ['Carts\n\n**Date:** 2024-01-02 · **Status:** Rejected', 'a: b', 'rejected'],
    ['Carts\n\n**Date:** 2024-01-02 | **Status:** Parked', 'a: b', 'unclear'],
    ['Carts\n\n> **Deprecated.** We no longer do this.', 'a: b', 'deprecated'],
    ['Carts\n\n> [!WARNING]\n> This ADR is deprecated.', 'status: accepted', 'deprecated'],
    ['Carts\n\n- Superseded by: none', 'deprecated: false', 'accepted'],
    ['Carts\n\n<table><tr><td>Status</td><td>Rejected</td></tr></table>', 'a: b', 'rejected'],
    ['Carts\n\n<p><b>Status:</b> Rejected</p>', 'a: b', 'rejected'],
    ['Carts\n\n<!--\nStatus: Rejected\n-->', 'a: b', 'accepted'],
    ['Carts\n\n> **Draft.** Do not rely on it.', 'a: b', 'proposed'],
    ['Carts\n\n- Proposed by: Ada\n- Superseded by: (none yet)', 'superseded-by: ~', 'accepted'],
    ['Adopt <dialog>', 'a: b', 'accepted'],
  ])('that begins %j after %j is %s', (start, matter, state) => {
    expect(readRecord(withFrontMatter(start, matter, ['Redis']), 'docs/adr/0001-a.md')?.state).toBe(state);
  });

  test.each([
    ['### Option A: Mongo\n\nDocuments.\n\n### Option B: Postgres (chosen)\n\nTables.', 'Option B: Postgres'],
    ['### Option A: Mongo\n\nDocuments.\n\n### Option B: Postgres (not chosen)\n\nTables.', ''],
    ['Chosen option: "Redis" and "Memcached", because it is quick.', '"Redis" and "Memcached"'],
    ['Chosen option: "Use "slugs" in paths", because it is quick.', 'Use "slugs" in paths'],
  ])('that decides %j has the outcome %j', (text, outcome) => {
    expect(readRecord(nygard('2. A', 'Accepted', text), 'doc/adr/0002-a.md')?.outcome).toBe(outcome);
  });

  test('is found by the files and folders in its code spans', async () => {
    const { project } = shelf({
      'doc/adr/0002-a.md': nygard(
        '2. A',
        'Accepted',
        'Run `test` on `./src/db/`, `*.{sql,prisma}` and the `Dockerfile`.',
      ),
    });
    const found = async (file: string) => (await project.cli(['search', '--file', file])).stdout.includes('0002-a.md');
    const files = ['Dockerfile', 'src/db/x.ts', 'db/x.sql', 'test/x.ts'];
    expect(await Promise.all(files.map(found))).toEqual([true, true, true, false]);
  });

  test('reads the same however it is saved, or is named with the cause', async () => {
    const text = withFrontMatter('Où ?', 'status: rejected', ['Redis']);
    const { read } = shelf({
      'doc/adr/a.md': text,
      'doc/adr/b.MD': `\ufeff${text.replaceAll('\n', '\r\n').replaceAll('# ', '#\u00a0').normalize('NFD')}`,
      'doc/adr/c.md': Buffer.from(`\ufeff${text}`, 'utf16le'),
      'doc/adr/0001-empty.md': '',
      '.log4brains.yml': 'project:\n  name: Shop\n',
      'doc/adr/d.md': Buffer.from(text, 'latin1'),
    });
    const { all, problems } = await read();
    expect(all).toMatchObject(Array(3).fill({ title: 'Où ?', state: 'rejected', outcome: 'Redis' }));
    expect(problems).toEqual([
      expect.stringMatching(/^.log4brains.yml .*adrFolder/),
      expect.stringMatching(/^doc\/adr\/d.md .*Save it as UTF-8/),
    ]);
  });
});

describe("a project's records", () => {
  test('are in the usual folders and in those that are set, without templates and indexes', async () => {
    const found = [
      'Docs/ADR/0001-a.md',
      'adr/0005-template-engine.md',
      'doc/adr/0007-use-a-template.md',
      'doc/architecture/decisions/backend/0001-a.md',
      'notes/why/0001-a.md',
      'packages/web/choices/20240101-a.md',
    ];
    const others = ['README', 'index', 'template', 'adr-template-minimal', '0000-template', 'templates/short'];
    const { paths } = shelf({
      ...Object.fromEntries([...found, ...others.map((name) => `doc/adr/${name}.md`)].map((path) => [path, QUEUE])),
      'src/adr/0001-a.md': QUEUE,
      'doc/adr/0009-new.md': nygard('NUMBER. TITLE', 'STATUS'),
      'doc/adr/adr-000-example-template.md': QUEUE,
      'doc/adr/adr-000-new.md': nygard('ADR NNN: Short title', 'Proposed'),
      'doc/adr/how-to.md': '# How we write ADRs\n\n## Status\n\nProposed, accepted or rejected.',
      'doc/adr/log.md': '# Log\n\n|Record|Status|\n|-|-|\n|[a](0001-a.md)|Accepted|',
      '.adr-dir': '\ufeffnotes\\why\\\r\n',
      '.log4brains.yml': 'project:\n  adrFolder: ./adr\n  packages:\n    - adrFolder: ./packages/web/choices\n',
    });
    expect(await paths()).toEqual(found);
  });

  test('are superseded as either record says, but not by a proposal', async () => {
    const { successors, read } = shelf({
      'doc/adr/0001-a.md': nygard('1. A', 'Superceded by [2. B](0002-b.md)'),
      'doc/adr/0002-b.md': nygard('2. B', 'Accepted'),
      'doc/adr/0003-c.md': nygard('3. C', 'Accepted'),
      'doc/adr/0004-d.md': nygard('4. D', 'Accepted\n\nSupersedes [2. B](./0002-b.md#status) and ADR-3'),
      'doc/adr/0005-e.md': nygard('5. E', 'Proposed\n\nSupersedes [4. D](0004-d.md)'),
      'docs/decisions/0001-f.md': withFrontMatter('F', 'status: superseded by ADR-0002', ['x']),
      'docs/decisions/0002-g.md': withFrontMatter('G', 'status: accepted', ['x']),
      'docs/decisions/0003-h.md': withFrontMatter('H', 'supersedes: [2]', ['x']),
      'docs/decisions/0004-i.md': withFrontMatter('I', 'status: superseded by [J](https://x.test/0003-h.md)', ['x']),
      'docs/adr/20240101-k.md': bulleted('K', 'accepted', ['x']),
      'docs/adr/20240102-l.md': bulleted('L', 'accepted', ['x'], 'Supersedes [20240101-k](20240101-k.md)'),
      'docs/adr/20240103-m.md': bulleted('M', 'accepted', ['x'], 'Supersedes one part of [L](20240102-l.md)'),
    });
    expect(await successors()).toEqual({
      'doc/adr/0001-a.md': 'doc/adr/0002-b.md',
      'doc/adr/0002-b.md': 'doc/adr/0004-d.md',
      'doc/adr/0003-c.md': 'doc/adr/0004-d.md',
      'doc/adr/0004-d.md': 'accepted',
      'doc/adr/0005-e.md': 'proposed',
      'docs/decisions/0001-f.md': 'docs/decisions/0002-g.md',
      'docs/decisions/0002-g.md': 'docs/decisions/0003-h.md',
      'docs/decisions/0003-h.md': 'accepted',
      'docs/decisions/0004-i.md': 'superseded',
      'docs/adr/20240101-k.md': 'docs/adr/20240102-l.md',
      'docs/adr/20240102-l.md': 'accepted',
      'docs/adr/20240103-m.md': 'accepted',
    });
    const { all } = await read();
    expect(all.slice(0, 2).map(({ title }) => title)).toEqual(['M', 'L']);
    expect(all.find(({ title }) => title === 'K')?.status).toBe('superseded');
  });

  test.each([
    ['Superseded by ADR-0002', 'doc/adr/0002-b.md'],
    ['> **Update:** superseded by [B](0002-b.md).', 'doc/adr/0002-b.md'],
    ['- The old cache\n  - Superseded by ADR-0002', 'accepted'],
    ['### The old cache\n\nSuperseded by ADR-0002', 'accepted'],
    ['The old cache was\nsuperseded by ADR-0002.', 'accepted'],
  ])('that end in %j lead to %s', async (end, successor) => {
    const { successors } = shelf({
      'doc/adr/0001-a.md': `${nygard('1. A', 'Accepted')}\n\n${end}\n`,
      'doc/adr/0002-b.md': nygard('2. B', 'Accepted'),
    });
    expect((await successors())['doc/adr/0001-a.md']).toBe(successor);
  });

  test('are not read through a link out of the project, nor twice through one inside it', async () => {
    needs('symbolic links');
    const outside = scratchProject();
    outside.write('adr/0001-secret.md', QUEUE);
    const { project, read, paths } = shelf({ 'doc/adr/0002-queue.md': QUEUE, '.adr-dir': `${outside.root}/adr` });
    project.write('.log4brains.yml', 'project:\n  adrFolder: linked/adr');
    symlinkSync(outside.root, join(project.root, 'linked'));
    symlinkSync(outside.root, join(project.root, 'docs'));
    symlinkSync(join(outside.root, 'adr/0001-secret.md'), join(project.root, 'doc/adr/0001-secret.md'));
    symlinkSync('doc/adr', join(project.root, 'adr'));
    symlinkSync('.', join(project.root, 'doc/adr/again'));
    expect(await paths()).toEqual(['doc/adr/0002-queue.md']);
    expect((await read()).problems).toEqual(Array(2).fill(expect.stringContaining('not a folder in the project')));
  });

  test('leave out our exports, even renamed, until the decision is gone', async () => {
    const { project, paths } = shelf({ 'docs/decisions/D-1-queue.md': QUEUE });
    const packets = [decision('Where are carts stored?', ['Redis']), decision('Theme?', ['Dark'], 0, { id: 'D-1' })];
    for (const packet of packets) project.writePacket('resolved', packet);
    const written = (await project.cli(['export', '--format', 'adr'])).stdout.trim().split('\n');
    expect(await paths()).toEqual(['docs/decisions/D-1-queue.md']);
    written.forEach((path, at) => renameSync(path, join(project.root, `docs/decisions/000${at}-a.md`)));
    expect(await paths()).toHaveLength(1);
    rmSync(project.path('resolved'), { recursive: true });
    expect(await paths()).toHaveLength(3);
  });

  test('come with a warning where a sparse checkout leaves the decisions out', async () => {
    const { project, store } = shelf({ 'doc/adr/0002-queue.md': QUEUE }, repositoryDesk());
    project.writePacket('resolved', decision('Where are carts stored?', ['Redis']));
    project.commit('Decide');
    project.git('sparse-checkout', 'set', 'doc');
    const warning = 'This sparse checkout leaves out 1 decision.';
    expect((await project.cli(['search', 'carts'])).stderr).toContain(warning);
    expect(
      (await searchDecisions.run({ query: 'carts' }, { store } as Parameters<typeof searchDecisions.run>[1])).next,
    ).toContain(warning);
    project.git('sparse-checkout', 'add', '.paqad');
    expect((await project.cli(['search', 'carts'])).stderr).toBe('');
  });

  test('follow an edit, a new setting and a switch of branch', async () => {
    const { project, read, paths } = shelf({ 'doc/adr/0002-queue.md': QUEUE }, repositoryDesk());
    project.commit('Record');
    const { all, folders } = await read();
    expect(folders).toEqual(['doc/adr']);
    expect((await read()).all).toBe(all);
    project.git('switch', '-qc', 'other');
    project.write('doc/adr/0002-queue.md', QUEUE.replace('Accepted', 'Rejected'));
    expect((await read()).all[0]?.state).toBe('rejected');
    project.write('.adr-dir', 'why');
    const records = await read();
    const changes = ['why/0001-a.md', '.adr-dir', 'docs', 'docs/adr/0001-a.md', 'src/a.md', 'docs/guide.md'];
    expect(changes.map((path) => records.dependsOn(path))).toEqual([true, true, true, true, false, false]);
    mkdirSync(join(project.root, 'why'));
    project.write('why/0001-a.md', QUEUE);
    expect(await paths()).toHaveLength(2);
    project.commit('More');
    project.git('switch', '-q', 'main');
    expect((await read()).all).toMatchObject([{ state: 'accepted' }]);
    expect(readFileSync(join(project.root, 'doc/adr/0002-queue.md'), 'utf8')).toBe(QUEUE);
  });
});
