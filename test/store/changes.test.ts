// Every door must agree on which answer stands.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changeAnswer, setAside } from '../../src/operations/actions/answers';
import { historyOf } from '../../src/review/histories';
import { latestVersion, replacementOf } from '../../src/store/closed/queries';
import { realDisk } from '../../src/store/disk';
import { desk, scratchProject } from '../support/desk';
import { CLI } from '../support/project';
import { openPacket, resolvedPacket } from '../support/samples';

const HOUR = 60 * 60 * 1000;
const options = ['a', 'b', 'c', 'd'];
const LIST = { title: 'Stack', decisions: [{ id: 'db', problem: 'Which store?', suggestions: options }] };

async function expectStanding({ call }: ReturnType<typeof desk>, ids: string[], answer: string) {
  for (const id of ids) expect((await call('wait_for_decisions', { id })).answers).toMatchObject([{ label: answer }]);
  expect((await call('list_open_decisions')).answered).toMatchObject([{ answer }]);
  const { results } = await call('search_decisions');
  expect(results.filter((hit: any) => !hit.superseded_by)).toMatchObject([{ answer }]);
}

test('of two lines of changes, the one that ends latest stands', async () => {
  const at = desk();
  await at.call('add_task', { id: 't', title: 'T' });
  const write = (label: string, minutesAgo: number, supersedes?: string) =>
    at.project.writePacket(
      'resolved',
      resolvedPacket({
        id: `D-${label}`,
        options: [{ option_key: 'sqs', label }],
        task: 't',
        supersedes,
        resolved_at: new Date(Date.now() - minutesAgo * 60_000).toISOString(),
      }),
    );
  write('A', 4);
  write('B', 3, 'D-A');
  write('C', 2, 'D-A');
  await at.project.cli(['export', '--format', 'adr']);
  write('D', 1, 'D-B');

  await expectStanding(at, ['D-A', 'D-B', 'D-C', 'D-D'], 'D');
  expect((await at.call('next_task')).task.comments).toMatchObject([{ answer: 'D' }]);
  at.project.initGit().git('add', 'docs', ...['A', 'B', 'C'].map((name) => at.project.path(`resolved/D-${name}.json`)));
  at.project.git('commit', '-qm', 'Three');
  await at.project.cli(['export', '--format', 'adr', '--since', 'HEAD']);
  expect(at.project.git('grep', '--untracked', '-l', 'status: accepted')).toMatch(/^docs[^\n]*$/);
});

test('in any tree of changes the newest answer that nothing follows stands, for the store and the history alike', async () => {
  const change = fc.record({ parent: fc.nat(), answered: fc.boolean(), minute: fc.nat(59) });
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(change, { minLength: 1, maxLength: 7, selector: ({ minute }) => minute }),
      async (changes) => {
        const { project, store } = desk();
        const nodes = changes.map(({ parent, answered, minute }, index) => ({
          id: `D-${index}`,
          parent: index && parent % index,
          answered: answered || index === 0,
          minute,
        }));
        const followed = new Set<number>();
        for (const [index, { id, parent, answered, minute }] of nodes.entries()) {
          const status = answered ? 'resolved' : 'withdrawn';
          const resolved_at = new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString();
          project.writePacket(
            status,
            resolvedPacket({ id, status, resolved_at, supersedes: index ? `D-${parent}` : undefined }),
          );
          for (let at = index; answered && at > 0; at = nodes[at].parent) followed.add(nodes[at].parent);
        }
        const [expected] = nodes
          .filter(({ answered }, index) => answered && !followed.has(index))
          .sort((a, b) => b.minute - a.minute);
        const history = await historyOf(store).refresh();
        for (const packet of history.decisions.filter(({ answer }) => answer)) {
          const replaced = packet.id !== expected.id;
          expect(latestVersion(store.peek(), packet).id).toBe(expected.id);
          expect([replacementOf(store.peek(), packet) !== undefined, history.isReplaced(packet)]).toEqual([
            replaced,
            replaced,
          ]);
        }
      },
    ),
    { seed: 3, numRuns: 100 },
  );
});

test('a change that was set aside and then answered replaces the original', async () => {
  const at = desk();
  const first = await at.call('create_decision', { title: 'Which store?', options });
  await at.answer(first.id, 'a');
  const second = await at.call('create_decision', { title: 'Which store?', options, supersedes: first.id });
  await setAside(at.person, second.id);
  await expectStanding(at, [first.id], 'a');
  expect((await at.call('wait_for_decisions', { id: second.id })).closed).toMatchObject([{ reason: 'skipped' }]);
  await changeAnswer(at.person, { id: second.id, picks: ['b'] });
  await expectStanding(at, [first.id, second.id], 'b');
});

