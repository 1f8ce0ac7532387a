import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changeAnswer } from '../../src/operations/actions/answers';
import { requirePacket } from '../../src/store/packets';
import { allProblems } from '../../src/store/problems';
import { desk } from '../support/desk';
import { interceptedDisk } from '../support/faults';
import { richPacket } from '../support/samples';

function withRich(fields: object = {}, folder = 'pending', at = desk()) {
  const packet = richPacket(fields);
  at.project.writePacket(folder, packet);
  const index = () => readFileSync(at.project.path('index.json'), 'utf8');
  return { ...at, packet, id: packet.decision_id, index };
}

const RESPONSE = { intent: 'explicit', explanation_rounds_used: 0, carry_over_scope: 'none' };

test('its previews, trade-offs and evidence are read and shown', async () => {
  const { project, id } = withRich();
  const { stdout } = await project.cli(['show', id]);
  expect(stdout).toContain('Should invoices reuse the order table?');
  expect(stdout).toContain('The invoice page will reuse the table.');
  expect(stdout).toContain('Trade-off: The table gains one more mode.');
  expect(stdout).toContain('Evidence: file src/table.ts, callers 3, similarity 0.91');
});

test('an answer keeps every field, adds human_response, and enters the fingerprint alone in the index', async () => {
  const { project, packet, id, answer, index } = withRich();
  project.initGit();
  const decisions = { 'D-1': { chosen_option_key: 'x' } };
  project.write('.paqad/decisions/index.json', { fingerprints: { 'sha256:old': 'D-1' }, decisions });
  await answer(id, { picks: ['new'], rationale: 'They will drift.' });
  const [file] = project.packets('resolved');
  expect(file).toMatchObject({ ...packet, status: 'resolved', chosen: 'new' });
  expect(file.human_response).toEqual({
    ...RESPONSE,
    chosen_option_key: 'new',
    responded_at: file.resolved_at,
    responded_by: 'Test User',
    note: 'They will drift.',
  });
  expect(JSON.parse(index())).toEqual({ fingerprints: { 'sha256:old': 'D-1', [packet.fingerprint]: id }, decisions });
  expect(project.names('pending')).toEqual([]);
});

test('the answer comes first, then the index, and the pending file goes last', async () => {
  const order: string[] = [];
  const at = desk({ disk: interceptedDisk(({ kind, path }) => kind === 'rename' && order.push(path)) });
  const { id, answer } = withRich({}, 'pending', at);
  await answer(id, 'reuse');
  expect(order.map((path) => /resolved|index\.json|pending/.exec(path)?.[0])).toEqual([
    'resolved',
    'index.json',
    'pending',
  ]);
});

test('a typed answer is a whole rich option, and five options leave no room for one', async () => {
  const { project, id, answer, packet } = withRich();
  await answer(id, { picks: [], text: 'Use a grid' });
  const [file] = project.packets('resolved');
  const filled = expect.stringMatching(/\S/);
  expect(file.options[2]).toEqual({
    option_key: 'other',
    label: 'Use a grid',
    one_line_preview: filled,
    trade_off: filled,
    evidence: {},
  });
  expect(file.human_response).toMatchObject({ chosen_option_key: 'other', responded_by: filled });

  const full = withRich({
    options: ['reuse', 'b', 'c', 'd', 'e'].map((option_key) => ({ ...packet.options[0], option_key })),
  });
  await expect(full.answer(full.id, { picks: [], text: 'Use a grid' })).rejects.toThrow('takes no typed answer');
});

test.each(['<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other\n', '[]', '{"fingerprints": []}'])(
  'an invalid index is left alone and named, and the answer is kept: %j',
  async (content) => {
    const { project, id, index, store } = withRich();
    project.write('.paqad/decisions/index.json', content);
    const { code, stderr } = await project.cli(['resolve', id, 'new']);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/The answer is saved, but .*index\.json/)]);
    expect([index(), project.packets('resolved')[0].chosen]).toEqual([content, 'new']);
    expect(await store.read(allProblems)).toMatchObject([{ file: 'index.json' }]);
  },
);

test("an index past a packet's size limit still takes the answer", async () => {
  const { project, id, answer, index } = withRich();
  project.write('.paqad/decisions/index.json', { fingerprints: { old: 'x'.repeat(1_100_000) }, decisions: {} });
  expect((await answer(id, 'new')).warning).toBeUndefined();
  expect(index()).toContain(id);
});

test.each([
  [{ status: 'resolved', chosen: 'new' }, 'Get its own table'],
  [{ status: 'resolved', human_response: { ...RESPONSE, chosen_option_key: 'new' } }, 'Get its own table'],
  [{ status: 'delegated', human_response: { ...RESPONSE, chosen_option_key: null } }, undefined],
  [{ status: 'expired' }, undefined],
  [{ status: 'superseded' }, undefined],
])('closed by paqad-ai as %j, it reads so and cannot be changed', async (fields, label) => {
  const { store, id, person } = withRich(fields, 'resolved');
  const packet = requirePacket(store.peek(), id);
  expect([packet.state, packet.answer?.label]).toEqual([label ? 'resolved' : 'withdrawn', label]);
  expect(await store.read(allProblems)).toEqual([]);
  await expect(changeAnswer(person, { id, picks: ['reuse'] })).rejects.toThrow('belongs to paqad-ai');
});

test('an old human_response never outvotes a new answer', async () => {
  const fields = { fingerprint: undefined, human_response: { ...RESPONSE, chosen_option_key: 'reuse', note: 'Old.' } };
  const open = withRich(fields);
  expect((await open.answer(open.id, 'new')).packet.answer).toMatchObject({ key: 'new', rationale: '' });
  const closed = withRich({ ...fields, status: 'resolved' }, 'resolved');
  expect((await changeAnswer(closed.person, { id: closed.id, picks: ['new'] })).packet.answer?.key).toBe('new');
});
