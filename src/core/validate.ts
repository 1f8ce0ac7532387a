import { CodedError, invalid, tooLarge } from '../util/errors';
import type { SchemaViolation } from '../util/schema';
import validators from './validators.generated';

const KINDS: Record<string, string> = {
  object: 'a JSON object',
  array: 'a JSON array',
  string: 'a string',
  'string,object': 'a string or a JSON object',
  boolean: 'true or false',
  number: 'a number',
  integer: 'a whole number',
};

/** The first way in which a value breaks the named schema, as an error that says what to send instead. */
export function violationOf(schemaName: string, value: unknown): CodedError | undefined {
  const validator = validators[schemaName];
  if (!validator) throw new Error(`No validator was generated for ${schemaName}. Run "npm run build".`);
  const violation = validator(value) ? undefined : validator.errors?.[0];
  return violation && violationError(violation);
}

function violationError({ keyword, instancePath, params }: SchemaViolation): CodedError {
  const path = instancePath
    .replace(/\/(\d+)/g, '[$1]')
    .replaceAll('/', '.')
    .slice(1);
  const field = path || 'The input';
  const limit = String(params.limit);
  switch (keyword) {
    case 'required':
      return invalid(
        `${path && `${path}.`}${String(params.missingProperty)} is missing or empty. Send it with a value.`,
      );
    case 'type':
      return invalid(`${field} has the wrong type. Send ${KINDS[String(params.type)]}.`);
    case 'enum':
      return invalid(`${field} has an unknown value. Send one of: ${(params.allowedValues as string[]).join(', ')}.`);
    case 'maxItems':
      return tooLarge(`${field} has more than the limit of ${limit} items. Send fewer.`);
    case 'minItems':
      return invalid(`${field} has too few items. Send at least ${limit}.`);
    case 'minimum':
    case 'maximum':
      return invalid(`${field} is out of range. Send a number ${String(params.comparison)} ${limit}.`);
    default:
      return invalid(`${field} is not in the expected form.`);
  }
}
