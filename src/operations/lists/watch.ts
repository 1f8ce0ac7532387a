// Follows a list on disk while its asker waits.
import type { ListState } from '../../core/list';
import type { Files } from '../../store/files';
import { findList, listStateOf } from '../../store/lists';
import type { PresenceFile } from '../../store/presence';
import type { Store } from '../../store/store';

/** Git removes a file before it writes the new one, so a packet must stay away this long to count as missing. */
const MISSING_GRACE_MS = 400;
const LONGEST_NAP_MS = 5000;

/** The list as it is now. If its record has gone, as after `git clean`, the one last seen stands in. */
export function reload(files: Files, last: ListState): ListState {
  const found = findList(files, last.record.id);
  const known = new Set(found?.topics.map(({ id }) => id));
  return found && last.topics.every(({ id }) => known.has(id)) ? found : listStateOf(files, last.record);
}

export function hasMissing({ topics }: ListState): boolean {
  return topics.some(({ state }) => state === 'missing');
}

interface ListWatch {
  hasEnded: (list: ListState) => boolean;
  presence: PresenceFile;
  deadline: number;
  signal?: AbortSignal;
}

/** Returns the list once it has ended, the time is up or the call is cancelled. */
export async function watchList(
  store: Store,
  first: ListState,
  { presence, deadline, signal, hasEnded }: ListWatch,
): Promise<ListState> {
  let list = first;
  let changes = 0;
  let wake: (() => void) | undefined;
  const nudge = (): void => {
    changes++;
    wake?.();
  };
  const unsubscribe = store.watcher.subscribe(nudge);
  signal?.addEventListener('abort', nudge);
  try {
    await presence.refresh();
    for (let missingSince: number | undefined; ;) {
      const seen = changes;
      list = await store.read((files) => reload(files, list));
      missingSince = hasMissing(list) ? (missingSince ?? Date.now()) : undefined;
      const graceLeft = missingSince === undefined ? 0 : missingSince + MISSING_GRACE_MS - Date.now();
      if (signal?.aborted || Date.now() >= deadline || (hasEnded(list) && graceLeft <= 0)) return list;
      if (changes !== seen) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.min(deadline - Date.now(), graceLeft > 0 ? graceLeft : LONGEST_NAP_MS));
        wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  } finally {
    signal?.removeEventListener('abort', nudge);
    unsubscribe();
  }
}
