// Runs a model over seeded random days. `SEED` and `DAYS` in the environment give other and longer runs.
import fc from 'fast-check';
import { expect } from 'vitest';

export interface Day<Step> {
  log: string[];
  run(step: Step): Promise<unknown>;
  end(): void;
}

interface Model<Step> {
  seed: number;
  days: number;
  steps: fc.Arbitrary<Step[]>;
  /** `cast` is one of four ways to set the day up. The day adds each kind of event that it comes to to `reached`. */
  begin(cast: number, reached: Set<string>): Day<Step>;
  /** What the default run must come to. Another seed or length may not. */
  events: string[];
}

export async function liveThrough<Step>(model: Model<Step>) {
  const { SEED, DAYS } = process.env;
  const reached = new Set<string>();
  const days = fc.asyncProperty(fc.nat(3), model.steps, async (cast, steps) => {
    const day = model.begin(cast, reached);
    try {
      for (const step of steps) await day.run(step);
    } catch (error) {
      throw new Error(day.log.join('\n'), { cause: error });
    } finally {
      day.end();
    }
  });
  await fc.assert(days, { seed: Number(SEED ?? model.seed), numRuns: Number(DAYS ?? model.days), endOnFailure: true });
  if (SEED === undefined && DAYS === undefined) expect([...reached].sort()).toEqual(model.events.toSorted());
}
