// Races and kills among real processes. The files are judged with plain JSON.parse, not with the product's reader.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import { ROOT } from '../../scripts/lib/project.mjs';

const FOLDERS = ['pending', 'parked', 'resolved', 'withdrawn'];
const KINDS = ['packet', 'rich', 'list', 'task'];
const ROUNDS_A_PROJECT = 10;

function seeded(seed) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

class Run {
  folder = mkdtempSync(join(tmpdir(), 'decision-panel-stress-'));
  children = [];
  faults = [];

  static async with(work) {
    const run = new Run();
    try {
      await build({
        entryPoints: [join(ROOT, 'test/stress/worker.ts')],
        outfile: join(run.folder, 'worker.cjs'),
        bundle: true,
        platform: 'node',
        mainFields: ['module', 'main'],
      });
      return { ...(await work(run)), faults: run.faults };
    } finally {
      for (const child of run.children) child.kill('SIGKILL');
      rmSync(run.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  async start(args = []) {
    const child = fork(join(this.folder, 'worker.cjs'), args, {
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
      execArgv: [],
    });
    this.children.push(child);
    const closed = once(child, 'close');
    const reply = () =>
      Promise.race([once(child, 'message'), closed.then(() => Promise.reject(new Error('A worker died.')))]);
    await reply();
    return { child, closed, order: async (order) => (child.send(order), (await reply())[0]) };
  }

  projectFor(round) {
    const root = join(this.folder, `project-${Math.floor(round / ROUNDS_A_PROJECT)}`);
    if (!existsSync(root)) {
      mkdirSync(root);
      execFileSync('git', ['init', '-q', '-b', 'main', root]);
    }
    return root;
  }

  expect(holds, kind, detail) {
    if (!holds) this.faults.push(`${kind}: ${detail}`);
  }

  /** Checks what must hold of any project at rest, and returns its packets by id. */
  audit(root) {
    const path = (file) => join(root, '.paqad/decisions', file);
    const names = (folder) => (existsSync(path(folder)) ? readdirSync(path(folder)) : []);
    const read = (file) => {
      try {
        return JSON.parse(readFileSync(path(file), 'utf8'));
      } catch (error) {
        this.expect(false, 'corrupt', `${file}: ${error.message}`);
        return {};
      }
    };
    const packets = new Map();
    for (const folder of FOLDERS) {
      for (const name of names(folder)) {
        const [id, packet] = [name.replace('.json', ''), read(`${folder}/${name}`)];
        this.expect(!packets.has(id), 'doubled', `${id} is in two folders`);
        const answer = packet.options?.find(({ option_key }) => option_key === packet.chosen)?.label;
        packets.set(id, { ...packet, folder, answer });
      }
    }
    const fingerprints = existsSync(path('index.json')) ? read('index.json').fingerprints : {};
    for (const [id, { folder, fingerprint, collection, task }] of packets) {
      if (fingerprint)
        this.expect((fingerprints?.[fingerprint] === id) === (folder === 'resolved'), 'corrupt', `index.json on ${id}`);
      if (task) this.expect(read(`tasks/${task}.json`).id === task, 'lost', `the task of ${id}`);
      const members = collection && [...packets.values()].filter((other) => other.collection?.id === collection.id);
      if (members) this.expect(members.length === collection.size, 'lost', `a topic of ${collection.id}`);
    }
    this.expect(names('.local/writes').length === 0, 'stale lock', names('.local/writes').join());
    return packets;
  }
}

function judgeRace(run, id, entrants, outcomes, packet) {
  const winners = entrants.filter((_, index) => !outcomes[index].error);
  run.expect(winners.length > 0, 'lost', `nobody closed ${id}`);
  run.expect(winners.length < 2, 'doubled', `${winners.length} callers closed ${id}`);
  for (const { input } of winners) {
    const stands = packet?.folder === (input.other ? 'resolved' : 'withdrawn') && packet.answer === input.other;
    run.expect(stands, 'wrongly acknowledged', `${id} does not hold ${input.other ?? 'the withdrawal'}`);
  }
  for (const { error } of outcomes.filter(({ error }) => error)) {
    const { status, answer } = error.outcome ?? {};
    const truthful = error.code === 'already_closed' && status === packet?.folder && answer === packet.answer;
    run.expect(truthful, 'misreported', `${id}: ${error.message}`);
  }
}

/** In each round all processes answer or withdraw one packet at one instant. It stops at the first faulty round. */
export function race({ rounds, processes, seed, closeOnce = true }) {
  return Run.with(async (run) => {
    const random = seeded(seed);
    const workers = await Promise.all(
      Array.from({ length: processes }, () => run.start(closeOnce ? [] : ['--unlocked'])),
    );
    let [round, overlapping] = [0, 0];
    for (; round < rounds && run.faults.length === 0; round++) {
      const root = run.projectFor(round);
      const [id] = await workers[0].order({ type: 'ask', root, kind: KINDS[round % KINDS.length], name: `r${round}` });
      const entrants = workers.map((_, index) =>
        random() < 0.3
          ? { name: 'withdraw_decision', input: { id } }
          : { name: 'resolve_decision', input: { id, other: `answer ${index}` } },
      );
      const at = Date.now() + 10;
      const outcomes = await Promise.all(
        workers.map(({ order }, index) => order({ type: 'race', root, at, ...entrants[index] })),
      );
      const firstEnd = Math.min(...outcomes.map(({ end }) => end));
      if (outcomes.filter(({ start }) => start < firstEnd).length > 1) overlapping++;
      judgeRace(run, id, entrants, outcomes, run.audit(root).get(id));
    }
    return { rounds: round, overlapping };
  });
}

/** Two processes at a time ask and answer in one project. Each is killed at a random moment, and then a third reads. */
export function kill({ kills, seed }) {
  return Run.with(async (run) => {
    const random = seeded(seed);
    const reader = await run.start();
    const totals = { kills: 0, holdingLock: 0, acknowledged: 0 };
    let lines = [];
    for (let round = 0; totals.kills < kills && run.faults.length === 0; round++) {
      const root = run.projectFor(round);
      if (round % ROUNDS_A_PROJECT === 0) lines = [];
      const plans = [0, 1].map(() => ({ first: Math.floor(random() * 20), life: random() * 60 }));
      const victims = await Promise.all(plans.map(() => run.start()));
      await Promise.all(
        victims.map(async ({ child, closed }, index) => {
          let output = '';
          child.stdout.on('data', (chunk) => (output += chunk));
          child.send({ type: 'work', root, first: plans[index].first });
          // Most lives are counted from the first acknowledged write, so that a slow machine still gets work done.
          if (round % ROUNDS_A_PROJECT !== 0) await Promise.race([once(child.stdout, 'data'), closed]);
          await sleep(plans[index].life);
          child.kill('SIGKILL');
          const writes = join(root, '.paqad/decisions/.local/writes');
          if (existsSync(writes) && readdirSync(writes).some((name) => name.includes(`-${child.pid}-`)))
            totals.holdingLock++;
          const [code] = await closed;
          run.expect(code === null || process.platform === 'win32', 'failed', 'a write threw before the kill');
          const said = output.split('\n').slice(0, -1);
          lines.push(...said);
          totals.acknowledged += said.length;
          totals.kills++;
        }),
      );
      for (const { file, cause } of await reader.order({ type: 'read', root }))
        run.expect(false, 'corrupt', `${file} ${cause}`);
      const packets = run.audit(root);
      for (const [event, id] of lines.map((line) => line.split(' ')))
        run.expect(event === 'asked' ? packets.has(id) : packets.get(id)?.folder === event, 'lost', `${event} ${id}`);
      for (const [id, { folder, answer }] of packets)
        if (folder === 'resolved') run.expect(answer === `answer to ${id}`, 'corrupt', `${id} holds ${answer}`);
    }
    return totals;
  });
}
