import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stemOf, wordsOf } from '../../src/review/words';
import { desk } from '../support/desk';
import { decision } from '../support/historyShop';
import { openPacket, richPacket } from '../support/samples';

const PACKETS = {
  carts: decision('Where are carts stored?', ['Postgres', 'Redis'], 0, { files: ['src/cart.ts:40'] }),
  retries: decision('How often do we retry?', ['Three times', 'Never'], 0, { rationale: 'Payments must not repeat.' }),
  payments: decision('Which payment provider?', ['Stripe', 'Adyen'], 1, { files: ['src/billing/'] }),
  menu: decision('Où placer le résumé des commandes ?', ['En tête', 'Größe ändern']),
  logs: decision('What do we log?', ['Errors', 'All'], 0, { context: 'The requestTracer writes to syslog.' }),
  chinese: decision('用户会话应该保存在哪里？', ['数据库', '内存缓存']),
  japanese: decision('パスワードのハッシュ方式はどれにしますか', ['Argon2を使う', 'ｻｰﾊﾞｰ側で決める']),
  updates: decision('How to roll out an auto-update?', ['Silently', 'As an opt-in'], 0, {
    id: 'D-01KXGC9QJPP227MYY6EDM9PF2J',
  }),
  login: decision('Is the login page a frontend route?', ['In the data center', 'At the edge'], 0, { id: 'D-12' }),
  russian: decision('Выбор хранилища документов', ['Диск', 'Облако']),
};

function shelf() {
  const at = desk();
  for (const packet of Object.values(PACKETS)) at.project.writePacket('resolved', packet);
  const ids = async (input: object) => (await at.call('search_decisions', input)).results.map(({ id }: any) => id);
  return { ...at, ids };
}

