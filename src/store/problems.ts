// Everything that is wrong in a project's files: for `check`, the panel and the Problems view.
import { FOLDERS, OPEN_FOLDERS, type Packet, type Problem } from '../core/packet';
import { forksAmong } from '../core/supersession';
import { compareText, quote } from '../util/text';
import type { History } from './closed/history';
import type { Files } from './files';
import { LOCAL, LOCAL_FOLDERS } from './layout';
import { listFolder, scanFolders } from './packets';
import { paqadIndexProblems } from './paqadIndex';
import { scanTaskFiles } from './tasks/copies';

/** Two branches can each change one decision, and git merges their two new files without a word. */
function rivalChanges(packets: readonly Packet[]): Problem[] {
  return [...forksAmong(packets)].flatMap(([id, [first, ...others]]) =>
    others
      .filter(({ answer }) => answer?.label !== first?.answer?.label)
      .map(({ file, answer }) => ({
        file,
        cause:
          `changes ${id} to ${quote(answer?.label ?? '')}, but ${first?.id} changes it to ${quote(first?.answer?.label ?? '')}. ` +
          'Change one of the two to match the other',
      })),
  );
}

/**
 * Every problem in the packets, the tasks and paqad-ai's index, by file. It reads the closed packets, unless given their history.
 * A merge conflict has the cause `MERGE_CONFLICT`. A `supersedes` that dangles or runs in a circle is no problem.
 */
export function allProblems(files: Files, history?: History): Problem[] {
  const blocked: Problem[] = [];
  listFolder(files, '', blocked);
  if (blocked.length > 0) return blocked;
  listFolder(files, LOCAL, blocked);
  if (blocked.length === 0) for (const folder of LOCAL_FOLDERS) listFolder(files, folder, blocked);
  const { packets, problems } = scanFolders(files, history ? OPEN_FOLDERS : FOLDERS);
  return [
    ...blocked,
    ...problems,
    ...(history?.flaws ?? []),
    ...rivalChanges(history?.decisions ?? packets),
    ...scanTaskFiles(files).problems,
    ...paqadIndexProblems(files),
  ].sort((a, b) => compareText(a.file, b.file));
}
