// Several entries may be sent the same event. Which of them a host really runs depends on its trust, its flags and the
// folder that it starts in, so no entry leaves a job to another: the first to arrive takes it.
import { randomUUID } from 'node:crypto';
import { closeSync, constants, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { digestOf, digestOfJson } from '../../util/digest';
import { unlessItFails } from '../../util/fs';
import { MIB } from '../../util/sizes';
import { MARGIN_SECONDS } from '../hosts/host';
import type { HookCall, Job } from './job';

/** Past this size the log starts again. */
const MOST_BYTES = MIB;

interface Arrival {
  id: string;
  /** A digest of the job and the event, so the log holds nobody's words. */
  about: string;
  entry: string;
  at: number;
}

/** Appends to a log, which puts hooks that run at once in one order. Returns every arrival about the same. */
function logArrival(arrival: Arrival): Arrival[] {
  const { O_WRONLY, O_CREAT, O_APPEND, O_NOFOLLOW } = constants;
  const path = join(tmpdir(), `decision-panel-hooks-${digestOf(homedir())}.log`);
  const file = openSync(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW, 0o600);
  writeSync(file, `${JSON.stringify(arrival)}\n`);
  closeSync(file);
  const log = readFileSync(path, 'latin1');
  if (log.length > MOST_BYTES) rmSync(path, { force: true });
  return log.split('\n').flatMap((line) => (line.includes(arrival.about) ? (JSON.parse(line) as Arrival) : []));
}

/** An equal event has happened anew once an entry arrives for the second time, or long after the first. */
function opensRound({ id }: Arrival, log: Arrival[], longestMs: number): boolean {
  let round: Arrival[] = [];
  for (const arrival of log) {
    const isNew = round.some(({ entry, at }) => entry === arrival.entry || arrival.at - at > longestMs);
    round = isNew ? [arrival] : [...round, arrival];
    if (arrival.id === id) return round.length === 1;
  }
  return true;
}

/** `hasTwin` says that another entry cannot be told from this one, so a second arrival is not a second event. */
export function isFirstFor(job: Job, call: HookCall, hasTwin: boolean): boolean {
  const { host, root, event, userLevel, borrowed, waitSeconds } = call;
  const id = randomUUID();
  const entry = hasTwin ? id : JSON.stringify({ userLevel, borrowed });
  const arrival = { id, about: digestOfJson([host.id, root, job, event]), entry, at: Date.now() };
  // Some hosts start a hook only when the one before it has ended.
  const longestMs = (MARGIN_SECONDS + (job === 'hold' ? waitSeconds : 0)) * 1000;
  // Twice is better than never.
  return unlessItFails(() => opensRound(arrival, logArrival(arrival), longestMs)) ?? true;
}