test('a stale resume does not undo two changes', async () => {
  const at = desk();
  const { id: list, pending } = await at.call('collect_decisions', LIST);
  let id = pending[0].decisionId;
  await at.answer(id, 'a');
  await at.call('wait_for_decisions', { id: list });
  for (const key of ['b', 'c']) id = (await changeAnswer(at.person, { id, picks: [key] })).packet.id;
  const { conflicts } = await at.call('collect_decisions', { ...LIST, initialAnswers: [{ id: 'db', value: 'a' }] });
  expect(conflicts).toEqual([{ id: 'db', sent: 'a', recorded: 'c' }]);
  await expectStanding(at, [list], 'c');
});

test.each(['kept', 'lost'])(
  'an unreadable change does not bring back the old answer, with the index %s',
  async (index) => {
    const { call, answer, person, project } = desk();
    const { id } = await call('create_decision', { title: 'Which store?', options });
    await answer(id, 'a');
    const { file } = (await changeAnswer(person, { id, picks: ['b'] })).packet;
    writeFileSync(project.path(file), readFileSync(project.path(file), 'utf8').slice(0, -3));
    if (index === 'lost') rmSync(project.path('.local/index'), { recursive: true });
    await expect(call('wait_for_decisions', { id })).rejects.toThrow(file);
  },
);

test('an answer that nobody fetched is changed in place only for an hour', async () => {
  const { call, answer, person, passTime } = desk();
  const { decisionId: id } = (await call('collect_decisions', LIST)).pending[0];
  await answer(id, 'a');
  expect((await changeAnswer(person, { id, picks: ['b'] })).packet.id).toBe(id);
  passTime(HOUR + 1);
  expect((await changeAnswer(person, { id, picks: ['c'] })).packet.supersedes).toBe(id);
});

test('in a fresh clone, only one of two answers that replace the same decision is taken', async () => {
  const old = resolvedPacket();
  const [first, second] = [openPacket({ supersedes: old.id }), openPacket({ supersedes: old.id })];
  const project = scratchProject();
  project.writePacket('resolved', old);
  for (const packet of [first, second]) project.writePacket('pending', packet);
  // Another process answers after this one has tried its change out, and before it has the lock.
  let overtaken = false;
  const makeFolder = (path: string) => {
    if (!overtaken) execFileSync(process.execPath, [CLI, '--project-root', project.root, 'resolve', second.id, 'sqs']);
    overtaken = true;
    realDisk.makeFolder(path);
  };
  const { answer } = desk({ disk: { ...realDisk, makeFolder } }, project);
  await expect(answer(first.id, 'rabbit')).rejects.toMatchObject({ code: 'already_closed' });
  expect(project.names('pending')).toEqual([`${first.id}.json`]);
});

const FOREIGN = { trade_off: 'Slower.', one_line_preview: 'Uses it.', evidence: { callers: 2 }, 'x-ticket': [7] };

test.each([
  ["today's", { option_key: 'sqs', label: 'SQS' }],
  ['an older', { id: 'sqs', summary: 'SQS' }],
])('a changed answer keeps what other tools wrote into an option of %s form', async (_name, option) => {
  const { project, person } = desk();
  const options = [{ ...option, ...FOREIGN }, 'Rabbit'];
  project.writePacket('resolved', resolvedPacket({ id: 'D-1', options, chosen: 'sqs', 'x-team': 'billing' }));
  const { packet } = await changeAnswer(person, { id: 'D-1', picks: ['Rabbit'] });
  expect(JSON.parse(readFileSync(project.path(packet.file), 'utf8'))).toMatchObject({
    supersedes: 'D-1',
    'x-team': 'billing',
    options: [
      { option_key: 'sqs', label: 'SQS', ...FOREIGN },
      { option_key: 'Rabbit', label: 'Rabbit' },
    ],
  });
});

test('a rewording keeps what other tools wrote into the options and the collection', async () => {
  const { project, call } = desk();
  const { id: listId } = await call('collect_decisions', LIST);
  const [packet] = project.packets('pending');
  packet.options[0] = { id: 'a', label: 'a', ...FOREIGN };
  project.writePacket('pending', { ...packet, collection: { ...packet.collection, label: 'Old', 'x-board': 3 } });
  await call('collect_decisions', { listId, decisions: [{ id: 'db', problem: 'Which?', suggestions: ['b', 'a'] }] });
  const [after] = project.packets('pending');
  expect(after).toMatchObject({ title: 'Which?', options: [{ label: 'b' }, { option_key: 'a', ...FOREIGN }] });
  expect(after.collection).toEqual({ ...packet.collection, 'x-board': 3 });
});
