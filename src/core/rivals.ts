import type { Packet } from './packet';

type Lookup = (id: string) => Packet | undefined;

/** Two branches can each change one decision. This is the later change, if it beat this answer or one that it builds on. */
export function winningRival(packet: Packet, find: Lookup, successorOf: Lookup): Packet | undefined {
  if (!packet.answer || !packet.supersedes) return undefined;
  const line = new Set<string>();
  for (let at: Packet | undefined = packet; at?.supersedes && !line.has(at.id); at = find(at.supersedes)) {
    line.add(at.id);
    const winner = successorOf(at.supersedes);
    if (winner && !line.has(winner.id)) return winner;
  }
  return undefined;
}
