// Reads and writes hosts' files. Errors are phrases that follow the file's name.
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { invalid } from '../../util/errors';
import { retryIfBusy, statOf } from '../../util/fs';
import { contains } from '../../util/paths';
import { ownedName } from '../../util/processes';
import { MIB } from '../../util/sizes';

/** Claude Code keeps its servers beside what it remembers of every project. */
const MOST_MEBIBYTES = 64;

/** Where a file really is, or would be. No link on the way from `within`, a real path, may lead out of that. */
export function followLinks(file: string, within?: string): string {
  if (file === within || dirname(file) === file) return file;
  const folder = followLinks(dirname(file), within);
  if (statOf(folder)?.isDirectory() === false) throw invalid('has a file where one of its folders should be');
  const path = join(folder, basename(file));
  if (!isLink(path)) return path;
  if (!fs.existsSync(path)) throw invalid('is reached through a symbolic link that leads nowhere');
  const target = fs.realpathSync(path);
  if (within !== undefined && !contains(within, target))
    throw invalid('is reached through a symbolic link that leads outside the project');
  return target;
}

/** The text, with its byte-order mark if it has one. Undefined if there is no such file. */
export function readText(path: string): string | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw invalid('is not a regular file');
  if (stats.size > MOST_MEBIBYTES * MIB) throw invalid(`is larger than the limit of ${MOST_MEBIBYTES} MiB`);
  const bytes = fs.readFileSync(path);
  const text = bytes.toString('utf8');
  if (bytes.includes(0) || !bytes.equals(Buffer.from(text))) throw invalid('is not UTF-8 text. Save it as UTF-8');
  return text;
}

/** A rename or a removal would not ask. */
export function requireWritable(path: string): void {
  fs.accessSync(path, fs.constants.W_OK);
}

/** Whoever reads the file meanwhile sees it whole. It keeps its permissions, since it may hold secrets. */
export async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  const staged = `${path}.${ownedName()}.tmp`;
  const existing = statOf(path);
  const wanted = mode ?? existing?.mode;
  if (existing) requireWritable(path);
  fs.mkdirSync(dirname(path), { recursive: true });
  try {
    fs.writeFileSync(staged, text, { flag: 'wx', mode: wanted });
    if (wanted !== undefined) fs.chmodSync(staged, wanted);
    await retryIfBusy(() => fs.renameSync(staged, path));
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

export function isLink(path: string): boolean {
  return statOf(path)?.isSymbolicLink() === true;
}

/** Also removes the folders that this leaves empty, up to one of `tops` or a link. */
export function removeFile(path: string, tops: string[]): void {
  fs.rmSync(path);
  for (let folder = dirname(path); !tops.includes(folder) && !isLink(folder); folder = dirname(folder)) {
    if (fs.readdirSync(folder).length > 0) return;
    fs.rmdirSync(folder);
  }
}
