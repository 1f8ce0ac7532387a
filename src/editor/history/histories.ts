import { CLOSED_FOLDERS, type Packet } from '../../core/packet';
import { decidedOf, historyOf } from '../../review/histories';
import type { Decided } from '../../store/closed/decided';
import type { History } from '../../store/closed/history';
import { readClosed } from '../../store/closed/reader';
import { keptIn } from '../../store/kept/copies';
import type { FileChanges } from '../../store/watcher';
import type { Project, ProjectChange } from '../projects';

/** More than this at once is git's doing. */
const MOST_CHANGED = 200;

export function currentHistory({ store }: Project): Promise<History> {
  return historyOf(store).refresh();
}

export function currentDecided({ store }: Project): Promise<Decided> {
  return decidedOf(store).refresh();
}

export function touchesHistory({ files, folders }: FileChanges): boolean {
  return CLOSED_FOLDERS.some(
    (folder) => folders.has(folder) || [...files].some((file) => file.startsWith(`${folder}/`)),
  );
}

/** The closed packets that a change may have written, for a checkout whose history is not read. */
export function closedBy({ project, files: changed, folders }: ProjectChange): Promise<Packet[]> {
  return project.store.read((files) => {
    // A report that names no file leaves only the kept copies to tell what is new.
    const kept = CLOSED_FOLDERS.some((folder) => folders.has(folder)) ? keptIn(files, CLOSED_FOLDERS) : [];
    const named = [...changed].filter((file) => /^(resolved|withdrawn)\/[^.]/.test(file)).slice(-MOST_CHANGED);
    const paths = new Set([...named, ...kept.map(({ packet }) => packet.file)]);
    return [...paths].flatMap((file) => readClosed(files.layout, file)?.value ?? []);
  });
}
