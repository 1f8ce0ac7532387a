// What is worked out from the decisions and from git, and can be deleted at any time. It is kept in the temporary
// folder, so that reading a repository writes nothing into it.
import { lstatSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn, unlessItFails } from '../util/fs';
import { DAY_MS } from '../util/sizes';

const LIFE_MS = 30 * DAY_MS;

/** Loading `node:os` for this would take an eighth of the time that the file hook has. */
const TEMP = (process.platform === 'win32' ? process.env.TEMP : process.env.TMPDIR) || '/tmp';

let top: string | undefined;

/** Users share the temporary folder, and what another has put there must never reach an agent. */
function ownFolder(): string | undefined {
  const user = process.getuid?.();
  const folder = join(TEMP, `decision-panel-cache-${user ?? 'user'}`);
  const stats = lstatSync(folder, { throwIfNoEntry: false }) ?? (mkdirSync(folder, 0o700), lstatSync(folder));
  return stats.isDirectory() && (user === undefined || stats.uid === user) ? folder : undefined;
}

/** Where to keep what is known of a folder. With no such place, it is under a file, where every read and write fails. */
export function cacheFor(folder: string): string {
  top ??= unlessItFails(ownFolder);
  const { dev, ino, birthtimeNs } = statSync(folder, { bigint: true });
  return join(top ?? process.execPath, `${dev}-${ino}-${birthtimeNs}`);
}

/** A reader sees the old file or the new one, whole. */
export function saveCache(file: string, content: string | Buffer): void {
  const staged = `${file}.${process.pid}-${process.hrtime.bigint()}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(staged, content, { flag: 'wx' });
  renameSync(staged, file);
}

/** Removes what has lain unchanged in a cache's folder for long. */
export function pruneCache(folder: string): void {
  for (const path of namesIn(folder).map((name) => join(folder, name)))
    if (Date.now() - lstatSync(path).mtimeMs > LIFE_MS) rmSync(path, { recursive: true });
}
