// What a branch does to the base's decisions. A name alone does not tell: a file can be edited, and two D-4s can differ.
import { basename } from 'node:path/posix';
import { isDeepStrictEqual } from 'node:util';
import type { Packet } from '../core/packet';
import { idOfFileName } from '../core/readPacket';
import { git, splitAtNul } from '../util/git';
import {
  belowDecisions,
  branchSince,
  CLOSED_PATHS,
  fileStatuses,
  type Branch,
  type Selection,
  type StoredFile,
} from './branch';
import { readStored } from './inGit';

export interface BranchChanges {
  /** The decisions that the base neither has nor had when this branch left it, as they are here. Uncommitted ones count. */
  adds: Selection;
  /** By id, what the base has of the decisions whose files the branch has written or deleted. */
  onBase: Map<string, Packet>;
}

export function idAt({ file }: { file: string }): string {
  return idOfFileName(basename(file)) ?? file;
}

export async function changesOn(root: string, { start, atBase, atFork }: Branch): Promise<BranchChanges> {
  const diff = ['diff', '--name-only', '-z', '--no-renames', '--no-ext-diff', start, '--', ...CLOSED_PATHS];
  const [tracked, statuses] = await Promise.all([git(root, diff), fileStatuses(root, CLOSED_PATHS)]);
  const touched = new Set(
    [...splitAtNul(tracked).map((path) => ({ file: belowDecisions(path) })), ...statuses].map(idAt),
  );
  const read = async (stored: StoredFile[]): Promise<Map<string, Packet>> => {
    const { packets } = await readStored(
      root,
      stored.filter((each) => touched.has(idAt(each))),
    );
    // An answer outranks a withdrawal, and git lists it first.
    return new Map(packets.reverse().map((packet) => [packet.id, packet]));
  };
  const [onBase, onFork] = [await read(atBase), await read(atFork)];
  const before = new Set([...atFork, ...atBase].map(({ file }) => file));
  const isTheBases = ({ id, raw }: Packet): boolean =>
    [onBase, onFork].some((had) => isDeepStrictEqual(had.get(id)?.raw, raw));
  return {
    adds: (packet) => !before.has(packet.file) || (touched.has(packet.id) && !isTheBases(packet)),
    onBase,
  };
}

export async function addedSince(root: string, ref: string): Promise<Selection> {
  return (await changesOn(root, await branchSince(root, ref))).adds;
}
