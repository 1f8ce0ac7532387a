import { LIMITS } from '../core/limits';
import { CodedError, invalid, tooLarge } from '../util/errors';

function serialised(input: unknown): string {
  try {
    return JSON.stringify(input ?? {}) ?? '';
  } catch (error) {
    if (error instanceof RangeError)
      throw tooLarge(`is past the limits of 4 MiB and ${LIMITS.nesting} levels of nesting`);
    throw invalid('cannot be written as JSON');
  }
}

/** Runs a step of reading the input, and completes its errors into sentences. */
export function readingInput<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (error instanceof CodedError)
      throw new CodedError(error.code, `The input ${error.message}. Send one JSON object.`);
    throw error;
  }
}

/** Input as JSON text, which a string is taken to be already. */
export function inputText(input: unknown): string {
  return typeof input === 'string' ? input : readingInput(() => serialised(input));
}
