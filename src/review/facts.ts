// What the tree, the page and the exports say about a decision.
import type { Via } from '../core/api';
import type { Option } from '../core/option';
import { SKIPPED, type Packet } from '../core/packet';

export const WAYS: Record<Via, string> = {
  agent: 'through an agent',
  panel: 'in the editor',
  cli: 'at a terminal',
  host: "in the agent's own dialog",
};

export function isChosen({ answer }: Packet, { key }: Option): boolean {
  return answer?.picks.includes(key) ?? false;
}

export function recommendedOption({ options, recommendation }: Packet): Option | undefined {
  return options.find(({ key }) => key === recommendation);
}

export function wentAgainstRecommendation({ answer, recommendation }: Packet): boolean {
  return answer !== undefined && recommendation !== undefined && !answer.picks.includes(recommendation);
}

/** The answer, or why there is none. */
export function outcomeText({ answer, withdrawnReason }: Packet): string {
  if (answer) return answer.label;
  if (withdrawnReason === SKIPPED) return 'Set aside';
  return withdrawnReason ? `Withdrawn: ${withdrawnReason}` : 'Withdrawn';
}

/** Such as "Answered by Ada in the editor". A relayed answer never reads as the user's own. */
export function attribution({ answer }: Packet): string {
  if (!answer) return 'Closed without an answer';
  const { name, via } = answer;
  if (via === 'agent') return `Relayed by an agent${name ? ` working for ${name}` : ''}`;
  return ['Answered', name && `by ${name}`, via && WAYS[via]].filter(Boolean).join(' ');
}

export function closedOn({ closedAt, createdAt }: Packet): string | undefined {
  return closedAt ?? createdAt;
}

/** As 2026-01-31, in UTC. */
export function closedDay(packet: Packet): string | undefined {
  return closedOn(packet)?.slice(0, 10);
}
