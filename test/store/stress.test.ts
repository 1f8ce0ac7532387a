import { expect, test } from 'vitest';
import { kill, race } from '../stress/harness.mjs';
import { has } from '../support/needs';

const hasGit = has('git');
const RACES = { rounds: 40, processes: 8, seed: 1, hasGit };

test('of eight processes that close one packet at one instant, one succeeds and the rest learn what stands', async () => {
  const { faults, rounds, overlapping } = await race(RACES);
  expect({ faults, rounds }).toEqual({ faults: [], rounds: 40 });
  expect(overlapping).toBeGreaterThan(0);
});

test('the same run finds faults when close-once is disabled', async () => {
  const until = /doubled|wrongly acknowledged/;
  const { faults } = await race({ ...RACES, closeOnce: false, until });
  expect(faults.join('\n')).toMatch(until);
});

test('kills at random moments lose nothing that was acknowledged, and leave nothing to clean up', async () => {
  const { faults, kills, acknowledged, betweenStores } = await kill({ kills: 20, seed: 1, hasGit });
  expect({ faults, kills }).toEqual({ faults: [], kills: 20 });
  expect(acknowledged).toBeGreaterThan(0);
  expect(betweenStores).toBeGreaterThan(0);
});
