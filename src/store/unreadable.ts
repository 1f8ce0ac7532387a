import { readFileSync } from 'node:fs';
import { taskKey } from '../core/ids';
import { LIMITS } from '../core/limits';
import { statOf } from './disk';
import type { Files } from './files';

/** The keys of the tasks that an unreadable packet still names, as one with merge conflict markers does. */
export function tasksNamedIn({ layout }: Files, file: string): string[] {
  try {
    const path = layout.path(file);
    const stats = statOf(path);
    if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return [];
    // Task ids are ASCII, so this finds them in UTF-16 too.
    const text = readFileSync(path, 'latin1').replaceAll('\0', '');
    return [...text.matchAll(/"task"\s*:\s*"([\w.#-]+)"/g)].map(([, id = '']: RegExpExecArray): string => taskKey(id));
  } catch {
    return [];
  }
}
