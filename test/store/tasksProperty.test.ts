import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLAIM_LIFE_MS } from '../../src/core/task';
import { changeAnswer, setAside } from '../../src/operations/actions/answers';
import { setAutoOk } from '../../src/operations/actions/tasks';
import { realDisk } from '../../src/store/disk';
import { scanTasks } from '../../src/store/tasks/state';
import { CodedError } from '../../src/util/errors';
import { desk } from '../support/desk';

const AGENT = ['add', 'ask', 'ask', 'ask', 'next', 'complete', 'complete', 'withdraw', 'relay', 'replace'] as const;
const PERSON = ['answer', 'answer', 'change', 'setAside', 'autoOk', 'wait'] as const;
const step = fc.record({
  action: fc.constantFrom(...AGENT, ...PERSON),
  task: fc.constantFrom('a', 'A', 'b'),
  pick: fc.nat(5),
  flag: fc.boolean(),
});

// Nothing here is about power cuts, and flushing would take most of the time.
const disk = {
  ...realDisk,
  create: (path: string, content: string | Buffer) => realDisk.create(path, content, false),
  flushFolder: async () => undefined,
};

test('no sequence gives a task two blocking questions, or ends one without approval or auto-OK', async () => {
  const reached = new Set<string>();
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 30 }), async (steps) => {
      const { project, store, person, call, answer, passTime } = desk({ disk });
      // What the person did, noted apart from anything that the product derives.
      const approved = new Set<string>();
      const autoOk = new Set<string>();

      for (const { action, task, pick, flag } of steps) {
        const among = (packets: any[]) => packets[pick % packets.length] ?? { id: 'D-NONE', options: [] };
        const open = among([...project.packets('parked'), ...project.packets('pending')]);
        const closed = among(project.packets('resolved'));
        const keyIn = ({ options }: any) => options[Number(flag)]?.option_key ?? 'none';
        const noteVerdict = (packet: any) => {
          if (packet.kind !== 'approval') return;
          if (keyIn(packet) === 'approve') approved.add(packet.task.toLowerCase());
          else approved.delete(packet.task.toLowerCase());
        };
        const actions = {
          add: () => call('add_task', { id: task, title: 'Work' }),
          ask: () =>
            call('ask_decision', {
              task,
              question: `Q${pick}?`,
              recommendation: 'Do it',
              options: ['Approve'],
              blocking: flag,
            }),
          next: () => call('next_task'),
          complete: () => call('complete_task', { id: task, summary: 'Done' }),
          withdraw: () => call('withdraw_decision', { id: open.id }),
          relay: () => call('resolve_decision', { id: open.id, chosen: 'approve' }),
          replace: () =>
            call('create_decision', { title: 'Again?', options: ['approve', 'send-back'], supersedes: closed.id }),
          answer: () => answer(open.id, keyIn(open)).then(() => noteVerdict(open)),
          change: () =>
            changeAnswer(person, { id: closed.id, picks: [keyIn(closed)] }).then(
              ({ packet }) => packet.id !== closed.id && noteVerdict(closed),
            ),
          setAside: () => setAside(person, open.id),
          autoOk: () => setAutoOk(person, task, flag).then(() => autoOk[flag ? 'add' : 'delete'](task.toLowerCase())),
          wait: () => passTime(CLAIM_LIFE_MS),
        };
        try {
          await actions[action]();
        } catch (error) {
          if (!(error instanceof CodedError) || error.code === 'storage') throw error;
          reached.add(error.code);
        }
        passTime(1);

        const stillOpen = [...project.packets('parked'), ...project.packets('pending')];
        for (const { id, status } of (await store.read(scanTasks)).tasks) {
          const key = id.toLowerCase();
          const own = stillOpen.filter((packet) => packet.task?.toLowerCase() === key);
          const blocking = own.filter((packet) => packet.kind !== 'approval' && packet.blocking !== false);
          expect(blocking).toHaveLength(status === 'needs_input' ? 1 : 0);
          expect(own.filter(({ kind }) => kind === 'approval')).toHaveLength(status === 'awaiting_approval' ? 1 : 0);
          if (status === 'done') expect(approved.has(key) || autoOk.has(key)).toBe(true);
          if (approved.has(key)) expect(status).toBe('done');
          reached.add(status === 'done' ? `done by ${approved.has(key) ? 'approval' : 'auto-OK'}` : status);
        }
      }
    }),
    { seed: 4, numRuns: 60 },
  );
  expect([...reached]).toEqual(
    expect.arrayContaining([
      'needs_input',
      'done by approval',
      'done by auto-OK',
      'blocking_question_open',
      'task_closed',
      'needs_human',
    ]),
  );
});
