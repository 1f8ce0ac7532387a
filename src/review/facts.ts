// What the tree, the page and the exports say about a decision.
import type { Via } from '../core/api';
import { labelsOf, type Option } from '../core/option';
import { NOT_APPLICABLE, SKIPPED, type Packet, type Remark } from '../core/packet';

export const WAYS: Record<Via, string> = {
  agent: 'through an agent',
  panel: 'in the editor',
  cli: 'at a terminal',
  host: "in the agent's own dialog",
};

const ADVICE = / ?[([]recommended[)\]]| [-–—] recommended\s*$|^recommended: /i;

export function isChosen({ answer }: Packet, { key }: Option): boolean {
  return answer?.picks.includes(key) ?? false;
}

/** The one that it names, or else those that say so in their labels, as an agent's own dialog has them do. */
function recommendedOptions({ options, recommendation }: Packet): Option[] {
  return options.filter(({ key, label }) =>
    recommendation === undefined ? ADVICE.test(label) : key === recommendation,
  );
}

export function recommendedOption(packet: Packet): Option | undefined {
  const options = recommendedOptions(packet);
  return options.find((option) => isChosen(packet, option)) ?? options[0];
}

/** For where it is already said that the option was recommended. */
export function labelWithoutAdvice({ label }: Option): string {
  return label.replace(ADVICE, '').trim() || label;
}

export function wentAgainstRecommendation(packet: Packet): boolean {
  const picks = packet.rank ? packet.answer?.picks.slice(0, 1) : packet.answer?.picks;
  const advised = recommendedOptions(packet);
  return picks !== undefined && advised.length > 0 && !advised.some(({ key }) => picks.includes(key));
}

/** The answer, or why there is none. */
export function outcomeText({ answer, withdrawnReason }: Packet): string {
  if (answer) return answer.label;
  if (withdrawnReason === SKIPPED) return 'Set aside';
  if (withdrawnReason === NOT_APPLICABLE) return 'Does not apply';
  return withdrawnReason ? `Withdrawn: ${withdrawnReason}` : 'Withdrawn';
}

/** Such as "Answered by Ada in the editor". A relayed answer never reads as the user's own. */
export function attribution({ answer }: Packet): string {
  if (!answer) return 'Closed without an answer';
  const { name, via } = answer;
  if (via === 'agent') return `Relayed by an agent${name ? ` working for ${name}` : ''}`;
  return ['Answered', name && `by ${name}`, via && WAYS[via]].filter(Boolean).join(' ');
}

/** What a reply did to the options, one phrase each. */
export function changesIn({ options }: Packet, { added = [], replaced = [], recommended }: Remark): string[] {
  const phrases = (verb: string, keys: string[]): string[] =>
    labelsOf(options, keys).map((label) => `${verb}: ${label}`);
  return [
    ...phrases('Added', added),
    ...phrases('Changed', replaced),
    ...phrases('Now recommends', recommended ? [recommended] : []),
  ];
}

export function closedOn({ closedAt, createdAt }: Packet): string | undefined {
  return closedAt ?? createdAt;
}

/** As 2026-01-31, in UTC. */
export function closedDay(packet: Packet): string | undefined {
  return closedOn(packet)?.slice(0, 10);
}
