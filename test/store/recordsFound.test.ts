import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPacket } from '../../src/core/readPacket';
import { precedentsFor } from '../../src/inbox/precedents';
import { desk, repositoryDesk } from '../support/desk';
import { decision } from '../support/historyShop';
import { bulleted, nygard } from '../support/records';

const [OLD, NEW, PROPOSED] = ['doc/adr/0001-memory.md', 'doc/adr/0002-redis.md', 'doc/adr/20240502-cookie.md'];
const RECORDS = {
  [OLD]: nygard('1. Store sessions in memory', 'Accepted', 'Sessions stay in the process.'),
  [NEW]: nygard(
    '2. Store sessions in Redis',
    'Accepted\n\nSupersedes [1](0001-memory.md)',
    'We use Redis.\n\nSee `src/session.ts`.',
  ),
  [PROPOSED]: bulleted('Store sessions in a cookie', 'proposed', ['A signed cookie', 'Redis']),
};

function shelf(at = desk()) {
  for (const [path, text] of Object.entries(RECORDS)) at.project.write(path, text);
  const ids = async (input: object) => (await at.call('search_decisions', input)).results.map(({ id }: any) => id);
  return { ...at, ids };
}

function asked(title: string, labels: string[]) {
  const raw = decision(title, labels, 0, { status: 'pending' });
  return readPacket(raw, 'pending', `${raw.id}.json`, []);
}

test('an agent is told which records are decisions', async () => {
  const { results, total, next } = await shelf().project.call('search_decisions', { query: 'sessions' }, []);
  const hit = (path: string) => results.find(({ id }: any) => id === path);
  expect([total, results[0].id]).toEqual([3, NEW]);
  expect(hit(NEW)).toEqual({
    id: NEW,
    title: 'Store sessions in Redis',
    answer: 'We use Redis.',
    rationale: 'See src/session.ts.',
    resolved_at: '2024-03-01T00:00:00.000Z',
    source: 'adr',
    path: NEW,
    status: 'Accepted',
  });
  expect(hit(OLD)).toMatchObject({ status: 'superseded', superseded_by: NEW });
  expect(hit(PROPOSED)).toMatchObject({ status: 'proposed', answer: 'Only proposed, not decided: A signed cookie' });
  expect(next).toContain('is no decision');
});

test('a record is found by its path, its number and the files that it mentions, and as it is now', async () => {
  const { ids, project } = shelf();
  for (const query of [NEW, 'ADR-2', 'adr 0002', '0002', '0002-redis']) expect(await ids({ query })).toEqual([NEW]);
  expect(await ids({ file: 'src/session.ts' })).toEqual([NEW]);
  const packet = decision('Theme?', ['Dark']);
  project.writePacket('resolved', packet);
  expect(await ids({})).toEqual([packet.id, PROPOSED, NEW, OLD]);
  expect(await ids({ query: 'valkey' })).toEqual([]);
  project.write(NEW, RECORDS[NEW].replace('use Redis', 'use Valkey'));
  expect(await ids({ query: 'valkey' })).toEqual([NEW]);
});

test('the command line marks records, names a wrong setting, and takes none for a packet', async () => {
  const { project } = shelf(repositoryDesk());
  project.write('.adr-dir', 'doc/gone');
  const { stdout, stderr } = await project.cli(['search', 'sessions']);
  expect(stdout).toContain(`${NEW}  2024-03-01  (ADR, Accepted)\n`);
  expect(stdout).toContain(`${OLD}  2024-03-01  (ADR)  (superseded by ${NEW})\n`);
  expect(stderr).toBe('.adr-dir names "doc/gone", which is not a folder in the project.\n');
  for (const command of [['list'], ['check'], ['export'], ['export', '--format', 'adr', '--out', 'doc/adr']])
    expect(await project.cli(command)).toMatchObject({ code: 0, stdout: expect.not.stringMatching(/sessions|doc\//) });
  for (const [path, text] of Object.entries(RECORDS)) expect(readFileSync(join(project.root, path), 'utf8')).toBe(text);
});

test("only a record that stands is a precedent, and only in the question's own checkout", async () => {
  const { store, worktree } = repositoryDesk();
  const { project } = shelf(worktree('sessions'));
  const question = asked('Where should sessions be stored?', ['Memory', 'Redis', 'A signed cookie']);
  const other = store.checkouts().find(({ root }) => root === project.root)!;
  expect(await precedentsFor(other, question)).toMatchObject([
    { answer: 'We use Redis.', record: { path: NEW, status: 'Accepted' } },
  ]);
  expect(await precedentsFor(store, question)).toEqual([]);
  expect(await precedentsFor(other, asked('Which font for headings?', ['Serif', 'Sans']))).toEqual([]);
});
