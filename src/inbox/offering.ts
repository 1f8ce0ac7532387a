// What a topic offers before the user has touched it, on its own form and in its list's overview.
import { isHeldBack, leaderOf, withKeys } from '../core/followUp';
import type { Packet } from '../core/packet';
import { hasLongContext, wordingOf } from '../core/question';
import { reachOf, whyNoRule } from '../core/rule';
import { SEND_BACK } from '../core/task';
import { mayAcceptInBulk } from '../operations/actions/answers';
import type { Offering, OverviewRow } from '../protocol/panel';
import { abridged, stripControls } from '../util/text';
import type { InboxList } from './list';
import { draftOf, type InboxState } from './state';
import { isInTalk } from './thread';

export function offeringOf(packet: Packet): Offering {
  const { answer, options, recommendation, kind, allowCustom, multiSelect, rank } = packet;
  // An agent that asks for a value does not have it, whatever it recommends.
  const startsEmpty = options.length === 0 || kind === 'input';
  const picks = answer?.picks ?? (recommendation === undefined || startsEmpty ? [] : [recommendation]);
  return {
    options: options.map(({ key, label }) => ({ key, label: stripControls(label) })),
    allowCustom,
    multiSelect,
    rank,
    preset: {
      picks: rank ? [...new Set([...picks, ...options.map(({ key }) => key)])] : picks,
      typing: answer ? answer.typed !== undefined : startsEmpty,
      text: answer?.typed ?? '',
      rationale: answer?.rationale ?? '',
      standing: packet.standing,
    },
    ruleFor: whyNoRule(packet) ? undefined : reachOf(packet),
    noteOption: kind === 'approval' ? options.find(({ key }) => key === SEND_BACK)?.key : undefined,
    closed: packet.state !== 'open',
    answered: answer !== undefined,
  };
}

const LONG_PREVIEW = { characters: 1200, lines: 20 };

function hasLongPreview({ options }: Packet): boolean {
  return options.some(
    ({ preview = '' }) => preview.length > LONG_PREVIEW.characters || preview.split('\n').length > LONG_PREVIEW.lines,
  );
}

function whyBarred(list: InboxList, packet: Packet): string | undefined {
  const { topics } = list;
  if (!mayAcceptInBulk(packet)) return 'Needs an answer of its own';
  if (isInTalk(list, packet)) return 'Is being discussed';
  // A dialog's questions all have what the agent wrote before them, and once is enough to read that.
  const wasRead = topics.some((other) => other.packet?.answer && other.packet.context === packet.context);
  return (hasLongContext(packet) && !wasRead) || hasLongPreview(packet) ? 'Has more to read first' : undefined;
}

export function overviewRows(state: InboxState, list: InboxList): OverviewRow[] {
  const { topics } = list;
  return topics.flatMap((topic) => {
    const { packet } = topic;
    if (packet?.state !== 'open') return [];
    const leader = isHeldBack(topics, topic) ? leaderOf(topics, topic)?.packet : undefined;
    return {
      ...offeringOf(packet),
      id: packet.id,
      topic: topic.id,
      wording: wordingOf(packet),
      question: abridged(packet.title, 300),
      recommendation: packet.recommendation,
      when: leader && packet.when && withKeys(packet.when, leader),
      draft: draftOf({ ...state, inHand: list }, topic) ?? {},
      barred: whyBarred(list, packet),
    };
  });
}
