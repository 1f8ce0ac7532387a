import { readFileSync } from 'node:fs';
import { LIMITS } from '../core/limits';
import { statOf } from './disk';
import type { Files } from './files';

/** The ids, in lower case, that an unreadable packet still has in a field, as one with merge conflict markers does. */
export function idsNamedIn({ layout }: Files, file: string, field: 'task' | 'supersedes'): string[] {
  try {
    const path = layout.path(file);
    const stats = statOf(path);
    if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return [];
    // Ids are ASCII, so this finds them in UTF-16 too.
    const text = readFileSync(path, 'latin1').replaceAll('\0', '');
    const pattern = new RegExp(`"${field}"\\s*:\\s*"([\\w.#-]+)"`, 'g');
    return [...text.matchAll(pattern)].map(([, id = '']: RegExpExecArray): string => id.toLowerCase());
  } catch {
    return [];
  }
}
