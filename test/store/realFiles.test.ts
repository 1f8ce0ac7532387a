import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changeAnswer } from '../../src/operations/actions/answers';
import { discussTopic } from '../../src/operations/actions/lists';
import { requirePacket, scanAll, scanOpen } from '../../src/store/packets';
import { allProblems } from '../../src/store/problems';
import { scanTaskFiles } from '../../src/store/tasks/copies';
import { MERGE_CONFLICT } from '../../src/util/json';
import { desk } from '../support/desk';
import { filesIn } from '../support/faults';
import { CHECKOUT, openPacket, resolvedPacket, richPacket } from '../support/samples';

const pretty = (value: unknown) => JSON.stringify(value, null, 2);
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

const SAVED_AS: Record<string, (text: string) => string | Buffer> = {
  'a byte-order mark': (text) => `\ufeff${text}`,
  'UTF-16 from PowerShell': (text) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16 with no mark': utf16,
  'big-endian UTF-16': (text) => utf16(`\ufeff${text}`).swap16(),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  comments: (text) => `// by hand\n${text.replace('{', '{ /* "see": [ below */')}`,
  'trailing commas': (text) => text.replace(/(["}\]])(\n *[}\]])/g, '$1,$2'),
  'a code fence': (text) => `\`\`\`json\n${text}\n\`\`\`\n`,
  'a field repeated unchanged': (text) => text.replace(/ {2}"title".*\n/, '$&$&'),
  'other letter case': (text) => text.replace('"resolved"', '"Resolved"').replace(/"D-\w+"/, (id) => id.toLowerCase()),
  'other date spellings': (text) => text.replace('2026-01-05T09:00:00.000Z', '5 January 2026 10:00 +01:00'),
};

function withFile(file: string, content: string | Buffer | object) {
  const at = desk();
  at.project.write(`.paqad/decisions/${file}`, content);
  return at;
}

describe.each(Object.entries(SAVED_AS))('saved with %s', (_name, save) => {
  const title = 'Où va la file d’attente? 队列 🚀';
  test.each([
    ['a packet', 'resolved/D-7A.json', resolvedPacket({ id: 'D-7A', title }), (files: any) => scanAll(files).packets],
    [
      'a task',
      'tasks/t.json',
      { id: 't', title, created_at: '2026-01-05T09:00:00.000Z' },
      (files: any) => scanTaskFiles(files).tasks,
    ],
  ])('%s reads as the clean file does, and is not rewritten', async (_kind, file, content, read) => {
    const [clean] = await withFile(file, content).store.read<any[]>(read);
    const { store, project } = withFile(file, save(pretty(content)));
    const before = filesIn(project.root);
    expect(await store.read<any[]>(read)).toEqual([{ ...clean, title, raw: expect.anything() }]);
    expect(await store.read(allProblems)).toEqual([]);
    expect(filesIn(project.root)).toEqual(before);
  });

  test('input on stdin reads the same', async () => {
    const { project } = desk();
    const { code } = await project.cli(['call', 'create_decision'], save(pretty({ title, options: ['a', 'b'] })));
    expect([code, project.packets('pending')[0].title]).toEqual([0, title]);
  });
});

describe('older forms', () => {
  const FORMS: Record<string, object> = {
    'options with id, and no status': {
      options: [
        { id: 'a', label: 'First' },
        { id: 'b', label: 'Second' },
      ],
    },
    'options with summary': {
      options: [
        { option_key: 'a', summary: 'First' },
        { option_key: 'b', summary: 'Second' },
      ],
    },
    'bare options': { options: ['First', 'Second'] },
  };

  test.each(Object.entries(FORMS))('%s can be answered, and changed', async (_name, form) => {
    const { call, store, person } = withFile('pending/D-4.json', { id: 'D-4', title: 'Which?', ...form });
    await call('resolve_decision', { id: 'd-4', chosen: 'second' });
    expect(requirePacket(store.peek(), 'D-4')).toMatchObject({ category: 'general', answer: { label: 'Second' } });
    const [first] = requirePacket(store.peek(), 'D-4').options;
    const { packet } = await changeAnswer(person, { id: 'D-4', picks: [first.key] });
    expect(packet.raw).toMatchObject({ context: 'Which?', options: [{ label: 'First' }, {}], supersedes: 'D-4' });
    expect(await store.read(allProblems)).toEqual([]);
  });

  test('detail is the description, and an object in chosen shows all its entries', async () => {
    const options = [{ option_key: 'lazy', label: 'On first use', detail: 'Slower once.' }, 'eager'];
    const chosen = { loading: 'lazy', cache: 'one-hour' };
    const { store } = withFile('resolved/D-2.json', { title: 'How do we load?', options, chosen });
    expect(requirePacket(store.peek(), 'D-2')).toMatchObject({
      state: 'resolved',
      options: [{ description: 'Slower once.' }, {}],
      answer: { label: 'loading: lazy (On first use); cache: one-hour', picks: ['lazy'] },
    });
  });

  test('a file named in other letter case closes once, as one file', async () => {
    const { call, project } = withFile('pending/D-7ab.JSON', openPacket({ id: 'D-7AB' }));
    await call('resolve_decision', { id: 'D-7AB', chosen: 'sqs' });
    await expect(call('withdraw_decision', { id: 'D-7AB' })).rejects.toMatchObject({ code: 'already_closed' });
    // A file system that ignores letter case finds it by its usual name, which it then keeps.
    const name = existsSync(project.path('RESOLVED')) ? 'D-7AB.json' : 'D-7ab.JSON';
    expect([project.names('pending'), project.names('resolved')]).toEqual([[], [name]]);
  });

  test('paths from Windows get forward slashes', () => {
    const { store } = withFile('pending/D-1.json', openPacket({ id: 'D-1', files: 'src\\cart.ts' }));
    expect(requirePacket(store.peek(), 'D-1').files).toEqual(['src/cart.ts']);
  });
});

describe('unknown fields', () => {
  const LITERALS = ['12345678901234567890', '-9007199254740993', '0.12345678901234567890123', '1e400', '1E-400'];
  const EXTRA = `"x": {"numbers": [${LITERALS.join(', ')}], "none": null, "__proto__": {"kept": true}},`;

  test('survive a rewording, a note, an answer, a change and a withdrawal, digit for digit', async () => {
    const { call, project, person, answer } = desk();
    const { id, pending } = await call('collect_decisions', CHECKOUT);
    const [first, second] = pending.map((topic: any) => topic.decisionId);
    for (const file of [first, second].map((name) => `pending/${name}.json`)) {
      const text = readFileSync(project.path(file), 'utf8');
      project.write(
        `.paqad/decisions/${file}`,
        text.replace('{', `{${EXTRA}`).replace('"option_key"', '"cost": 3, $&'),
      );
    }
    const decisions = CHECKOUT.decisions.map((topic) => ({ ...topic, problem: `So: ${topic.problem}` }));
    await call('collect_decisions', { ...CHECKOUT, decisions });
    await discussTopic(person, id, first, 'Why?');
    await answer(first, { picks: [], text: 'Neither' });
    await changeAnswer(person, { id: first, picks: ['all'] });
    await call('withdraw_decision', { id: second });
    for (const file of [`resolved/${first}.json`, `withdrawn/${second}.json`]) {
      const text = readFileSync(project.path(file), 'utf8').replace(/\s/g, '');
      expect(text).toContain(EXTRA.replace(/\s/g, ''));
      expect(text).toContain('"cost":3');
    }
  });

  test("survive in a task and in paqad-ai's index", async () => {
    const { call, project, answer } = withFile('tasks/t.json', `{${EXTRA} "title": "T", "auto_ok": true}`);
    const packet = richPacket();
    project.writePacket('pending', packet);
    project.write('.paqad/decisions/index.json', `{${EXTRA} "fingerprints": {}, "decisions": {}}`);
    await call('complete_task', { id: 't', summary: 'Done.' });
    await answer(packet.decision_id, 'new');
    for (const [file, added] of [
      ['tasks/t.json', 'completed_at'],
      ['index.json', packet.decision_id],
    ]) {
      const text = readFileSync(project.path(file), 'utf8').replace(/\s/g, '');
      expect(text).toContain(EXTRA.replace(/\s/g, ''));
      expect(text).toContain(added);
    }
  });
});

describe('a broken file', () => {
  const good = resolvedPacket({ id: 'D-1' });
  const broken = (fields: object) => pretty({ ...good, ...fields });

  test.each([
    ['', 'is empty'],
    [pretty(good).slice(0, 120), /is not valid JSON: .* at line 5/],
    ['[]', 'is not a JSON object'],
    [Buffer.from(broken({ title: 'Où?' }), 'latin1'), 'Save it as UTF-8'],
    [`\ufeff<<<<<<< HEAD\r\n${pretty(good)}\r\n=======\r\n>>>>>>> theirs`, MERGE_CONFLICT],
    [pretty(good).replace('"chosen": "sqs",', '$& "chosen": "rabbit",'), 'has "chosen" twice'],
    [pretty(good).replace('"label": "SQS"', '"label"\n : "SNS", $&'), 'has "label" twice'],
    [broken({ title: ' ' }), 'has no "title"'],
    [broken({ id: 'D-2' }), 'differs from its file name'],
    [broken({ chosen: 'kafka' }), 'not one of its options'],
    [broken({ chosen: undefined }), 'has no "chosen"'],
    [broken({ human_response: { chosen_option_key: 'rabbit' } }), 'has two answers'],
    [broken({ options: ['sqs', 'sqs'] }), 'two options with the key "sqs"'],
  ])('is named with its cause, gives no answer and hides no other: %#', async (content, cause) => {
    const { store, project, call } = withFile('resolved/D-1.json', content);
    project.writePacket('resolved', resolvedPacket({ id: 'D-3' }));
    const problems = await store.read(allProblems);
    expect(problems).toMatchObject([{ file: 'resolved/D-1.json' }]);
    expect(problems[0].cause).toMatch(cause);
    expect((await store.read(scanAll)).packets).toMatchObject([{ id: 'D-3' }]);
    await expect(call('wait_for_decisions', { id: 'D-1' })).rejects.toMatchObject({ code: 'storage' });
  });

  test.each([
    [{ resolved_at: '01/02/2026' }, 'unclear date in "resolved_at"'],
    [{ status: 'pending' }, 'but is in resolved/'],
    [{ recommendation: 'kafka' }, 'recommends "kafka"'],
    [{ allow_custom: 'maybe' }, 'Write true or false'],
    [{ selected: ['kafka'] }, 'in "selected"'],
  ])('with a lesser fault is named and still read: %j', async (fields, cause) => {
    const { store } = withFile('resolved/D-1.json', broken(fields));
    expect(await store.read(allProblems)).toEqual([
      { file: 'resolved/D-1.json', cause: expect.stringContaining(cause) },
    ]);
    expect(requirePacket(store.peek(), 'D-1').answer?.label).toBe('SQS');
  });

  test('caught half-written keeps its asker waiting, and heals by itself', async () => {
    const packet = openPacket({ id: 'D-1' });
    const { store, project, call } = withFile('pending/D-1.json', packet);
    const waiting = call('wait_for_decisions', { id: 'D-1' }, { waitSeconds: 50 });
    await expect.poll(() => project.names('.local/waiters')).not.toEqual([]);
    project.write('.paqad/decisions/resolved/D-1.json', pretty(good).slice(0, 200));
    expect((await store.read(scanOpen)).problems).toMatchObject([{ file: 'resolved/D-1.json' }]);
    await expect(call('resolve_decision', { id: 'D-1', chosen: 'rabbit' })).rejects.toMatchObject({ code: 'storage' });
    project.writePacket('resolved', good);
    expect(await waiting).toMatchObject({ status: 'complete', answers: [{ value: 'sqs' }] });
    expect(await store.read(allProblems)).toEqual([]);
  });

  test('keeps its list from being withdrawn in part', async () => {
    const { call, project } = desk();
    const { id, pending } = await call('collect_decisions', CHECKOUT);
    project.write(`.paqad/decisions/pending/${pending[0].decisionId}.json`, '{');
    await expect(call('withdraw_decision', { id })).rejects.toMatchObject({ code: 'storage' });
    expect(project.names('pending')).toHaveLength(4);
  });
});

test.each([
  [['pending', 'resolved'], 'resolved'],
  [['parked', 'withdrawn'], 'withdrawn'],
  [['pending', 'withdrawn', 'resolved'], 'resolved'],
])('a packet left in %j counts as %s', async (folders, status) => {
  const { project, store, call } = desk();
  const forms: any = { resolved: resolvedPacket(), withdrawn: openPacket({ status: 'withdrawn' }) };
  for (const folder of folders) project.writePacket(folder, { ...(forms[folder] ?? openPacket()), id: 'D-1' });
  expect((await store.read(scanAll)).packets).toMatchObject([{ state: status }]);
  expect((await store.read(scanOpen)).packets).toEqual([]);
  await expect(call('resolve_decision', { id: 'D-1', chosen: 'rabbit' })).rejects.toMatchObject({
    code: 'already_closed',
    outcome: { status },
  });
});
