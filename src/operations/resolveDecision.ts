import type { ResolveResult } from '../core/api';
import { requirePacketId } from '../core/ids';
import { LIMITS } from '../core/limits';
import { findOption } from '../core/option';
import { awaitsEarlierCheck, type Packet } from '../core/packet';
import { APPENDED_KEY } from '../core/readAnswer';
import type { Choice } from '../core/transitions';
import { isLinked } from '../store/closed/queries';
import { requirePacket } from '../store/packets';
import { invalid } from '../util/errors';
import { compact } from '../util/json';
import { list, record, text, type Accepted } from '../util/schema';
import { askerOfCall } from './asker';
import { answerOpen, requireOpen } from './closing';
import { settleFollowUps } from './followUps';
import { adviceToFetch, noteRelay, requireKnownWording } from './lists/relay';
import { endThreadPauses } from './lists/threads';
import { defineOperation, isPerson, signatureOf } from './operation';

const INPUT = record(
  {
    id: text('D-…'),
    chosen: text('The option_key that the user chose.'),
    selected: list(text(), 'The option_keys, for multiSelect or rank.', { maxItems: LIMITS.options }),
    other: text("The user's words, if they chose no option."),
    rationale: text("The user's reason, if any."),
  },
  ['id'],
);

function choiceIn(packet: Packet, { chosen, selected = [], other }: Accepted<typeof INPUT>): Choice {
  // "chosen: other" beside the typed text only says that the answer is typed.
  const named =
    chosen === undefined || (other !== undefined && APPENDED_KEY.test(chosen)) ? selected : [chosen, ...selected];
  if (named.length > 0 && other !== undefined && !packet.multiSelect && !packet.rank && packet.state === 'open')
    throw invalid('chosen and other were both sent. Send chosen for an option, or other for a typed answer.');
  return { picks: named.map((name) => findOption(packet.options, name)?.key ?? name), text: other };
}

export const resolveDecision = defineOperation({
  name: 'resolve_decision',
  title: 'Resolve Decision',
  description:
    'Record the answer that the user gave you in chat to an open decision. Never call it with a choice of your own.',
  tool: true,
  schema: INPUT,
  subject: ({ id }) => id,
  async run(input, caller): Promise<ResolveResult> {
    const id = requirePacketId(input.id, 'id');
    if (input.chosen === undefined && input.other === undefined && !input.selected?.length)
      throw invalid('chosen is missing. Send the option_key that the user chose, or their own words as other.');
    const by = await signatureOf(caller);
    const relayer = isPerson(by.via) ? undefined : askerOfCall(caller);
    await caller.store.index.catchUp((files) => relayer !== undefined || isLinked(id)(files));
    const { packet, warning, first } = await caller.store.write((transaction) => {
      const open = requirePacket(transaction, id);
      if (relayer && open.state === 'open' && awaitsEarlierCheck(open))
        throw invalid(
          `${id} is paqad-ai's, and its earlier_check is still "required". Finish that check with paqad-ai first, or let the user answer in the Decision Panel.`,
        );
      if (relayer) requireKnownWording(transaction, open, relayer);
      if (caller.hasNoTools) requireOpen(transaction, open);
      const answered = answerOpen(transaction, open, choiceIn(open, input), input.rationale ?? '', by);
      endThreadPauses(transaction);
      settleFollowUps(transaction, by);
      if (relayer) noteRelay(transaction, answered.packet, relayer);
      return { ...answered, first: relayer ? adviceToFetch(transaction, id) : '' };
    });
    return compact({
      path: caller.store.path(packet.file),
      chosen: packet.answer?.key ?? '',
      warning,
      next: `${first}Act on the answer${packet.record ? ', and stage this file with the change that it justifies' : '. It is off the record, so there is nothing to stage'}.`,
    });
  },
});
