// What a topic offers before the user has touched it, and what Accept the Remaining would record.
import { labelsOf } from '../core/option';
import type { Packet } from '../core/packet';
import { wordingOf } from '../core/question';
import { PICK_SEPARATOR } from '../core/readAnswer';
import { SEND_BACK } from '../core/task';
import { mayAcceptInBulk } from '../operations/actions/answers';
import type { Offering, Remaining } from '../protocol/panel';
import { digestOfJson } from '../util/digest';
import { oneLine, stripControls } from '../util/text';
import { answerOf, formOf, isForOtherWording } from './draft';
import type { InboxList } from './list';
import { draftOf, type InboxState } from './state';

export function offeringOf(packet: Packet): Offering {
  const { answer, options, recommendation, kind, allowCustom, multiSelect } = packet;
  // An agent that asks for a value does not have it, whatever it recommends.
  const startsEmpty = options.length === 0 || kind === 'input';
  return {
    options: options.map(({ key, label }) => ({ key, label: stripControls(label) })),
    allowCustom,
    multiSelect,
    preset: {
      picks: answer?.picks ?? (recommendation === undefined || startsEmpty ? [] : [recommendation]),
      typing: answer ? answer.typed !== undefined : startsEmpty,
      text: answer?.typed ?? '',
      rationale: answer?.rationale ?? '',
    },
    noteOption: kind === 'approval' ? options.find(({ key }) => key === SEND_BACK)?.key : undefined,
    closed: packet.state !== 'open',
    answered: answer !== undefined,
  };
}

/** Each open topic as its form stands: the user's own choice where they made one, else the recommendation. */
export function remainingOf(state: InboxState, list: InboxList): Remaining {
  const answers = list.topics.flatMap((topic): Remaining['answers'] => {
    const { packet } = topic;
    if (!packet || !mayAcceptInBulk(packet)) return [];
    const offering = offeringOf(packet);
    const [draft, wording] = [draftOf({ ...state, inHand: list }, topic), wordingOf(packet)];
    // The preview shows neither what was reworded nor a note that has yet to be sent.
    if (isForOtherWording(draft, wording) || draft?.note?.trim()) return [];
    const reply = answerOf(formOf(offering, draft), offering);
    if (typeof reply === 'string') return [];
    const parts = [...labelsOf(packet.options, reply.picks), ...(reply.text === undefined ? [] : [reply.text])];
    const recommended = parts.length === 1 && reply.picks.length === 1 && reply.picks[0] === packet.recommendation;
    const [question, answer] = [oneLine(packet.title, 300), oneLine(parts.join(PICK_SEPARATOR), 600)];
    return [{ id: packet.id, wording, question, answer, recommended, reply }];
  });
  return { answers, digest: digestOfJson(answers) };
}
