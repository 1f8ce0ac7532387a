// How much one change may stage. Each file is counted as it comes, so a refusal precedes the use of the memory.
import { LIMITS } from '../../core/limits';
import { OPEN_FOLDERS } from '../../core/packet';
import { tooLarge } from '../../util/errors';
import { statOf } from '../../util/fs';
import { MIB } from '../../util/sizes';
import { quote } from '../../util/text';
import { Files } from '../files';
import { isBookkeeping, liesIn, type Layout } from '../layout';
import type { Write } from './commit';
import { RECOVERABLE_BYTES } from './plan';

/** An open packet leaves this much room, so that it can always be answered or withdrawn. */
const ROOM_TO_CLOSE = 4096;
/** What a step takes in the plan beside its files' names. */
const STEP_BYTES = 128;
const REPEATED = "A list's title is stored twice with each topic, and the reason for withdrawing it once.";

function isOpen(file: string): boolean {
  return liesIn(OPEN_FOLDERS, file);
}

function requireFits(file: string, bytes: number): void {
  const limit = isBookkeeping(file) ? RECOVERABLE_BYTES : LIMITS.fileBytes;
  if (bytes > limit - (isOpen(file) ? ROOM_TO_CLOSE : 0))
    throw tooLarge(`${quote(file)} would be larger than the limit of ${limit / MIB} MiB a file. Shorten its text.`);
}

/** It includes the step, which keeps the plan within what recovery reads. */
function costOf({ file, replaces, text }: Write): number {
  const step = STEP_BYTES + Buffer.byteLength(JSON.stringify([file, replaces]));
  return step + (isBookkeeping(file) ? 0 : Buffer.byteLength(text));
}

export class Allowance {
  private readonly costs: Map<string, number> = new Map();
  private spent: number = 0;

  /** Counts a write in place of any earlier one of its file. */
  spend(write: Write): void {
    requireFits(write.file, Buffer.byteLength(write.text));
    this.refund(write.file);
    const cost = costOf(write);
    this.costs.set(write.file, cost);
    this.spent += cost;
    if (this.spent > LIMITS.changeBytes)
      throw tooLarge(
        `This would write more than the limit of ${LIMITS.changeBytes / MIB} MiB at once. Shorten the text. ${REPEATED}`,
      );
  }

  refund(file: string): void {
    this.spent -= this.costs.get(file) ?? 0;
    this.costs.delete(file);
  }
}

/** Keeps a series of large requests from adding up to more than the next call can read. */
export function requireRoomToOpen(layout: Layout, writes: Write[]): void {
  const sizeOnDisk = (file: string): number => statOf(layout.path(file))?.size ?? 0;
  const sum = (sizes: number[]): number => sizes.reduce((total, size) => total + size, 0);
  const opened = writes.filter(({ file }) => isOpen(file));
  const growth = sum(opened.map(({ file, text }) => Buffer.byteLength(text) - sizeOnDisk(file)));
  if (growth <= LIMITS.ordinaryBytes) return;
  const disk = new Files(layout);
  const open = OPEN_FOLDERS.flatMap((folder) => disk.names(folder).map((name) => `${folder}/${name}`));
  if (growth + sum(open.map(sizeOnDisk)) > LIMITS.openBytes)
    throw tooLarge(
      `The project's open questions would pass the limit of ${LIMITS.openBytes / MIB} MiB. Shorten the text, or wait until some are closed. ${REPEATED}`,
    );
}
