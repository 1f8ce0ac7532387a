// A packet that two branches have each closed in their own way.
import type { Packet } from '../../core/packet';
import { digestOfJson } from '../../util/digest';

export interface Side {
  /** The whole packet as that side last had it. */
  packet: Packet;
  /** What that side has in the conflicted file, where `packet` is a later change of it. */
  first?: Packet;
  /** Its branch, or else git's word for it. */
  from?: string;
}

export interface Conflict {
  id: string;
  /** The digest of each file that it is in, by its path below `.paqad/decisions`. */
  files: Record<string, string | undefined>;
  sides: [Side, Side];
}

/** A side's version of the file that is in conflict. */
export function inFile({ packet, first }: Side): Packet {
  return first ?? packet;
}

/** Stands for all that the user is shown, and all that a pick would overwrite. */
export function digestOfConflict({ files, sides }: Conflict): string {
  return digestOfJson([files, sides.map(({ packet, first }) => [packet.raw, first?.raw])]);
}

/** A closed packet never opens again, so a side that only reworded or discussed the question cannot win. */
export function mayKeep({ packet }: Side): boolean {
  return packet.state !== 'open';
}

/** Two branches can each have a D-4 of their own. */
export function areTwoQuestions({ sides }: Conflict): boolean {
  const [a, b] = [inFile(sides[0]), inFile(sides[1])];
  return a.title !== b.title && a.createdAt !== b.createdAt;
}

export function haveSameOutcome({ sides: [{ packet: a }, { packet: b }] }: Conflict): boolean {
  return a.title === b.title && a.state === b.state && a.answer?.label === b.answer?.label;
}
