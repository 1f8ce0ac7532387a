// What is wrong with the place that an export goes to, in the user's terms.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { errnoOf, invalid } from '../util/errors';
import { unlessItFails } from '../util/fs';
import { quote } from '../util/text';

const FILE_IN_THE_WAY = 'a file is where one of its folders would be';
const CAUSES: Record<string, string> = {
  ENOTDIR: FILE_IN_THE_WAY,
  EEXIST: FILE_IN_THE_WAY,
  ERR_FS_EISDIR: 'a folder has the name of one of the records',
};

export function checkPlace(out: string, wanted: 'file' | 'folder'): void {
  if (out.trim() === '') throw invalid('--out needs a path.');
  const isFolder = unlessItFails(() => statSync(out))?.isDirectory();
  if (wanted === 'file' && (isFolder ?? /[/\\]$/.test(out)))
    throw invalid(
      `--out: ${quote(out)} is a folder. Name a file, such as ${quote(join(out, 'decisions.md'))}, or add --format adr.`,
    );
  if (wanted === 'folder' && isFolder === false)
    throw invalid(`--out: ${quote(out)} is a file, and --format adr writes a folder of them. Name a folder.`);
}

export function writing<T>(place: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const cause = CAUSES[errnoOf(error)] ?? getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw cause ? invalid(`Cannot write ${quote(place)}: ${cause}. Name another place with --out.`) : error;
  }
}
