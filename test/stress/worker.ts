// One process of the stress run. It takes orders from the harness, and reports only what the product acknowledged.
import { mkdirSync, renameSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { toFailure } from '../../src/core/errors';
import { findOperation, runOperation } from '../../src/operations/run';
import { realDisk, type Disk } from '../../src/store/disk';
import { Layout, LOCAL } from '../../src/store/layout';
import { allProblems } from '../../src/store/problems';
import { Store } from '../../src/store/store';
import { commit } from '../../src/store/write/commit';
import { Transaction } from '../../src/store/write/transaction';
import { CHECKOUT, richPacket } from '../support/samples';

/** The store without close-once: it commits as the product does, but waits for no other writer. */
class UnlockedStore extends Store {
  override async write<T>(change: (transaction: Transaction) => T): Promise<T> {
    const layout = new Layout(this.root);
    const transaction = new Transaction(layout, new Map());
    const result = change(transaction);
    const ticket = `${LOCAL}/unlocked/${process.pid}`;
    layout.makeFolder(ticket, this.disk);
    try {
      await commit(layout, this.disk, ticket, transaction.writes);
    } finally {
      this.disk.remove(layout.path(ticket));
    }
    return result;
  }
}

/** Few random moments fall between the two stores, so this one dies at the nth rename of the changes to both. */
function fatalDisk(renames: number): Disk {
  let writesBoth = false;
  return {
    ...realDisk,
    create(path, content, durable) {
      writesBoth ||= path.endsWith('condition');
      return realDisk.create(path, content, durable);
    },
    rename(from, to) {
      if (writesBoth && renames-- === 0) process.kill(process.pid, 'SIGKILL');
      realDisk.rename(from, to);
    },
  };
}

function storeFor({ root, diesAt }: { root: string; diesAt?: number }) {
  if (process.argv.includes('--unlocked')) return new UnlockedStore(root);
  return new Store(root, { disk: diesAt === undefined ? realDisk : fatalDisk(diesAt) });
}

function call(store: Store, name: string, input: object): Promise<any> {
  return runOperation(findOperation(name), input, { store, via: 'cli', waitSeconds: 0 });
}

/** Each opens questions of one kind, and returns their ids. */
const ASK: Record<string, (store: Store, name: string) => Promise<string[]>> = {
  packet: async (store, title) => [(await call(store, 'create_decision', { title, options: ['a', 'b'] })).id],
  async list(store, title) {
    const { pending } = await call(store, 'collect_decisions', { ...CHECKOUT, title });
    return pending.map((topic: any) => topic.decisionId);
  },
  task: async (store, task) => [
    (await call(store, 'ask_decision', { question: task, recommendation: 'Yes.', task })).id,
  ],
  async rich(store, name) {
    const packet = richPacket({ fingerprint: `sha256:${name}` });
    mkdirSync(store.path('pending'), { recursive: true });
    writeFileSync(join(store.root, name), JSON.stringify(packet));
    renameSync(join(store.root, name), store.path(`pending/${packet.decision_id}.json`));
    return [packet.decision_id];
  },
};

const ORDERS: Record<string, (store: Store, order: any) => Promise<unknown>> = {
  ask: (store, { kind, name }) => ASK[kind](store, name),
  read: (store) => store.read(allProblems),
  async race(store, { at, name, input }) {
    await sleep(at - Date.now());
    const now = () => performance.timeOrigin + performance.now();
    const start = now();
    const outcome = await call(store, name, input).catch(toFailure);
    return { start, end: now(), error: outcome.error };
  },
  async work(store, { first }) {
    const kinds = Object.keys(ASK);
    // Written synchronously, so that a kill cannot lose a line.
    const report = (line: string) => writeSync(1, `${line}\n`);
    for (let round = first; ; round++) {
      const ids = await ASK[kinds[round % kinds.length]](store, `w${process.pid}-${round}`);
      for (const id of ids) report(`asked ${id}`);
      for (const id of ids.slice(0, 2)) {
        const withdraws = round % 5 === 4;
        if (withdraws) await call(store, 'withdraw_decision', { id });
        else await call(store, 'resolve_decision', { id, other: `answer to ${id}` });
        report(`${withdraws ? 'withdrawn' : 'resolved'} ${id}`);
      }
    }
  },
};

process.on('message', async (order: any) => process.send!(await ORDERS[order.type](storeFor(order), order)));
process.on('disconnect', () => process.exit());
process.send!('ready');
