// What the tree, the page and the exports say about a decision.
import type { Via } from '../core/api';
import { SKIPPED, type Option, type Packet } from '../core/packet';
import type { History } from './history';

const WAYS: Record<Exclude<Via, 'agent'>, string> = {
  panel: 'in the editor',
  cli: 'at a terminal',
  host: "in the agent's own dialog",
};

export function isChosen({ answer }: Packet, { key }: Option): boolean {
  return answer?.picks.includes(key) ?? false;
}

export function recommendedOption({ options, recommendation }: Packet): Option | undefined {
  return options.find(({ key }: Option): boolean => key === recommendation);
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

export interface Lineage {
  /** `packet` is absent where the link leads nowhere. */
  replaces?: { id: string; packet?: Packet };
  replacedBy: readonly Packet[];
  /** The end of the chain of changes, where that is further off than `replacedBy`. */
  current?: Packet;
  /** Whether following what it replaces comes back to it. */
  inCycle: boolean;
}

export const CYCLE_WARNING =
  'This decision is in a cycle of decisions that replace each other, so it is unclear which one stands.';

function walk(from: Packet, step: (packet: Packet) => Packet | undefined): { last: Packet; repeated?: Packet } {
  const visited = new Set([from]);
  for (let last = from; ;) {
    const next = step(last);
    if (!next || visited.has(next)) return { last, repeated: next };
    visited.add((last = next));
  }
}

export function lineageOf(history: History, packet: Packet): Lineage {
  const { id, supersedes } = packet;
  const replacedBy = history.replacementsOf(id);
  const back = walk(packet, (newer: Packet): Packet | undefined => history.get(newer.supersedes ?? ''));
  const forth = walk(packet, (older: Packet): Packet | undefined => history.replacementsOf(older.id)[0]);
  const further = !forth.repeated && forth.last !== packet && !replacedBy.includes(forth.last);
  return {
    replaces: supersedes === undefined ? undefined : { id: supersedes, packet: history.get(supersedes) },
    replacedBy,
    current: further ? forth.last : undefined,
    inCycle: back.repeated?.id === id,
  };
}
