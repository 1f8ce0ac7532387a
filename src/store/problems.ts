// Everything that is wrong in a project's files: for `check`, the panel and the Problems view.
import type { Packet, Problem } from '../core/packet';
import { compareText, quote } from '../util/text';
import type { Files } from './files';
import { LOCAL, LOCAL_FOLDERS } from './layout';
import { listFolder, scanAll } from './packets';
import { paqadIndexProblems } from './paqadIndex';
import { scanTaskFiles } from './tasks';

/** Two branches can each change one decision, and git merges their two new files without a word. */
function rivalChanges(packets: readonly Packet[]): Problem[] {
  const successors = new Map<string, Packet[]>();
  for (const packet of packets) {
    if (!packet.answer || !packet.supersedes) continue;
    if (!successors.has(packet.supersedes)) successors.set(packet.supersedes, []);
    successors.get(packet.supersedes)?.push(packet);
  }
  const reached = new Set<string>();
  return [...successors].flatMap(([id, rivals]) => {
    if (rivals.length < 2 || reached.has(id)) return [];
    // A set visits what is added while it is walked, and each packet once, so a cycle ends the walk.
    const descendants = new Set(rivals);
    for (const packet of descendants) {
      reached.add(packet.id);
      for (const next of successors.get(packet.id) ?? []) descendants.add(next);
    }
    const standing = [...descendants].filter((packet) => !successors.has(packet.id));
    const [first] = standing.sort((a, b) => compareText(a.id, b.id));
    return standing
      .filter(({ answer }) => answer?.label !== first?.answer?.label)
      .map(({ file, answer }) => ({
        file,
        cause:
          `changes ${id} to ${quote(answer?.label ?? '')}, but ${first?.id} changes it to ${quote(first?.answer?.label ?? '')}. ` +
          'Delete one of the two, or change one to match',
      }));
  });
}

/**
 * Every problem in the packets, the tasks and paqad-ai's index, by file. It reads every packet, unless given a `scan` that has.
 * A merge conflict has the cause `MERGE_CONFLICT`. A `supersedes` that dangles or runs in a circle is no problem.
 */
export function allProblems(
  files: Files,
  scan: (files: Files) => { packets: readonly Packet[]; problems: Problem[] } = scanAll,
): Problem[] {
  const blocked: Problem[] = [];
  listFolder(files, '', blocked);
  if (blocked.length > 0) return blocked;
  listFolder(files, LOCAL, blocked);
  if (blocked.length === 0) for (const folder of LOCAL_FOLDERS) listFolder(files, folder, blocked);
  const { packets, problems } = scan(files);
  return [
    ...blocked,
    ...problems,
    ...rivalChanges(packets),
    ...scanTaskFiles(files).problems,
    ...paqadIndexProblems(files),
  ].sort((a, b) => compareText(a.file, b.file));
}
