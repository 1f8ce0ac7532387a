import { expect, test } from 'vitest';
import { readPacket } from '../../src/core/readPacket';
import { wentAgainstRecommendation } from '../../src/review/facts';
import { scratchProject } from '../support/desk';
import { decision } from '../support/historyShop';

test.each([
  [['Redis (Recommended)', 'Postgres'], undefined, true],
  [['[recommended] Redis', 'Postgres'], undefined, true],
  [['Redis', 'Postgres (Recommended)'], undefined, false],
  [['Redis (Recommended)', 'Postgres (Recommended)'], undefined, false],
  [['Redis (not recommended)', 'Postgres'], undefined, false],
  [['The recommended size', 'Postgres'], undefined, false],
  [['Redis (Recommended)', 'Postgres'], 'o1', false],
])('choosing the second of %j, with %s named, goes against the advice: %s', (labels, recommendation, against) => {
  const raw = decision('Where are carts stored?', labels, 1, { recommendation });
  const packet = readPacket(raw, 'resolved', `${raw.id}.json`, []);
  expect(wentAgainstRecommendation(packet)).toBe(against);
  // That field is part of the wording, and the panel selects it.
  expect(packet.recommendation).toBe(recommendation);
});

test('an export names the advice that a label gave', async () => {
  const project = scratchProject();
  project.writePacket(
    'resolved',
    decision('Carts?', ['Redis (Recommended)', 'Postgres'], 1, { recommendation: undefined }),
  );
  expect((await project.cli(['export'])).stdout).toContain('Recommended, but not chosen: Redis');
});
