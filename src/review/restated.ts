// Keeping a committed answer as a rule, or retiring one, writes a packet that repeats the answer. To a reader the two are one.
import type { Packet } from '../core/packet';
import type { Decisions } from '../store/closed/decisionSet';

/** The packet that replaces this one only to make it a rule, or to retire it. */
export function restatementOf(decided: Decisions, packet: Packet): Packet | undefined {
  const [next] = decided.isReplaced(packet) ? decided.replacementsOf(packet.id) : [];
  const repeats = next?.answer && next.title === packet.title && next.answer.label === packet.answer?.label;
  return repeats && next.standing !== packet.standing ? next : undefined;
}

/** Leaves out each packet whose restatement is shown: among these, or among `alsoShown`. */
export function withoutRestated(decided: Decisions, packets: Packet[], alsoShown: readonly Packet[]): Packet[] {
  let shown: Set<string> | undefined;
  return packets.filter((packet) => {
    const next = restatementOf(decided, packet);
    return !next || !(shown ??= new Set([...packets, ...alsoShown].map(({ id }) => id))).has(next.id);
  });
}
