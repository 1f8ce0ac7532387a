import { watch, type FSWatcher } from 'node:fs';
import { isAbsolute } from 'node:path';

/** Reports the names that change in a folder. When the watch is of no more use, it is closed and `onEnd` is called. */
export function watchFolder(folder: string, onEvent: (name: string | null) => void, onEnd: () => void): FSWatcher {
  const end = (): void => {
    handle.close();
    onEnd();
  };
  // Windows repeats a deleted folder's own path without pause, and keeps its name taken, until the watch is closed.
  const handle = watch(folder, (_event, name) => (name !== null && isAbsolute(name) ? end() : onEvent(name)));
  return handle.on('error', end);
}
