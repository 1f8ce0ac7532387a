// Random histories, run on real files through two stores and on a model that is an array.
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { successorsOf } from '../../src/core/supersession';
import { changeAnswer, setAside } from '../../src/operations/actions/answers';
import { linksIn } from '../../src/store/closed/queries';
import { scanAll, scanOpen } from '../../src/store/packets';
import { allProblems } from '../../src/store/problems';
import { desk, scratchProject } from '../support/desk';
import { ageTickets, interceptedDisk, systemError, type DiskCall } from '../support/faults';
import { openPacket } from '../support/samples';

interface Entry {
  id: string;
  state: 'open' | 'resolved' | 'withdrawn';
  answer?: string;
  replacedBy?: string;
}

const KINDS = ['create', 'list', 'park', 'foreign', 'answer', 'answer', 'type', 'withdraw', 'skip', 'change', 'change'];
const MISHAPS = ['lose .local', 'leave an open copy', 'kill an answer', 'fail an answer'];

const STEP = fc.record({
  kind: fc.constantFrom(...KINDS, ...MISHAPS),
  target: fc.nat(20),
  process: fc.nat(1),
  at: fc.nat(12),
});

class History {
  readonly model: Entry[] = [];
  private readonly project = scratchProject();
  private readonly desks = [0, 1].map(() => this.deskWith(() => undefined));
  private count = 0;

  constructor(private readonly reached: Set<string>) {}

  private deskWith(fault: (call: DiskCall) => void) {
    return desk({ disk: interceptedDisk(fault) }, this.project);
  }

  private opened(...ids: string[]) {
    this.model.push(...ids.map((id): Entry => ({ id, state: 'open' })));
  }

  /** The first call closes a packet, and each later one is told what stands. */
  private async close(entry: Entry, attempt: Promise<unknown>, answer?: string) {
    this.reached.add(`close ${entry.state}`);
    if (entry.state !== 'open') {
      const { code, outcome } = await attempt.catch((error: any) => error);
      let standing = entry;
      while (standing.replacedBy) standing = this.model.find(({ id }) => id === standing.replacedBy)!;
      return expect([code, outcome?.status, outcome?.answer]).toEqual([
        'already_closed',
        standing.state,
        standing.answer,
      ]);
    }
    await attempt;
    Object.assign(entry, { state: answer ? 'resolved' : 'withdrawn', answer });
  }

  async run({ kind, target, process, at }: { kind: string; target: number; process: number; at: number }) {
    const { call, person, store } = this.desks[process];
    const [text, options] = [`Text ${this.count++}`, ['yes', 'no']];
    if (kind === 'create') return this.opened((await call('create_decision', { title: text, options })).id);
    if (kind === 'park')
      return this.opened((await call('ask_decision', { question: text, recommendation: 'Yes', options })).id);
    if (kind === 'lose .local') return rmSync(this.project.path('.local'), { recursive: true, force: true });
    if (kind === 'list') {
      const decisions = ['a', 'b'].map((id) => ({ id, problem: text, suggestions: options }));
      const { pending } = await call('collect_decisions', { title: text, decisions });
      return this.opened(...pending.map((topic: any) => topic.decisionId));
    }
    if (kind === 'foreign') {
      this.project.writePacket('pending', openPacket({ id: `D-${this.count}`, options, recommendation: null }));
      return this.opened(`D-${this.count}`);
    }

    const entry = this.model[target % this.model.length];
    if (!entry) return;
    const { id } = entry;
    if (kind === 'answer') return this.close(entry, call('resolve_decision', { id, chosen: 'no' }), 'no');
    if (kind === 'type') return this.close(entry, call('resolve_decision', { id, other: text }), text);
    if (kind === 'withdraw') return this.close(entry, call('withdraw_decision', { id }));
    if (kind === 'skip') return this.close(entry, setAside(person, id));
    if (kind === 'leave an open copy')
      return entry.state === 'open' || this.project.writePacket('pending', openPacket({ id }));

    if (kind === 'change') {
      // Once its asker has the answer, a change is always a new packet.
      await call('wait_for_decisions', { id });
      const attempt = changeAnswer(person, { id, picks: [], text });
      const refusal = entry.state === 'open' ? 'invalid_input' : entry.replacedBy && 'already_closed';
      this.reached.add(`change ${refusal ?? 'made'}`);
      if (refusal) return expect(attempt).rejects.toMatchObject({ code: refusal });
      entry.replacedBy = (await attempt).packet.id;
      return this.model.push({ id: entry.replacedBy, state: 'resolved', answer: text });
    }

    if (entry.state !== 'open') return;
    const killed = kind === 'kill an answer';
    const victim = this.deskWith(({ step }) => {
      if (killed ? step >= at : step === at) throw killed ? new Error('killed') : systemError('ENOSPC');
    });
    const acknowledged = await victim.call('resolve_decision', { id, other: text }).then(Boolean, () => false);
    ageTickets(this.project);
    // Only a kill before the acknowledgement may go either way.
    const closed = acknowledged || (killed && !(await store.read(scanOpen)).packets.some((packet) => packet.id === id));
    this.reached.add(`${kind} ${closed}`);
    if (closed) Object.assign(entry, { state: 'resolved', answer: text });
  }

  async compare() {
    const byId = (a: { id: string }, b: { id: string }) => a.id.localeCompare(b.id);
    const open = this.model.filter(({ state }) => state === 'open').map(({ id }) => id);
    for (const { store } of this.desks) {
      await store.read((files) => {
        const found = scanAll(files).packets.map(({ id, state, answer }) => ({
          id,
          state,
          answer: answer?.label,
          replacedBy: successorsOf(linksIn(files), id)[0]?.id,
        }));
        expect(found.sort(byId)).toEqual(this.model.toSorted(byId));
        expect(
          scanOpen(files)
            .packets.map(({ id }) => id)
            .sort(),
        ).toEqual(open.sort());
        expect(allProblems(files)).toEqual([]);
      });
    }
  }
}

test('the store agrees with the model after every step of any history', async () => {
  const reached = new Set<string>();
  await fc.assert(
    fc.asyncProperty(fc.array(STEP, { minLength: 15, maxLength: 30 }), async (steps) => {
      const history = new History(reached);
      for (const step of steps) {
        await history.run(step);
        await history.compare();
      }
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(reached.size, [...reached].join()).toBe(10);
});
