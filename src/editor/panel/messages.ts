import { violationOf } from '../../core/validate';
import { MESSAGE_SCHEMAS, type PageMessage } from '../../protocol/panelMessages';
import { invalid } from '../../util/errors';
import { fieldsOf } from '../../util/lenient';

export function checkedMessage(message: unknown): PageMessage {
  const { type } = fieldsOf(message);
  if (typeof type !== 'string' || !Object.hasOwn(MESSAGE_SCHEMAS, type))
    throw invalid('The message has no known type.');
  const violation = violationOf(`message_${type}`, message);
  if (violation) throw violation;
  return message as PageMessage;
}
