// Reads and writes hosts' files, and never outside the project: a cloned repository can hold a link to anywhere.
import * as fs from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { LIMITS } from '../../core/limits';
import { invalid } from '../../util/errors';
import { retryIfBusy, statOf } from '../../util/fs';
import { ownedName } from '../../util/processes';

function isBelow(folder: string, path: string): boolean {
  return path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Where a file of the project really is. `root` is a real path. Errors are phrases that follow the file's name. */
export function realPathOf(root: string, file: string): string {
  let path = root;
  for (const part of file.split('/')) {
    if (statOf(path)?.isDirectory() === false) throw invalid('has a file where one of its folders should be');
    path = join(path, part);
    if (!statOf(path)?.isSymbolicLink()) continue;
    if (!fs.existsSync(path)) throw invalid('is reached through a symbolic link that leads nowhere');
    path = fs.realpathSync(path);
    if (!isBelow(root, path)) throw invalid('is reached through a symbolic link that leads outside the project');
  }
  return path;
}

/** The text, with its byte-order mark if it has one. Undefined if there is no such file. */
export function readText(path: string): string | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw invalid('is not a regular file');
  if (stats.size > LIMITS.fileBytes) throw invalid('is larger than the limit of 1 MiB');
  const bytes = fs.readFileSync(path);
  const text = bytes.toString('utf8');
  if (bytes.includes(0) || !bytes.equals(Buffer.from(text))) throw invalid('is not UTF-8 text. Save it as UTF-8');
  return text;
}

/** Whoever reads the file meanwhile sees it whole. It keeps its permissions, since it may hold secrets. */
export async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  const staged = `${path}.${ownedName()}.tmp`;
  const existing = statOf(path);
  const wanted = mode ?? existing?.mode;
  if (existing) fs.accessSync(path, fs.constants.W_OK);
  fs.mkdirSync(dirname(path), { recursive: true });
  try {
    fs.writeFileSync(staged, text, { flag: 'wx', mode: wanted });
    if (wanted !== undefined) fs.chmodSync(staged, wanted);
    await retryIfBusy(() => fs.renameSync(staged, path));
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

export function isLink(root: string, file: string): boolean {
  return statOf(join(root, file))?.isSymbolicLink() === true;
}

/** Also removes the folders that this leaves empty, up to any link on the way. */
export function removeFile(root: string, file: string): void {
  fs.rmSync(join(root, file));
  for (let folder = dirname(file); folder !== '.' && !isLink(root, folder); folder = dirname(folder)) {
    if (fs.readdirSync(join(root, folder)).length > 0) return;
    fs.rmdirSync(join(root, folder));
  }
}
