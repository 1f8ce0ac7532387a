import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** The nearest folder upwards that has `.paqad` or `.git`, else the folder itself. */
export function findProjectRoot(start: string): string {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.paqad')) || existsSync(join(folder, '.git'))) return folder;
    if (dirname(folder) === folder) return resolve(start);
  }
}