describe('search_decisions', () => {
  test.each([
    ['storing a cart', 'carts'],
    ['crats', 'carts'],
    ['postgress', 'carts'],
    ['redis', 'carts'],
    ['retried', 'retries'],
    ['repeating', 'retries'],
    ['paymnet provdier', 'payments'],
    ['adye', 'payments'],
    ['RESUME', 'menu'],
    ['grosse andern', 'menu'],
    ['tracer', 'logs'],
    ['requesttracer', 'logs'],
    ['会话', 'chinese'],
    ['缓存保存', 'chinese'],
    ['ハッシュ', 'japanese'],
    ['サーバー', 'japanese'],
    ['argon2', 'japanese'],
    ['документами', 'russian'],
    ['autoupdate', 'updates'],
    ['autoupdates', 'updates'],
    ['optin', 'updates'],
    ['rollout', 'updates'],
    ['front-end', 'login'],
    ['front end', 'login'],
    ['log in', 'login'],
    ['datacenter', 'login'],
    ['how to', 'updates'],
    ['What do w', 'logs'],
    ['D-01KXG', 'updates'],
    ['01kxgc9', 'updates'],
    ['d-01KXGC…', 'updates'],
    ['are carts like `D-12`?', 'login'],
    ['.paqad/decisions/resolved/D-12.json', 'login'],
  ] as const)('%s finds %s first', async (query, name) => {
    expect((await shelf().ids({ query }))[0]).toBe(PACKETS[name].id);
  });

  test('ranks the question above the rationale, and finds nothing for what is not there', async () => {
    const { ids } = shelf();
    expect(await ids({ query: 'payments' })).toEqual([PACKETS.payments.id, PACKETS.retries.id]);
    for (const query of ['kubernetes', '?!*(', '天气预报']) expect(await ids({ query })).toEqual([]);
  });

  test('narrows by file, folder, id and limit', async () => {
    const { ids, project } = shelf();
    const rich = richPacket({ status: 'resolved', chosen: 'reuse' });
    project.writePacket('resolved', rich);
    expect(await ids({ file: `${project.root}/src/cart.ts` })).toEqual([PACKETS.carts.id]);
    expect(await ids({ file: 'src/billing/invoice.ts' })).toEqual([PACKETS.payments.id]);
    expect(await ids({ file: './src/table.ts' })).toEqual([rich.decision_id]);
    expect(await ids({ file: 'src', query: 'payments' })).toEqual([PACKETS.payments.id]);
    expect(await ids({ file: 'src/car' })).toEqual([]);
    expect(await ids({ query: PACKETS.logs.id.toLowerCase() })).toEqual([PACKETS.logs.id]);
    expect(await ids({ limit: 2 })).toHaveLength(2);
    await expect(ids({ file: '../other' })).rejects.toMatchObject({ code: 'invalid_input' });
    await expect(ids({ limit: 0 })).rejects.toMatchObject({ code: 'invalid_input' });
  });

  test('offers only answers, and puts a change above what it replaces', async () => {
    const { call, project } = shelf();
    const { carts } = PACKETS;
    await call('search_decisions', { query: 'carts' });
    const change = decision(carts.title, ['Postgres', 'Redis'], 1, { supersedes: carts.id, rationale: 'Too slow.' });
    project.writePacket('resolved', change);
    project.writePacket('pending', openPacket({ title: 'Open carts?' }));
    project.writePacket('withdrawn', openPacket({ title: 'Dropped carts?', status: 'withdrawn' }));
    const { title, resolved_at } = carts;
    expect((await call('search_decisions', { query: 'carts' })).results).toEqual([
      { id: change.id, title, answer: 'Redis', rationale: 'Too slow.', resolved_at },
      { id: carts.id, title, answer: 'Postgres', rationale: '', resolved_at, superseded_by: change.id },
    ]);
  });

  test('says how many more there are', async () => {
    const { call } = shelf();
    const total = Object.keys(PACKETS).length;
    expect(await call('search_decisions', { limit: 2 })).toMatchObject({
      total,
      next: expect.stringContaining(`${total - 2} more`),
    });
    expect(await call('search_decisions', { query: 'payments', limit: 1 })).toMatchObject({ total: 2 });
    expect(await call('search_decisions', { file: 'src', limit: 1 })).toMatchObject({ total: 2 });
    expect((await call('search_decisions', { file: 'src' })).next).not.toContain('more');
  });

  test('by file, puts rules first and what was replaced last, and marks rules and retirements', async () => {
    const { call, project } = desk();
    const on = (day: number, title: string, fields: object) =>
      decision(title, ['Yes', 'No'], 0, {
        resolved_at: `2026-02-0${day}T09:00:00Z`,
        files: ['src/cart.ts'],
        ...fields,
      });
    const old = on(5, 'Old rule', { standing: true });
    const packets = [
      on(1, 'Rule', { standing: true, files: ['src/**/*.ts'] }),
      on(2, 'Choice', { files: [], context: 'See [the cart](src/cart.ts).' }),
      on(7, 'Finding', { category: 'finding.triage', files: ['src/'] }),
      on(6, 'Retirement', { supersedes: old.id, retired: true }),
      old,
    ];
    for (const packet of [...packets, on(8, 'Other', { files: ['src/*.css'] })])
      project.writePacket('resolved', packet);
    const { results } = await call('search_decisions', { file: 'src/cart.ts' });
    expect(results.map(({ title, standing, retired }: any) => [title, standing, retired])).toEqual(
      packets.map(({ title }) => [title, title === 'Rule' || undefined, title === 'Retirement' || undefined]),
    );
    const { stdout } = await project.cli(['search', '--file', 'src/cart.ts']);
    expect(stdout.match(/\(.*\)/g)).toEqual(['(rule)', '(retired rule)', expect.stringContaining('replaced by')]);
  });

  test('follows a rename, but only where it may run git', async () => {
    const { project, ids } = shelf();
    project.write('src/cart.ts', 'export const cart = [];\n');
    project.initGit().commit('Start');
    project.git('mv', 'src/cart.ts', 'src/basket.ts');
    expect(await ids({ file: 'src/basket.ts' })).toEqual([PACKETS.carts.id]);
    const untrusted = desk({ mayRepair: () => false }, project);
    expect((await untrusted.call('search_decisions', { file: 'src/basket.ts' })).results).toEqual([]);
  });

  test('creates nothing in an empty project', async () => {
    const { call, project } = desk();
    expect((await call('search_decisions', { query: 'carts' })).results).toEqual([]);
    expect(project.names('')).toEqual([]);
  });
});

test('the command line prints matches, and names unreadable files', async () => {
  const { project } = shelf();
  project.write('.paqad/decisions/resolved/D-9.json', '{');
  const { stdout, stderr, code } = await project.cli(['search', 'payment', 'provdier', '--limit', '1']);
  const first = `${PACKETS.payments.id}  2026-01-05\n  Which payment provider?\n  → Adyen\n`;
  expect([code, stdout]).toEqual([0, `${first}\n1 more. Narrow the search, or raise --limit.\n`]);
  expect(stderr).toContain('D-9.json is not valid JSON');
  const { json } = await project.cli(['search', '--file', 'src/cart.ts', '--json']);
  expect(json.results).toMatchObject([{ id: PACKETS.carts.id, answer: 'Postgres' }]);
  expect(await project.cli(['search'])).toMatchObject({ code: 1, stderr: expect.stringContaining('some words') });
});

test.each([
  'store stores stored storing',
  'retry retries retried retrying',
  'migrate migrates migrated migration migrations',
  'log logs logged logging',
  'normalize normalise normalized normalization',
  'class classes',
  'cache caches cached caching',
])('%s are one word', (forms) => {
  expect(new Set(forms.split(' ').map(stemOf)).size).toBe(1);
});

test('any text has the same words in either Unicode form', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      expect(wordsOf(text.normalize('NFD'))).toEqual(wordsOf(text.normalize('NFC')));
    }),
    { seed: 5 },
  );
});
