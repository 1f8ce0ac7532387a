import { invalid } from '../../core/errors';
import { isObject } from '../../core/json';
import { violationOf } from '../../core/validate';
import type { PageMessage } from '../../protocol';
import { MESSAGE_SCHEMAS } from './messageSchemas';

export function checkedMessage(message: unknown): PageMessage {
  const type = isObject(message) ? message.type : undefined;
  if (typeof type !== 'string' || !Object.hasOwn(MESSAGE_SCHEMAS, type))
    throw invalid('The message has no known type.');
  const violation = violationOf(`message_${type}`, message);
  if (violation) throw violation;
  return message as PageMessage;
}
