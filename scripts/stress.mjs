// 1,000 synchronised races among 8 processes, and 500 kills at random moments.
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { installDependencies } from './lib/project.mjs';

const { values } = parseArgs({
  options: {
    races: { type: 'string', default: '1000' },
    kills: { type: 'string', default: '500' },
    seed: { type: 'string', default: String(randomInt(2 ** 31)) },
    'without-close-once': { type: 'boolean', default: false },
  },
});
const [rounds, kills, seed] = ['races', 'kills', 'seed'].map((name) => {
  if (/^\d+$/.test(values[name])) return Number(values[name]);
  console.error(`--${name} takes a whole number.`);
  return process.exit(1);
});

installDependencies();
const { generate } = await import('./lib/generate.mjs');
const { kill, race } = await import('../test/stress/harness.mjs');
await generate();

function report(summary, faults) {
  console.log(`${summary}: ${faults.length} faults.`);
  for (const fault of faults) console.log(`  ${fault}`);
  if (faults.length > 0) process.exit(1);
}

console.log(`Seed ${seed}.`);
const raced = await race({ rounds, processes: 8, seed, closeOnce: !values['without-close-once'] });
report(`${raced.rounds} races among 8 processes, ${raced.overlapping} with overlapping calls`, raced.faults);
const killed = await kill({ kills, seed });
report(
  `${killed.kills} kills, ${killed.holdingLock} while holding or awaiting the lock and ${killed.betweenStores} between the checkout's write and the shared one, after ${killed.acknowledged} acknowledged questions, answers and withdrawals`,
  killed.faults,
);
