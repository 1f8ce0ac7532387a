import type { ListResult } from '../core/api';
import { requireListOrPacketId } from '../core/ids';
import { record, text } from '../util/schema';
import { waitForList } from './lists/wait';
import { defineOperation } from './operation';

export const waitForDecisions = defineOperation({
  name: 'wait_for_decisions',
  title: 'Wait for Decisions',
  description:
    'Wait for the user to answer a list or a decision that is already open. Call it after a "waiting" result or after create_decision, ' +
    'and again for as long as it returns "waiting": a person may take an hour. It changes nothing, and no answer is lost between calls.',
  tool: true,
  waits: true,
  schema: record({ id: text('A list\'s "L-…" id or a decision\'s "D-…" id.') }, ['id']),
  subject: ({ id }) => id,
  run: ({ id }, caller): Promise<ListResult> => waitForList(requireListOrPacketId(id, 'id'), caller),
});
