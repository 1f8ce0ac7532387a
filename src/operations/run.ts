import { DecisionError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { repair } from '../core/repair';
import { violationOf } from '../core/validate';
import { findHome } from '../store/homes';
import { invalid, tooLarge, type CodedError } from '../util/errors';
import { isObject, parseJson } from '../util/json';
import { MIB } from '../util/sizes';
import { quote } from '../util/text';
import { CATALOGUE } from './catalogue';
import { inputText, readingInput } from './inputText';
import type { Caller, Operation } from './operation';

export function requestTooLarge(): CodedError {
  return tooLarge('The input is larger than the limit of 4 MiB. Send less.');
}

export function findOperation(name: string): Operation {
  const operation = CATALOGUE.find((candidate) => candidate.name === name);
  if (operation) return operation;
  throw new DecisionError(
    'not_found',
    `There is no operation ${quote(name)}. Use one of: ${CATALOGUE.map((known) => known.name).join(', ')}.`,
  );
}

/** Input as any door received it, within the limits, repaired and valid. A string is read as JSON text. */
export function checkedInput(operation: Operation, input: unknown): unknown {
  const text = inputText(input);
  if (Buffer.byteLength(text) > LIMITS.requestBytes) throw requestTooLarge();
  const sent = readingInput(() => {
    const parsed = text.trim() === '' ? {} : parseJson(text);
    return typeof parsed === 'string' ? parseJson(parsed) : parsed;
  });
  if (isObject(sent)) operation.screen?.(sent);
  const repaired = readingInput(() => (operation.repair ?? repair)(operation.schema, sent));
  const violation = violationOf(operation.name, repaired);
  if (violation) throw violation;
  return repaired;
}

function textBytesIn(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(JSON.stringify(value));
  const parts: unknown[] = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return parts.reduce((total: number, part) => total + textBytesIn(part), 0);
}

/** The way in for a call from outside. Hooks and chat, which build their own lists, use `checkedInput` alone. */
export async function runOperation<Result extends object>(
  operation: Operation<never, Result>,
  input: unknown,
  caller: Caller,
): Promise<Result> {
  const { waitSeconds } = caller;
  if (waitSeconds !== undefined && !(typeof waitSeconds === 'number' && waitSeconds >= 0))
    throw invalid('The wait must be a number of seconds, 0 or more.');
  const checked = checkedInput(operation, input) as never;
  const store = findHome(caller.store, operation.subject?.(checked) ?? '') ?? caller.store;
  const result = await operation.run(checked, { ...caller, store });
  if (textBytesIn(result) > LIMITS.resultBytes)
    throw tooLarge(
      `The result is larger than the limit of ${LIMITS.resultBytes / MIB} MiB. The call took effect: read the files in .paqad/decisions instead.`,
    );
  return result;
}
