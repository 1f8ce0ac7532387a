import { CLOSED_FOLDERS } from '../../core/packet';
import type * as Review from '../../review/review.entry';
import type { History } from '../../store/closed/history';
import type { FileChanges } from '../../store/watcher';
import type { Project } from '../projects';

export function loadReview(): Promise<typeof Review> {
  return import('../../review/review.entry');
}

/** A project's history, which may be behind the disk or not yet read. */
export async function historyAt({ store }: Project): Promise<History> {
  return (await loadReview()).historyOf(store);
}

export async function currentHistory(project: Project): Promise<History> {
  return (await historyAt(project)).refresh();
}

export function touchesHistory({ files, folders }: FileChanges): boolean {
  return CLOSED_FOLDERS.some(
    (folder) => folders.has(folder) || [...files].some((file) => file.startsWith(`${folder}/`)),
  );
}
