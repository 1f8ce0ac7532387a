import { CLOSED_FOLDERS } from '../../core/packet';
import { historyOf } from '../../review/histories';
import type { History } from '../../store/closed/history';
import type { FileChanges } from '../../store/watcher';
import type { Project } from '../projects';

export function currentHistory({ store }: Project): Promise<History> {
  return historyOf(store).refresh();
}

export function touchesHistory({ files, folders }: FileChanges): boolean {
  return CLOSED_FOLDERS.some(
    (folder) => folders.has(folder) || [...files].some((file) => file.startsWith(`${folder}/`)),
  );
}
