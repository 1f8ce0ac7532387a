import { DecisionError } from '../core/errors';
import { asPacketId } from '../core/ids';
import {
  CLOSED_FOLDERS,
  FOLDERS,
  oldestFirst,
  OPEN_FOLDERS,
  type Folder,
  type Packet,
  type Problem,
} from '../core/packet';
import { idOfFileName, readPacket } from '../core/readPacket';
import { CodedError, unreadable } from '../util/errors';
import { Files, type Loaded } from './files';
import { DECISIONS } from './layout';

export interface Scan {
  packets: Packet[];
  problems: Problem[];
}

export function loadPacket(files: Files, folder: Folder, name: string): Loaded<Packet> | undefined {
  return files.load(`${folder}/${name}`, (json, causes) => readPacket(json, folder, name, causes));
}

function loadFirst(files: Files, folders: readonly Folder[], names: string[]): Loaded<Packet> | undefined {
  for (const folder of folders) {
    for (const name of new Set(names)) {
      const loaded = loadPacket(files, folder, name);
      if (loaded) return loaded;
    }
  }
  return undefined;
}

function usualNames(id: string): string[] {
  return [`${id}.json`, `${id.toLowerCase()}.json`];
}

/** The file that counts for an id. Undefined if there is none. */
export function findPacket(files: Files, named: string): Loaded<Packet> | undefined {
  const id = asPacketId(named);
  if (!id) return undefined;
  // The closed folders are read last: a packet that closes meanwhile is then seen in one place or the other.
  const open = loadFirst(files, OPEN_FOLDERS, usualNames(id));
  const found = loadFirst(files, CLOSED_FOLDERS, usualNames(id)) ?? open;
  if (found) return found;
  const spellings = FOLDERS.flatMap((folder) => files.names(folder)).filter((name) => idOfFileName(name) === id);
  return loadFirst(files, FOLDERS, spellings);
}

export function describeProblem({ file, cause }: Problem): string {
  return `${DECISIONS}/${file} ${cause}.`;
}

/** Advice for a model, with the first of the problems if there is one. */
export function withWarning(advice: string, [problem]: readonly Problem[]): string {
  return problem ? `${advice} Tell the user that ${describeProblem(problem)}` : advice;
}

export function requirePacket(files: Files, id: string): Packet {
  const loaded = findPacket(files, id);
  if (!loaded)
    throw new DecisionError(
      'not_found',
      `There is no decision ${id} in this project. Check the id with list_open_decisions.`,
    );
  if (!loaded.value) throw new DecisionError('storage', loaded.problems.map(describeProblem).join(' '));
  return loaded.value;
}

/** A folder's file names. One that cannot be listed becomes a problem, and hides no other. */
export function listFolder(files: Files, folder: string, problems: Problem[]): string[] {
  try {
    return files.names(folder);
  } catch (error) {
    problems.push({ file: folder, cause: unreadable(error) });
    return [];
  }
}

/** The open packets, oldest first. The cost does not grow with the number of closed ones. */
export function scanOpen(files: Files): Scan {
  const packets = new Map<string, Packet>();
  const problems: Problem[] = [];
  for (const folder of OPEN_FOLDERS) {
    for (const name of listFolder(files, folder, problems)) {
      const id = idOfFileName(name);
      const loaded = loadPacket(files, folder, name);
      const closed = id === undefined ? undefined : loadClosedCopy(files, [...usualNames(id), name]);
      problems.push(...((closed ?? loaded)?.problems ?? []));
      if (!closed && loaded?.value?.state === 'open' && !packets.has(loaded.value.id))
        packets.set(loaded.value.id, loaded.value);
    }
  }
  return { packets: [...packets.values()].sort(oldestFirst), problems };
}

function loadClosedCopy(files: Files, names: string[]): Loaded<Packet> | undefined {
  try {
    return loadFirst(files, CLOSED_FOLDERS, names);
  } catch (error) {
    // A closed folder that is a link holds nothing that counts. A full scan reports it.
    if (error instanceof CodedError) return undefined;
    throw error;
  }
}

/** Reads every file of these folders. Of two files for one id, that of the earlier folder counts. */
export function scanFolders(files: Files, folders: readonly Folder[]): Scan {
  const byId = new Map<string, Loaded<Packet>>();
  const problems: Problem[] = [];
  // The closed folders are read last: a packet that closes meanwhile is then seen in one place or the other.
  for (const folder of folders.toReversed()) {
    for (const name of listFolder(files, folder, problems)) {
      // A record grows for years, so its closed packets do not share one read's limit.
      const reader = CLOSED_FOLDERS.includes(folder) ? new Files(files.layout, files.cache) : files;
      const loaded = loadPacket(reader, folder, name);
      if (!loaded) continue;
      problems.push(...loaded.problems);
      byId.set(loaded.value?.id ?? idOfFileName(name) ?? name, loaded);
    }
  }
  return { packets: [...byId.values()].flatMap(({ value }) => value ?? []), problems };
}

/** Every packet once, in no order. */
export function scanAll(files: Files): Scan {
  return scanFolders(files, FOLDERS);
}
