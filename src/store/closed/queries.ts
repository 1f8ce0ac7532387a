// Questions about closed packets that the index answers. Each hit is checked against its packet.
import { sameTask, taskKey } from '../../core/ids';
import { lastClosedFirst, type Packet, type Problem } from '../../core/packet';
import { idOfFileName } from '../../core/readPacket';
import { replacementsOf, standingVersion, type Links } from '../../core/supersession';
import type { Files } from '../files';
import { findClosedElsewhere, findPacket, listFolder, type Scan } from '../packets';
import { idsNamedIn } from '../unreadable';
import type { IndexData } from './closedIndex';
import { indexOf } from './indexKeeper';
import { CHANGES, closedElsewhere } from './linksElsewhere';

/** The problems are those of the packets that cannot be read at all. */
function scanClosed(files: Files, ids: Iterable<string>): Scan {
  const scan: Scan = { packets: [], problems: [] };
  for (const id of new Set(ids)) {
    const { value, problems = [] } = findPacket(files, id) ?? {};
    if (!value) scan.problems.push(...problems);
    else if (value.state !== 'open') scan.packets.push(value);
  }
  return scan;
}

/** The checkout's index, and that of the copies which the repository keeps. */
function indexesOf(files: Files): IndexData[] {
  return [indexOf(files), ...(files.place ? [indexOf(files.place.shared)] : [])];
}

/** For `catchUp`: closing a packet uses the index only if it has a task or replaces another. */
export function isLinked(id: string): (files: Files) => boolean {
  return (files) => {
    const packet = findPacket(files, id)?.value;
    return (packet?.task ?? packet?.supersedes) !== undefined;
  };
}

/** A function that gives each task's closed packets, from all checkouts. */
export function closedByTask(files: Files): (task: string) => Scan {
  const { unreadable = [] } = indexOf(files);
  const ids = new Map<string, string[]>();
  const note = (key: string, id: string): unknown => ids.set(key, [...(ids.get(key) ?? []), id]);
  for (const [key, id] of indexesOf(files).flatMap(({ tasks }) => tasks)) note(key, id);
  for (const id of unreadable) {
    // It may have been mended since it was indexed.
    const { value, problems: [problem] = [] } = findPacket(files, id) ?? {};
    if (value?.task) note(taskKey(value.task), id);
    else if (!value && problem) for (const key of idsNamedIn(files, problem.file, 'task')) note(key, id);
  }
  return (task) => {
    const { packets, problems } = scanClosed(files, [
      ...(ids.get(taskKey(task)) ?? []),
      ...closedElsewhere(files, taskKey(task)),
    ]);
    return { packets: packets.filter((packet) => sameTask(packet.task, task)), problems };
  };
}

function idsOfChanges(files: Files, id: string): string[] {
  const pairs = indexesOf(files).flatMap(({ successors }) => successors);
  return [...pairs.flatMap(([old, next]) => (old === id ? next : [])), ...closedElsewhere(files, CHANGES + id)];
}

export function linksIn(files: Files): Links {
  return {
    find: (id) => findPacket(files, id)?.value,
    changesOf: (id) => scanClosed(files, idsOfChanges(files, id)).packets.filter(({ supersedes }) => supersedes === id),
  };
}

/** The answer that counts instead of this one, if any does. */
export function replacementOf(files: Files, packet: Packet): Packet | undefined {
  return replacementsOf(linksIn(files), packet)[0];
}

export function latestVersion(files: Files, packet: Packet): Packet {
  return standingVersion(linksIn(files), packet);
}

/** A change to a decision whose file cannot be read. */
export function unreadableChangeOf(files: Files, id: string): Problem | undefined {
  const namesIt = ({ file }: Problem): boolean => idsNamedIn(files, file, 'supersedes').includes(id.toLowerCase());
  return (
    scanClosed(files, idsOfChanges(files, id)).problems[0] ??
    scanClosed(files, indexOf(files).unreadable ?? []).problems.find(namesIt)
  );
}

/** The latest answers and every changed one, newest first, and the files that may hold such an answer but cannot be read. */
export function latestAnswers(files: Files): Scan {
  const ids = indexesOf(files).flatMap(({ recent, successors, unreadable = [] }) => [
    ...recent.map(([id]) => id),
    ...successors.map(([, id]) => id),
    ...unreadable,
  ]);
  // A teammate's answer or change may have been pulled into another checkout only.
  const parked = listFolder(files, 'parked', []).flatMap((name) => idOfFileName(name) ?? []);
  const pulled = [...closedElsewhere(files, CHANGES), ...parked.filter((id) => findClosedElsewhere(files, id))];
  const { packets, problems } = scanClosed(files, [...ids, ...pulled]);
  return { packets: packets.filter(({ answer }) => answer !== undefined).sort(lastClosedFirst), problems };
}
