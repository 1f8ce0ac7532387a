// What a decision replaces, and what has replaced it.
import type { Packet } from '../core/packet';
import { isInCycle, lastReplacement } from '../core/supersession';
import type { Decisions } from '../store/closed/decisionSet';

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

export function lineageOf(history: Decisions, packet: Packet): Lineage {
  const { id, supersedes } = packet;
  const replacedBy = history.replacementsOf(id);
  const last = replacedBy.length > 0 ? lastReplacement(history.links, packet) : undefined;
  return {
    replaces: supersedes === undefined ? undefined : { id: supersedes, packet: history.get(supersedes) },
    replacedBy,
    current: last && !replacedBy.includes(last) ? last : undefined,
    inCycle: isInCycle(history.links, packet),
  };
}
