import { LIMITS } from '../core/limits';
import type { Files } from './files';
import { contentOf } from './write/plan';

/** The ids, in lower case, that an unreadable packet still has in a field, as one with merge conflict markers does. */
export function idsNamedIn({ layout }: Files, file: string, field: 'task' | 'supersedes'): string[] {
  try {
    // Ids are ASCII, so this finds them in UTF-16 too.
    const text = contentOf(layout, file, LIMITS.fileBytes)?.toString('latin1').replaceAll('\0', '') ?? '';
    const pattern = new RegExp(`"${field}"\\s*:\\s*"([\\w.#-]+)"`, 'g');
    return [...text.matchAll(pattern)].map(([, id = '']) => id.toLowerCase());
  } catch {
    return [];
  }
}
