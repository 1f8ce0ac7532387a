import { isDeepStrictEqual } from 'node:util';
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
import { unlessItFails } from '../util/fs';
import { MERGE_CONFLICT } from '../util/json';
import { checkoutOrHeir, checkoutsOf, inOthers, isRemoved } from './checkouts';
import { Files, type Loaded } from './files';
import { findKept, isUniqueId, keptIn, standingCopy, type Kept } from './kept/copies';
import { DECISIONS } from './layout';
import { findOffRecord } from './offRecord';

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

/** The checkout's own file for an id, or one that is off the record. */
export function findFile(files: Files, id: string): Loaded<Packet> | undefined {
  // The closed folders are read last: a packet that closes meanwhile is then seen in one place or the other.
  const open = loadFirst(files, OPEN_FOLDERS, usualNames(id));
  const closed = loadFirst(files, CLOSED_FOLDERS, usualNames(id));
  return closed ?? (open?.value?.record ? undefined : findOffRecord(files, id)) ?? open;
}

export function hasFileAnywhere(files: Files, id: string): boolean {
  return checkoutsOf(files).some((each) => unlessItFails(() => findFile(each, id)));
}

function findMisspelt(files: Files, id: string): Loaded<Packet> | undefined {
  const spellings = FOLDERS.flatMap((folder) => files.names(folder)).filter((name) => idOfFileName(name) === id);
  return loadFirst(files, FOLDERS, spellings);
}

/** An outcome that only another checkout has a file of, as one that was pulled there. */
export function findClosedElsewhere(files: Files, id: string): Packet | undefined {
  if (!isUniqueId(id)) return undefined;
  return inOthers(files, (other) => loadFirst(other, CLOSED_FOLDERS, [`${id}.json`])?.value)[0];
}

/** A merge in the checkout where an outcome was given can overrule it, or put it in doubt, and leave its copy as it was. */
function overruledAtHome(files: Files, kept: Kept): Loaded<Packet> | undefined {
  const { id, raw, state } = kept.packet;
  const home = state === 'open' ? undefined : checkoutOrHeir(files, kept.checkout);
  const file = home && home !== files && unlessItFails(() => loadFirst(home, CLOSED_FOLDERS, [`${id}.json`]));
  if (!file) return undefined;
  if (!file.value) return file.problems.some(({ cause }) => cause === MERGE_CONFLICT) ? file : undefined;
  if (standingCopy(file, kept) !== file || isDeepStrictEqual(file.value.raw, raw)) return undefined;
  return { value: { ...file.value, onlyKept: true }, problems: [] };
}

/** What counts for an id: the checkout's file, or what the rest of the repository knows better. Undefined if nothing. */
export function findPacket(files: Files, named: string): Loaded<Packet> | undefined {
  const id = asPacketId(named);
  if (!id) return undefined;
  const [file, kept] = [findFile(files, id), findKept(files, id)];
  const found = standingCopy(file, kept) ?? findMisspelt(files, id);
  const { state, folder, onlyKept } = found?.value ?? {};
  if (found && folder !== 'parked') return (kept && onlyKept && overruledAtHome(files, kept)) || found;
  const closed = findClosedElsewhere(files, id);
  if (closed) return { value: { ...closed, onlyKept: true }, problems: [] };
  // The question stays with the user, but nobody waits for it here any longer.
  return state === 'open' && onlyKept && isRemoved(files) ? undefined : found;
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
      `There is no decision ${id} in this project. Check the id with list_open_decisions and a limit.`,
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

/** A checkout's open packets, oldest first, with the parked ones that git has taken away. The cost does not grow with the number of closed ones. */
export function scanOpen(files: Files): Scan {
  const packets = new Map<string, Packet>();
  const problems: Problem[] = [];
  for (const folder of OPEN_FOLDERS) {
    for (const name of listFolder(files, folder, problems)) {
      const id = idOfFileName(name);
      const loaded = loadPacket(files, folder, name);
      const closed = id === undefined ? undefined : loadClosedCopy(files, [...usualNames(id), name], loaded?.value);
      problems.push(...((closed ?? loaded)?.problems ?? []));
      const packet = closed || !id ? undefined : standingCopy(loaded, findKept(files, id))?.value;
      if (packet?.state === 'open' && !packets.has(packet.id)) packets.set(packet.id, packet);
    }
  }
  for (const { packet, checkout } of keptIn(files, ['parked'])) {
    const isHere = !packets.has(packet.id) && checkoutOrHeir(files, checkout) === files;
    if (isHere && unlessItFails(() => findPacket(files, packet.id))?.value?.state === 'open')
      packets.set(packet.id, packet);
  }
  return { packets: [...packets.values()].sort(oldestFirst), problems };
}

function loadClosedCopy(files: Files, names: string[], open: Packet | undefined): Loaded<Packet> | undefined {
  try {
    return (
      loadFirst(files, CLOSED_FOLDERS, names) ?? (open?.record === false ? findOffRecord(files, open.id) : undefined)
    );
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
