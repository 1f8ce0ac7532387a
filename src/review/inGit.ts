// Decisions that git has and the working tree lacks.
import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import { LIMITS } from '../core/limits';
import type { Folder, Packet } from '../core/packet';
import { readPacket } from '../core/readPacket';
import { interpreted } from '../store/files';
import { DECISIONS, folderOf } from '../store/layout';
import type { Scan } from '../store/packets';
import { invalid, tooLarge } from '../util/errors';
import { namesIn } from '../util/fs';
import { git } from '../util/git';
import { parseJson } from '../util/json';
import { MIB } from '../util/sizes';
import { storedFiles, type StoredFile } from './branch';

const RESOLVED = `${DECISIONS}/resolved/`;
const READ_AT_ONCE = 100;

/** The answers that a sparse checkout keeps off the disk. */
export async function sparseFiles(root: string): Promise<StoredFile[]> {
  const listing = await git(root, ['ls-files', '-z', '-t', '--stage', '--', RESOLVED]);
  const skipped = storedFiles(listing, /^S \d+ (\w+) \d\t(.*)/s);
  const present = new Set(skipped.length > 0 ? namesIn(join(root, RESOLVED)) : []);
  return skipped.filter(({ file }) => !present.has(basename(file)));
}

/** By blob. A partial clone may lack some, and git is never let fetch them. */
async function textsOf(root: string, stored: StoredFile[]): Promise<Map<string, string>> {
  const mark = randomUUID();
  const input = stored.map(({ blob }) => `${blob}\n`).join('');
  const output = await git(root, ['cat-file', `--batch=${mark}%(objectname)`], input).catch(() => '');
  const entries = output.replace(/^[0-9a-f]{40,64} missing\n/gm, '').split(mark);
  return new Map(entries.map((entry) => [entry.slice(0, entry.indexOf('\n')), entry.slice(entry.indexOf('\n') + 1)]));
}

export async function readStored(root: string, stored: StoredFile[]): Promise<Scan> {
  const scan: Scan = { packets: [], problems: [] };
  for (let at = 0; at < stored.length; at += READ_AT_ONCE) {
    const some = stored.slice(at, at + READ_AT_ONCE);
    const texts = await textsOf(root, some);
    for (const { file, blob } of some) {
      const read = (): unknown => {
        const text = texts.get(blob);
        if (text === undefined) throw invalid('is not checked out, and this partial clone has not fetched it');
        if (text.length > LIMITS.fileBytes) throw tooLarge(`is larger than the limit of ${LIMITS.fileBytes / MIB} MiB`);
        return parseJson(text);
      };
      const loaded = interpreted<Packet>(file, read, (json, causes) =>
        readPacket(json, folderOf(file) as Folder, basename(file), causes),
      );
      if (loaded?.value) scan.packets.push(loaded.value);
      else scan.problems.push(...(loaded?.problems ?? []));
    }
  }
  return scan;
}
