import { expect, test, vi } from 'vitest';
import { toFailure } from '../../src/core/errors';
import { Overtaken } from '../../src/store/write/commit';
import { CodedError, invalid } from '../../src/util/errors';

test("an error from another bundle's copy of the class keeps its code", async () => {
  vi.resetModules();
  const other = await import('../../src/util/errors');
  expect(other.CodedError).not.toBe(CodedError);
  expect(toFailure(other.invalid('Send less.')).error).toEqual({ code: 'invalid_input', message: 'Send less.' });
  expect([new Overtaken([]), invalid('')].map((error) => error instanceof Overtaken)).toEqual([true, false]);
});
