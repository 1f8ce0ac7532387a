// What a decision replaces, and what has replaced it.
import type { Packet } from '../core/packet';
import type { History } from '../store/closed/history';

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
  const back = walk(packet, (newer) => history.get(newer.supersedes ?? ''));
  const forth = walk(packet, (older) => history.replacementsOf(older.id)[0]);
  const further = !forth.repeated && forth.last !== packet && !replacedBy.includes(forth.last);
  return {
    replaces: supersedes === undefined ? undefined : { id: supersedes, packet: history.get(supersedes) },
    replacedBy,
    current: further ? forth.last : undefined,
    inCycle: back.repeated?.id === id,
  };
}
