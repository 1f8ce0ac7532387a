// The closed packets that other checkouts have and this one lacks. Checkouts share most of their record, so comparing
// the names leaves little to read.
import { CLOSED_FOLDERS, type Folder, type Packet } from '../../core/packet';
import { inOthers } from '../checkouts';
import { Files, type FileCache } from '../files';
import { closedFolders, isSettled } from '../freshness';
import { loadPacket } from '../packets';

type Names = Record<string, Set<string>>;

/** By a store's cache. */
const listings = new WeakMap<FileCache, { stamp: string; names: Names }>();

function closedNames(files: Files): Names {
  const { stamp, changedAt } = closedFolders(files.layout);
  const known = files.cache && listings.get(files.cache);
  if (known?.stamp === stamp) return known.names;
  const disk = new Files(files.layout);
  const names = Object.fromEntries(CLOSED_FOLDERS.map((folder) => [folder, new Set(disk.names(folder))]));
  if (files.cache && isSettled(changedAt, Date.now())) listings.set(files.cache, { stamp, names });
  return names;
}

export interface FileElsewhere {
  files: Files;
  folder: Folder;
  name: string;
}

/** Each name once, from the first checkout that has it. */
export function closedFilesElsewhere(files: Files): FileElsewhere[] {
  const met = new Set<string>();
  let own: Names | undefined;
  return inOthers(files, (other) => {
    const [ours, theirs] = [(own ??= closedNames(files)), closedNames(other)];
    return CLOSED_FOLDERS.flatMap((folder) =>
      [...(theirs[folder] ?? [])]
        .filter((name) => !ours[folder]?.has(name) && !met.has(`${folder}/${name}`) && met.add(`${folder}/${name}`))
        .map((name) => ({ files: other, folder, name })),
    );
  });
}

export function closedElsewhere(files: Files): Packet[] {
  return closedFilesElsewhere(files).flatMap(
    ({ files: other, folder, name }) => loadPacket(other, folder, name)?.value ?? [],
  );
}
