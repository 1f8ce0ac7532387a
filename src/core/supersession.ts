// Which answer stands, among packets that `supersedes` links together.
import { lastClosedFirst, type Packet } from './packet';

export interface Links {
  find: (id: string) => Packet | undefined;
  /** The closed packets that name this id in `supersedes`. */
  changesOf: (id: string) => readonly Packet[];
}

/** The answers that come next after a decision, newest first. A change that was set aside is passed through. */
export function successorsOf(links: Links, id: string): Packet[] {
  const found: Packet[] = [];
  // A set visits what is added while it is walked, and each id once, so a cycle ends the walk.
  const passed = new Set([id]);
  for (const older of passed) {
    for (const next of links.changesOf(older)) {
      if (!next.answer) passed.add(next.id);
      else if (next.id !== id) found.push(next);
    }
  }
  return found.sort(lastClosedFirst);
}

/** The ids that a packet replaces, nearest first. The last may be missing. */
export function olderIds(find: Links['find'], { id, supersedes }: Packet): string[] {
  const ids = new Set([id]);
  for (let older = supersedes; older && !ids.has(older); older = find(older)?.supersedes) ids.add(older);
  return [...ids].slice(1);
}

/**
 * The answer that counts for a packet's question. Two branches can each change one decision, and the latest change then
 * wins. It is the packet itself if nothing replaces it, or if the changes only run in a circle.
 */
export function standingVersion(links: Links, packet: Packet): Packet {
  if (!packet.answer && successorsOf(links, packet.id).length === 0) return packet;
  const family = new Set([packet.id, ...olderIds(links.find, packet)]);
  const ends: Packet[] = [];
  const members = new Map([[packet.id, packet]]);
  for (const id of family) {
    const successors = successorsOf(links, id);
    const member = members.get(id);
    if (member && successors.length === 0) ends.push(member);
    for (const next of successors) {
      members.set(next.id, next);
      family.add(next.id);
    }
  }
  return ends.sort(lastClosedFirst)[0] ?? packet;
}

/** A packet's successors, or else the later change that it lost to. Empty if it stands. */
export function replacementsOf(links: Links, packet: Packet): Packet[] {
  const successors = successorsOf(links, packet.id);
  if (successors.length > 0 || !packet.supersedes) return successors;
  const standing = standingVersion(links, packet);
  return standing.id === packet.id ? [] : [standing];
}
