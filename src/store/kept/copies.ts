// The shared store keeps a copy of each parked question and each outcome, so that git can neither lose nor undo one.
// A copy is read in place of the file and is not put back: git refuses a switch or a `stash pop` over an untracked file.
import { mintedAt } from '../../core/ids';
import { FOLDERS, type Folder, type Packet } from '../../core/packet';
import { readPacket } from '../../core/readPacket';
import { digestOfJson } from '../../util/digest';
import { isObject, type JsonObject } from '../../util/json';
import { fieldsOf, textsOf } from '../../util/lenient';
import { jsonStem } from '../../util/paths';
import type { Files, Loaded } from '../files';

const NOTE = 'kept_by_decision_panel';
const MOST_EARLIER = 20;
const KEPT_FOLDERS = FOLDERS.filter((folder) => folder !== 'pending');

/** Whether an id means one packet in every checkout. Two branches can each have a D-7 of their own. */
export function isUniqueId(id: string): boolean {
  return mintedAt(id) !== undefined;
}

/** Git ignores a pending packet, and paqad-ai goes by the files of its own. */
export function isKeptKind({ id, folder, rich }: Packet): boolean {
  return isUniqueId(id) && folder !== 'pending' && !rich;
}

export interface Kept {
  packet: Packet;
  /** The id of the checkout that it was written in. */
  checkout: string;
  /** The digests of the versions that it replaced in place. */
  earlier: string[];
  overruled?: Overruled;
}

/** The answer that lost to this one in a merge, and when. */
export interface Overruled {
  answer: string;
  at: string;
}

/** The copy that one of the shared store's packets is. */
function keptFrom({ raw: { [NOTE]: note, ...raw }, folder, id }: Packet): Kept | undefined {
  if (!isObject(note) || typeof note.checkout !== 'string') return undefined;
  const packet: Packet = { ...readPacket(raw, folder, `${id}.json`, []), onlyKept: true };
  const { answer, at } = fieldsOf(note.overruled);
  const overruled = typeof answer === 'string' && typeof at === 'string' ? { answer, at } : undefined;
  return { packet, checkout: note.checkout, earlier: textsOf(note.earlier), overruled };
}

/** The shared store's packets are cached, and so this is done once for each. */
const known = new WeakMap<Packet, Kept | undefined>();

export function findKept({ place }: Files, id: string): Kept | undefined {
  if (!place || !isUniqueId(id)) return undefined;
  const load = (folder: Folder): Packet | undefined =>
    place.shared.load(`${folder}/${id}.json`, (json, causes) => readPacket(json, folder, `${id}.json`, causes))?.value;
  // The closed folders are read last: a packet that closes meanwhile is then seen in one place or the other.
  const stored = KEPT_FOLDERS.toReversed().map(load).findLast(Boolean);
  if (stored && !known.has(stored)) known.set(stored, keptFrom(stored));
  return stored && known.get(stored);
}

/** The answer that this one has won over in a merge, which an agent here may still be building on. */
export function overruledBy(files: Files, { id, closedAt }: Packet): Overruled | undefined {
  const kept = findKept(files, id);
  return kept?.packet.closedAt === closedAt ? kept?.overruled : undefined;
}

export function keptIn(files: Files, folders: readonly Folder[]): Kept[] {
  const names = folders.flatMap((folder) => files.place?.shared.names(folder) ?? []);
  return [...new Set(names)]
    .flatMap((name) => findKept(files, jsonStem(name)) ?? [])
    .filter(({ packet }) => folders.includes(packet.folder));
}

/** What the shared store gets for a packet that is written in a checkout. */
export function copyToKeep(
  packet: Packet,
  checkout: string,
  before?: Packet,
  kept?: Kept,
  overruled?: Overruled,
): JsonObject {
  const isVersion = before && (before.folder === packet.folder || before.state !== 'open');
  const replaced = isVersion ? [...(kept?.earlier ?? []), digestOfJson(before.raw)] : [];
  const earlier = replaced.filter((digest) => digest !== digestOfJson(packet.raw)).slice(-MOST_EARLIER);
  return { ...packet.raw, [NOTE]: { checkout, earlier, ...(overruled && { overruled }) } };
}

/** The file counts, even a broken one, unless git has removed it or has brought back an earlier state of it. */
export function standingCopy(file: Loaded<Packet> | undefined, kept: Kept | undefined): Loaded<Packet> | undefined {
  if (!kept || (file && !file.value)) return file;
  const copy = { value: kept.packet, problems: [] };
  if (!file?.value) return copy;
  const lead = FOLDERS.indexOf(file.value.folder) - FOLDERS.indexOf(kept.packet.folder);
  const isEarlier = kept.earlier.length > 0 && kept.earlier.includes(digestOfJson(file.value.raw));
  return lead > 0 || isEarlier ? copy : file;
}
