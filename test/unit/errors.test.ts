import { expect, test, vi } from 'vitest';
import { DecisionError, invalid, toFailure } from '../../src/core/errors';
import { Overtaken } from '../../src/store/commit';

test("an error from another bundle's copy of the class keeps its code", async () => {
  vi.resetModules();
  const other = await import('../../src/core/errors');
  expect(other.DecisionError).not.toBe(DecisionError);
  expect(toFailure(other.invalid('Send less.')).error).toEqual({ code: 'invalid_input', message: 'Send less.' });
  expect([new Overtaken([]), invalid('')].map((error) => error instanceof Overtaken)).toEqual([true, false]);
});
