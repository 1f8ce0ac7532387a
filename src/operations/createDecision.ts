import type { CreateResult } from '../core/api';
import { mintId, requirePacketId } from '../core/ids';
import { LIMITS } from '../core/limits';
import { KEY_INPUT, OPTION_INPUTS } from '../core/option';
import { needsHuman } from '../core/packet';
import { QUESTION_INPUTS, type NewQuestion } from '../core/question';
import { opened } from '../core/transitions';
import { requirePacket } from '../store/packets';
import type { Transaction } from '../store/write/transaction';
import { invalid } from '../util/errors';
import { textOf } from '../util/lenient';
import { flag, list, record, text } from '../util/schema';
import { humanOnly, requireReplaceable } from './closing';
import { repairDecision } from './dialogShape';
import { checkedQuestion, refuseRepeats } from './inputs';
import { adviceToWait, ASK_IN_CHAT } from './lists/advice';
import { defineOperation, isUnseen } from './operation';

/** What a packet takes over from the one that it replaces. Unless told otherwise, a rule stays one, for the same files. */
function inherited(transaction: Transaction, question: NewQuestion, supersedes?: string): Partial<NewQuestion> {
  if (supersedes === undefined) return {};
  const old = requirePacket(transaction, requirePacketId(supersedes, 'supersedes'));
  if (needsHuman(old)) throw humanOnly('change a permission or a sign-off');
  requireReplaceable(transaction, old);
  return {
    supersedes: old.id,
    standing: question.standing ?? old.standing,
    files: question.files?.length ? question.files : old.files,
    ...(old.task !== undefined && { task: old.task, blocking: false }),
  };
}

export const createDecision = defineOperation({
  name: 'create_decision',
  title: 'Create Decision',
  description:
    'Open one consequential choice, such as architecture, a dependency or a public interface. It returns at once. ' +
    'For several, use collect_decisions.',
  tool: true,
  schema: record(
    {
      category: QUESTION_INPUTS.category,
      title: text('The question, in one sentence.'),
      context: text('Why it needs deciding, in Markdown.'),
      options: list(record({ option_key: KEY_INPUT, ...OPTION_INPUTS }, ['option_key', 'label']), undefined, {
        minItems: 2,
        maxItems: LIMITS.options,
      }),
      recommendation: text('The option_key that you recommend.'),
      recommendationReason: QUESTION_INPUTS.recommendationReason,
      multiSelect: flag(),
      standing: QUESTION_INPUTS.standing,
      files: QUESTION_INPUTS.files,
      supersedes: text('The id of a decision that it replaces.'),
    },
    ['title', 'options'],
  ),
  repair: repairDecision,
  screen(sent) {
    if (textOf(sent.id ?? sent.decision_id) !== undefined)
      throw invalid('id is always minted, never supplied. Leave it out, and use the id that comes back.');
  },
  async run({ options: sent, supersedes, ...fields }, caller): Promise<CreateResult> {
    const { store, askedBy } = caller;
    const options = sent.map(({ option_key: key, ...details }) => ({ key, ...details }));
    refuseRepeats(
      options.map(({ key }) => key),
      'options',
      'option_key',
    );
    const question = checkedQuestion(store.root, { ...fields, options, askedBy });
    if (supersedes !== undefined) await store.index.catchUp();
    const { id, file } = await store.write((transaction) =>
      transaction.putPacket(
        opened(mintId('D'), { ...question, ...inherited(transaction, question, supersedes) }, store.now()),
        'pending',
      ),
    );
    const advice = (await isUnseen(caller))
      ? ASK_IN_CHAT
      : `${adviceToWait(id)}, or ask the user in chat and pass their answer to resolve_decision.`;
    return { id, path: store.path(file), next: `${advice} Do not choose for them.` };
  },
});
