// Questions about closed packets that the index answers. Each hit is checked against its packet.
import { mintedAt, sameTask, taskKey } from '../../core/ids';
import { lastClosedFirst, type Packet, type Problem } from '../../core/packet';
import { idOfFileName } from '../../core/readPacket';
import { replacementsOf, standingVersion, type Links } from '../../core/supersession';
import type { Files } from '../files';
import { isUniqueId } from '../kept/copies';
import { findClosedElsewhere, findPacket, listFolder, type Scan } from '../packets';
import { idsNamedIn } from '../unreadable';
import type { IndexData } from './closedIndex';
import { indexOf } from './indexKeeper';
import { CHANGES, closedElsewhere, grouped, type IdsByKey } from './linksElsewhere';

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
  const links = indexesOf(files).flatMap(({ tasks }) => tasks);
  for (const id of unreadable) {
    // It may have been mended since it was indexed.
    const { value, problems: [problem] = [] } = findPacket(files, id) ?? {};
    if (value?.task) links.push([taskKey(value.task), id]);
    else if (!value && problem) for (const key of idsNamedIn(files, problem.file, 'task')) links.push([key, id]);
  }
  const ids = grouped(links);
  return (task) => {
    const { packets, problems } = scanClosed(files, [
      ...(ids.get(taskKey(task)) ?? []),
      ...closedElsewhere(files, taskKey(task)),
    ]);
    return { packets: packets.filter((packet) => sameTask(packet.task, task)), problems };
  };
}

const changesByIndex = new WeakMap<IndexData, IdsByKey>();

function idsOfChanges(files: Files, id: string): string[] {
  const indexed = indexesOf(files).flatMap((index) => {
    const changes = changesByIndex.get(index) ?? grouped(index.successors);
    changesByIndex.set(index, changes);
    return changes.get(id) ?? [];
  });
  return [...indexed, ...closedElsewhere(files, CHANGES + id)];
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

export interface LatestAnswers extends Scan {
  /** When the last of the changes that were left unread was made. */
  passedOverAt?: number;
}

/**
 * The latest answers and the changed ones, newest first, and the files that may hold such an answer but cannot be read.
 * Of the changes that are not among the latest answers, it reads the last `mostChanges` that were made.
 */
export function latestAnswers(files: Files, mostChanges: number = Infinity): LatestAnswers {
  const indexes = indexesOf(files);
  const latest = new Set(indexes.flatMap(({ recent }) => recent.map(([id]) => id)));
  const unreadable = indexes.flatMap((index) => index.unreadable ?? []);
  // A teammate's answer or change may have been pulled into another checkout only.
  const parked = listFolder(files, 'parked', []).flatMap((name) => idOfFileName(name) ?? []);
  const pulled = parked.filter((id) => findClosedElsewhere(files, id));
  const changed = indexes.flatMap(({ successors }) => successors.map(([, id]) => id));
  const changes = [...new Set([...changed, ...closedElsewhere(files, CHANGES)])].filter((id) => !latest.has(id));
  // Minted ids sort by their time.
  const passed = changes.filter(isUniqueId).sort().slice(0, -mostChanges);
  const unread = new Set(passed);
  const ids = [...latest, ...changes.filter((id) => !unread.has(id)), ...unreadable, ...pulled];
  const { packets, problems } = scanClosed(files, ids);
  const answered = packets.filter(({ answer }) => answer !== undefined);
  return { packets: answered.sort(lastClosedFirst), problems, passedOverAt: mintedAt(passed.at(-1) ?? '') };
}
