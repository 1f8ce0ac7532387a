import Ajv from 'ajv';
import fc from 'fast-check';
import { readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import schema from '../../media/schemas/packet.schema.json';
import { FOLDERS, lastClosedFirst } from '../../src/core/packet';
import { changeAnswer, setAside } from '../../src/operations/actions/answers';
import { groupsOf } from '../../src/review/groups';
import { decidedOf, historyOf } from '../../src/review/histories';
import { lineageOf } from '../../src/review/lineage';
import { search } from '../../src/review/search';
import { Files } from '../../src/store/files';
import { scanAll } from '../../src/store/packets';
import { desk } from '../support/desk';
import { decision } from '../support/historyShop';
import { needs } from '../support/needs';
import { CHECKOUT, openPacket, resolvedPacket, richPacket } from '../support/samples';

test('after any changes, hinted or not, the history and its index agree with the disk', async () => {
  const step = fc.record({
    folder: fc.constantFrom('resolved', 'withdrawn'),
    id: fc.constantFrom('D-1', 'D-2', 'D-3'),
    word: fc.option(fc.constantFrom('apple', 'melon', 'grape'), { freq: 3 }),
    supersedes: fc.constantFrom(undefined, 'D-1', 'D-2'),
    look: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 20, size: 'max' }), fc.boolean(), async (steps, hinted) => {
      const { project, store } = desk();
      const history = historyOf(store);
      for (const { folder, id, word, supersedes, look } of steps) {
        const file = `${folder}/${id}.json`;
        if (word) project.writePacket(folder, resolvedPacket({ id, title: word, status: folder, supersedes }));
        else rmSync(project.path(file), { force: true });
        if (hinted) history.hint({ files: new Set([file]), folders: new Set() });
        if (!look) continue;
        const found = await search(decidedOf(store), { text: 'apple', limit: 10, withdrawn: true });
        const onDisk = scanAll(store.peek()).packets.sort(lastClosedFirst);
        expect(history.decisions).toEqual(onDisk);
        expect(new Set(found.matches.map(({ entry }) => entry))).toEqual(
          new Set(onDisk.filter(({ title }) => title === 'apple')),
        );
        const changesOf = (old: string) =>
          onDisk.filter((each) => each.answer && each.supersedes === old && each.id !== old);
        const rivals = changesOf('D-2');
        const lost = rivals.findIndex((each) => each.id === 'D-1') > 0;
        expect(history.replacementsOf('D-1')).toEqual(
          changesOf('D-1').length === 0 && lost ? [rivals[0]] : changesOf('D-1'),
        );
      }
    }),
    { seed: 5, numRuns: 40 },
  );
});

test('reads other encodings and large files, follows no link, and names what it cannot read', async () => {
  needs('symbolic links');
  const { project, store } = desk();
  const at = (id: string) => `.paqad/decisions/resolved/${id}.json`;
  const json = (id: string, fields = {}) => JSON.stringify(resolvedPacket({ id, title: 'Café?', ...fields }));
  project.write(at('D-1'), Buffer.from(`\ufeff${json('D-1')}`, 'utf16le'));
  project.write(at('D-2'), json('D-2', { context: 'x'.repeat(200_000) }));
  project.write(at('D-3'), Buffer.from(json('D-3'), 'latin1'));
  project.write('elsewhere.json', json('D-4'));
  symlinkSync(`${project.root}/elsewhere.json`, project.path('resolved/D-4.json'));
  const history = await historyOf(store).refresh();
  expect(history.decisions.map(({ id, title }) => `${id} ${title}`)).toEqual(['D-2 Café?', 'D-1 Café?']);
  expect(history.problems.map(({ cause }) => cause).sort()).toEqual([
    expect.stringContaining('symbolic link'),
    expect.stringContaining('UTF-8'),
  ]);

  renameSync(project.path('resolved'), `${project.root}/moved`);
  symlinkSync(`${project.root}/moved`, project.path('resolved'));
  await history.refresh();
  expect(history.decisions).toEqual([]);
  expect(history.problems).toEqual([{ file: 'resolved', cause: expect.stringContaining('symbolic link') }]);
});

test('a chain, a missing link and a cycle are each told apart', async () => {
  const { project, store } = desk();
  const links = { 'D-1': 'D-0', 'D-2': 'D-1', 'D-3': 'D-2', 'D-4': 'D-5', 'D-5': 'D-4', 'D-6': 'D-6' };
  for (const [id, supersedes] of Object.entries(links))
    project.writePacket('resolved', resolvedPacket({ id, supersedes }));
  const history = await historyOf(store).refresh();
  const of = (id: string) => lineageOf(history, history.get(id)!);
  expect(of('D-1')).toMatchObject({
    replaces: { id: 'D-0', packet: undefined },
    replacedBy: [{ id: 'D-2' }],
    current: { id: 'D-3' },
  });
  expect(Object.keys(links).filter((id) => of(id).inCycle)).toEqual(['D-4', 'D-5', 'D-6']);
  expect(of('D-4').current).toBeUndefined();
});

