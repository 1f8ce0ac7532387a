// Clears away local state that has done its work, so that it does not grow with the record.
import { taskKey } from '../../core/ids';
import { CLOSED_FOLDERS } from '../../core/packet';
import { diskTime } from '../../util/diskClock';
import { statOf, unlessItFails } from '../../util/fs';
import { jsonStem } from '../../util/paths';
import { DAY_MS } from '../../util/sizes';
import { checkoutsOf } from '../checkouts';
import type { Disk } from '../disk';
import type { Files } from '../files';
import { findKept, keptIn } from '../kept/copies';
import { CLAIMS, FINISHED, LOCAL, OFF_RECORD, RECEIPTS, SESSIONS, TASKS } from '../layout';
import { hasFileAnywhere } from '../packets';

const LIFE_MS = 30 * DAY_MS;
/** A list leaves up to two. */
const MOST_FINISHED_FILES = 400;
const MOST_COPIES = 200;

interface Aged {
  file: string;
  /** The file's name without its ending. */
  id: string;
  expired: boolean;
}

function newestFirst(files: Files, folders: readonly string[], now: number): Aged[] {
  const nowOnDisk = now + diskTime(statOf(files.layout.path(LOCAL))?.dev) - Date.now();
  return folders
    .flatMap((folder) => files.names(folder).map((name) => ({ file: `${folder}/${name}`, name })))
    .map(({ file, name }) => ({ file, name, at: statOf(files.layout.path(file))?.mtimeMs ?? nowOnDisk }))
    .sort((a, b) => b.at - a.at)
    .map(({ file, name, at }) => ({ file, id: jsonStem(name), expired: nowOnDisk - at > LIFE_MS }));
}

/** A function that tells whether a task still has a file or a parked question. */
function livingTasks(files: Files): (id: string | undefined) => boolean {
  let keys: Set<string> | undefined;
  const find = (): string[] => [
    ...checkoutsOf(files)
      .flatMap((each) => unlessItFails(() => each.names(TASKS)) ?? [])
      .map(jsonStem),
    ...keptIn(files, ['parked']).flatMap(({ packet }) => packet.task ?? []),
  ];
  return (id) => id !== undefined && (keys ??= new Set(find().map(taskKey))).has(taskKey(id));
}

/** A change is kept for good, since any old branch can bring back what it replaced. */
function spentCopies(files: Files, shared: Files, now: number, isLiving: (task?: string) => boolean): Aged[] {
  return newestFirst(shared, CLOSED_FOLDERS, now).filter(({ id, expired }, index) => {
    if (!expired && (index < MOST_COPIES || !hasFileAnywhere(files, id))) return false;
    const packet = findKept(files, id)?.packet;
    return !packet?.supersedes && !isLiving(packet?.task);
  });
}

/** Call it under the locks. `mayShare` says whether the shared one is among them. */
export function prune(files: Files, disk: Disk, now: number, mayShare: boolean): void {
  const isLiving = livingTasks(files);
  const ofGoneTasks = (each: Files, folders: string[]): Aged[] =>
    newestFirst(each, folders, now).filter(({ id, expired }) => expired && !isLiving(id));
  const remove = ({ layout }: Files, spent: Aged[]): void =>
    spent.forEach(({ file }) => disk.remove(layout.path(file)));
  const oldLists = (each: Files, most: number): Aged[] =>
    newestFirst(each, [FINISHED], now).filter(({ expired }, index) => expired || index >= most);
  const oldNotes = (each: Files): Aged[] =>
    newestFirst(each, [RECEIPTS, SESSIONS, ...OFF_RECORD], now).filter(({ expired }) => expired);
  remove(files, [...oldLists(files, MOST_FINISHED_FILES), ...oldNotes(files), ...ofGoneTasks(files, [CLAIMS])]);
  const shared = mayShare ? files.place?.shared : undefined;
  if (!shared) return;
  remove(shared, spentCopies(files, shared, now, isLiving));
  remove(shared, [...oldLists(shared, MOST_COPIES), ...oldNotes(shared), ...ofGoneTasks(shared, [TASKS, CLAIMS])]);
}
