// Races and kills among real processes.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROUNDS_A_PROJECT, Run, SHARED } from './run.mjs';

const KINDS = ['packet', 'rich', 'list', 'task'];
/** The share of kills that are aimed at a change to both stores. */
const AIMED = 0.4;

function seeded(seed) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

function ticketOf(pid, root) {
  const writes = join(root, '.paqad/decisions/.local/writes');
  const name = existsSync(writes) && readdirSync(writes).find((each) => each.includes(`-${pid}-`));
  return name ? join(writes, name) : undefined;
}

/** Whether a dead process had written in its checkout, and not yet all of the shared half. */
function diedBetweenStores(pid, root, main) {
  const shared = ticketOf(pid, join(main, SHARED));
  try {
    const staged = readdirSync(shared);
    if (!staged.includes('plan') || !staged.some((name) => /^\d+$/.test(name))) return false;
    if (!staged.includes('condition')) return true;
    const [{ file }] = JSON.parse(readFileSync(join(shared, 'condition'), 'utf8')).files;
    return existsSync(join(root, '.paqad/decisions', file));
  } catch {
    // It had no ticket, or its rival has already taken it.
    return false;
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

/** In each round all processes, from three checkouts, answer or withdraw one packet at one instant. It stops at the first fault that matches `until`. */
export function race({ rounds, processes, seed, closeOnce = true, until = /./, hasGit = true }) {
  return Run.with(hasGit, async (run) => {
    const random = seeded(seed);
    const workers = await Promise.all(
      Array.from({ length: processes }, () => run.start(closeOnce ? [] : ['--unlocked'])),
    );
    let [round, overlapping] = [0, 0];
    for (; round < rounds && !run.faults.some((fault) => until.test(fault)); round++) {
      const checkouts = run.checkoutsFor(round);
      const rootFor = (index) => checkouts[index % checkouts.length];
      const [id] = await workers[0].order({
        type: 'ask',
        root: rootFor(round),
        kind: KINDS[round % KINDS.length],
        name: `r${round}`,
      });
      const entrants = workers.map((_, index) =>
        random() < 0.3
          ? { name: 'withdraw_decision', input: { id } }
          : { name: 'resolve_decision', input: { id, other: `answer ${index}` } },
      );
      const at = Date.now() + 10;
      const outcomes = await Promise.all(
        workers.map(({ order }, index) => order({ type: 'race', root: rootFor(index), at, ...entrants[index] })),
      );
      const firstEnd = Math.min(...outcomes.map(({ end }) => end));
      if (outcomes.filter(({ start }) => start < firstEnd).length > 1) overlapping++;
      judgeRace(run, id, entrants, outcomes, run.auditRepository(checkouts).get(id));
    }
    return { rounds: round, overlapping };
  });
}

/** Two processes at a time ask and answer in one repository. Each is killed at a random moment, and then a third reads. */
export function kill({ kills, seed, hasGit = true }) {
  return Run.with(hasGit, async (run) => {
    const random = seeded(seed);
    const reader = await run.start();
    const totals = { kills: 0, holdingLock: 0, betweenStores: 0, acknowledged: 0 };
    let lines = [];
    for (let round = 0; totals.kills < kills && run.faults.length === 0; round++) {
      const checkouts = run.checkoutsFor(round);
      const anyCheckout = () => checkouts[Math.floor(random() * checkouts.length)];
      if (round % ROUNDS_A_PROJECT === 0) lines = [];
      const plans = [0, 1].map(() => ({
        first: Math.floor(random() * 20),
        life: random() * 60,
        root: anyCheckout(),
        diesAt: random() < AIMED ? Math.floor(random() * 12) : undefined,
      }));
      const victims = await Promise.all(plans.map(() => run.start()));
      await Promise.all(
        victims.map(async ({ child, closed }, index) => {
          const { root, first, life, diesAt } = plans[index];
          let output = '';
          child.stdout.on('data', (chunk) => (output += chunk));
          child.send({ type: 'work', root, first, diesAt });
          // Most lives are counted from the first acknowledged write, so that a slow machine still gets work done.
          if (round % ROUNDS_A_PROJECT !== 0) await Promise.race([once(child.stdout, 'data'), closed]);
          await (diesAt === undefined ? sleep(life) : closed);
          child.kill('SIGKILL');
          if (ticketOf(child.pid, join(checkouts[0], SHARED))) totals.holdingLock++;
          if (diedBetweenStores(child.pid, root, checkouts[0])) totals.betweenStores++;
          const [code] = await closed;
          run.expect(code === null || process.platform === 'win32', 'failed', 'a write threw before the kill');
          const said = output.split('\n').slice(0, -1);
          lines.push(...said);
          totals.acknowledged += said.length;
          totals.kills++;
        }),
      );
      // Whichever checkout reads first has to finish what was begun in another.
      for (const root of [anyCheckout(), ...checkouts])
        for (const { file, cause } of await reader.order({ type: 'read', root }))
          run.expect(false, 'corrupt', `${file} ${cause}`);
      const packets = run.auditRepository(checkouts);
      for (const [event, id] of lines.map((line) => line.split(' ')))
        run.expect(event === 'asked' ? packets.has(id) : packets.get(id)?.folder === event, 'lost', `${event} ${id}`);
      for (const [id, { folder, answer }] of packets)
        if (folder === 'resolved') run.expect(answer === `answer to ${id}`, 'corrupt', `${id} holds ${answer}`);
    }
    return totals;
  });
}