test('groups by local day, by category and by list', async () => {
  const { project, store } = desk();
  const on = (month: number, day: number, fields = {}) =>
    project.writePacket(
      'resolved',
      decision('Q', ['A'], 0, { resolved_at: new Date(2026, month, day, 0, 1).toISOString(), ...fields }),
    );
  on(2, 20, { category: 'UI', collection: { id: 'L-1', topic: 'a', title: 'Checkout' } });
  on(2, 19, { category: 'data' });
  on(2, 14, { collection: { id: 'L-1', topic: 'b', title: 'Checkout' } });
  on(2, 2);
  on(2, 1);
  on(1, 28);
  on(0, 1, { id: 'D-1', resolved_at: undefined, created_at: undefined });
  const { decisions } = await historyOf(store).refresh();
  const by = (grouping: any) =>
    groupsOf(decisions, grouping, new Date(2026, 2, 20, 23)).map(({ label, packets }) => `${label} ${packets.length}`);
  expect(by('date')).toEqual(['Today 1', 'Yesterday 1', 'Past week 1', 'March 2026 2', 'February 2026 1', 'No date 1']);
  expect(by('category')).toEqual(['data 1', 'general 5', 'UI 1']);
  expect(by('list')).toEqual(['Checkout 2', 'Not in a list 5']);
});

test('the schema accepts and describes all that the product writes', async () => {
  const { project, call, answer, person } = desk();
  const validate = new Ajv({ strict: false }).compile(schema);
  const decisions = CHECKOUT.decisions.map((topic) => ({ ...topic, multiSelect: topic.id === 'auth' }));
  const [scope, storage, auth, docs] = (await call('collect_decisions', { ...CHECKOUT, decisions })).pending.map(
    ({ decisionId }: any) => decisionId,
  );
  await answer(scope, { picks: [], text: 'Neither' });
  await answer(auth, { picks: ['guest', 'required'], rationale: 'Both.' });
  await setAside(person, docs);
  await call('withdraw_decision', { id: storage });
  const { id } = await call(
    'ask_decision',
    { question: 'Token?', recommendation: 'Skip it.', kind: 'input', task: 't', blocking: false },
    { askedBy: 'Agent' },
  );
  await answer(id, { picks: [], text: 'None' });
  await changeAnswer(person, { id, picks: [], text: 'Later' });
  await call('complete_task', { id: 't', summary: 'Done.' });
  const rich = richPacket();
  project.writePacket('pending', rich);
  await answer(rich.decision_id, { picks: [], text: 'Merge them' });

  const written = FOLDERS.flatMap((folder) =>
    project
      .names(folder)
      .filter((name) => name.endsWith('.json'))
      .map((name) => JSON.parse(readFileSync(project.path(`${folder}/${name}`), 'utf8'))),
  );
  expect(written).toHaveLength(8);
  for (const packet of written) {
    expect(validate(packet) || validate.errors).toBe(true);
    if (packet.id) expect(Object.keys(schema.properties)).toEqual(expect.arrayContaining(Object.keys(packet)));
  }
  for (const wrong of [{ title: undefined }, { id: '../x' }, { status: 'resolved' }, { files: 'a' }])
    expect(validate(openPacket(wrong))).toBe(false);
});

test.each([
  ['list_open_decisions', {}],
  ['add_task', { title: 'T' }],
  ['wait_for_decisions', { id: 'D-1' }],
])('%s lets other work run while it indexes a history that has just arrived', async (name, input) => {
  const { project, call } = desk();
  for (let index = 0; index < 1500; index++) project.writePacket('resolved', resolvedPacket({ id: `D-${index}` }));
  const load = vi.spyOn(Files.prototype, 'load');
  let mostInOneTurn = 0;
  let total = 0;
  const count = () => {
    const reads = load.mock.calls.filter(([file]) => file.startsWith('resolved/')).length;
    mostInOneTurn = Math.max(mostInOneTurn, reads);
    total += reads;
    load.mockClear();
  };
  const eachTurn = () => {
    count();
    turn = setImmediate(eachTurn);
  };
  let turn = setImmediate(eachTurn);
  await call(name, input);
  count();
  clearImmediate(turn);
  load.mockRestore();
  expect(total).toBeGreaterThanOrEqual(1500);
  expect(total).toBeLessThan(1600);
  expect(mostInOneTurn).toBeLessThan(1000);
});
