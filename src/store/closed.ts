// Questions about closed packets that the index answers. Each hit is checked against its packet.
import { taskKey } from '../core/ids';
import { lastClosedFirst, type Packet } from '../core/packet';
import { currentIndex, withPackets, type IndexData } from './closedIndex';
import { Files } from './files';
import { findPacket } from './packets';
import type { Transaction } from './transaction';

/** Told by its fields, because a transaction can come from another bundle. */
function isTransaction(files: Files): files is Transaction {
  return 'closed' in files;
}

export function indexOf(files: Files): IndexData {
  // The stored index describes the disk, so it is built without a transaction's staged files.
  files.indexUpdate ??= currentIndex(isTransaction(files) ? new Files(files.layout, files.cache, files.briefs) : files);
  const { index } = files.indexUpdate;
  return isTransaction(files) && files.closed.length > 0 ? withPackets(index, files.closed) : index;
}

function closedPackets(files: Files, ids: Iterable<string>): Packet[] {
  return [...new Set(ids)].flatMap((id: string): Packet | [] => {
    const packet = findPacket(files, id)?.value;
    return packet && packet.state !== 'open' ? packet : [];
  });
}

/** A function that gives each task's closed packets. */
export function closedByTask(files: Files): (task: string) => Packet[] {
  const ids = new Map<string, string[]>();
  for (const [key, id] of indexOf(files).tasks) ids.set(key, [...(ids.get(key) ?? []), id]);
  return (task: string): Packet[] =>
    closedPackets(files, ids.get(taskKey(task)) ?? []).filter(
      (packet: Packet): boolean => taskKey(packet.task ?? '') === taskKey(task),
    );
}

/** The latest answer that replaces a packet directly. */
export function successorOf(files: Files, id: string): Packet | undefined {
  const ids = indexOf(files).successors.flatMap(([old, next]: [string, string]): string | [] =>
    old === id && next !== id ? next : [],
  );
  return closedPackets(files, ids)
    .filter(({ supersedes, answer }: Packet): boolean => supersedes === id && answer !== undefined)
    .sort(lastClosedFirst)[0];
}

/** The end of a packet's chain of changes. A chain that runs in a circle has none, and changes nothing. */
export function latestVersion(files: Files, packet: Packet): Packet {
  const visited = new Set<string>();
  let latest = packet;
  for (let next: Packet | undefined = packet; next; next = successorOf(files, next.id)) {
    if (visited.has(next.id)) return packet;
    visited.add(next.id);
    latest = next;
  }
  return latest;
}

/** The latest answers and every changed one, newest first. */
export function latestAnswers(files: Files): Packet[] {
  const { recent, successors } = indexOf(files);
  const ids = [
    ...recent.map(([id]: [string, string]): string => id),
    ...successors.map(([, id]: [string, string]): string => id),
  ];
  return closedPackets(files, ids)
    .filter(({ answer }: Packet): boolean => answer !== undefined)
    .sort(lastClosedFirst);
}
