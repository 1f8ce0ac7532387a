// Measures the store and the history in a process of its own, and prints the figures as JSON.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findOperation, runOperation } from '../../src/operations/run';
import { groupsOf } from '../../src/review/groups';
import { decidedOf, historyOf } from '../../src/review/histories';
import { search, searchIndexOf } from '../../src/review/search';
import { Store } from '../../src/store/store';
import { CHECKOUT } from '../support/samples';
import { writer } from './history';
import { median } from './report';

async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function heap() {
  globalThis.gc!();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

const JOBS: Record<string, (...roots: string[]) => Promise<unknown>> = {
  async bare(root) {
    const folder = join(root, '.paqad/decisions/resolved');
    return {
      ms: await timed(() => readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')))),
    };
  },

  async load(root) {
    const history = historyOf(new Store(root));
    const before = heap();
    const ms = await timed(() => history.refresh());
    return { ms, megabytes: heap() - before, count: history.decisions.length };
  },

  async warm(root) {
    const store = new Store(root);
    const history = historyOf(store);
    history.hint({ files: new Set(), folders: new Set() });
    await searchIndexOf(decidedOf(store));
    const { packet, words } = writer(7);
    const [added, searches] = [[] as number[], [] as number[]];
    for (let round = 0; round < 41; round++) {
      const decision = packet(Date.now());
      const file = `resolved/${decision.id}.json`;
      writeFileSync(store.path(file), JSON.stringify(decision));
      history.hint({ files: new Set([file]), folders: new Set() });
      added.push(await timed(async () => groupsOf((await history.refresh()).decisions, 'date')));
      if (!history.get(decision.id)) throw new Error('The new decision was not loaded.');
      // Every other query has a letter missing.
      const text = round % 2 ? words(3) : words(3).replace(/(\w{4})\w/, '$1');
      searches.push(await timed(() => search(decidedOf(store), { text, limit: 20 })));
    }
    return { added: median(added), search: median(searches) };
  },

  /** Takes the projects in turns, so that both meet the same noise. */
  async operations(...roots) {
    const stores = roots.map((root) => new Store(root));
    const times = roots.map(() => ({ ask: [], resume: [], answer: [], next_task: [] }) as Record<string, number[]>);
    for (let round = 0; round < 61; round++) {
      for (const index of round % 2 ? [0, 1] : [1, 0]) {
        let result: any;
        const call = async (name: string, input: object = {}) =>
          (result = await runOperation(findOperation(name), input, {
            store: stores[index],
            via: 'agent',
            waitSeconds: 0,
          }));
        const measure = async (what: string, name: string, input?: object) =>
          times[index][what].push(await timed(() => call(name, input)));
        await measure('ask', 'collect_decisions', CHECKOUT);
        await measure('answer', 'resolve_decision', { id: result.pending[0].decisionId, chosen: 'cart' });
        await measure('resume', 'collect_decisions', {
          ...CHECKOUT,
          initialAnswers: [
            { id: 'scope', value: 'cart' },
            { id: 'auth', value: 'guest' },
          ],
        });
        await call('withdraw_decision', { id: result.id });
        await call('add_task', { title: `Task ${round}` });
        await measure('next_task', 'next_task');
      }
    }
    return times.map((byName) =>
      Object.fromEntries(Object.entries(byName).map(([name, values]) => [name, median(values)])),
    );
  },
};

const [job, ...roots] = process.argv.slice(2);
void JOBS[job](...roots).then((figures) => console.log(JSON.stringify(figures)));
