// Names a process in a file name, so that others can tell when it is gone.
import { randomBytes } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { digestOf } from './digest';
import { errnoOf } from './errors';
import { unlessItFails } from './fs';

// A process id means something only on the same host and outside other containers.
const MACHINE = digestOf(hostname() + (unlessItFails(() => readlinkSync('/proc/self/ns/pid')) ?? '')).slice(0, 8);

interface Status {
  pid: number;
  state: string;
  /** In ticks since the system started, which no change of the date moves. */
  started: string;
}

/** Only Linux says. */
function statusOf(pid: number | 'self'): Status | undefined {
  const line = unlessItFails(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  // The program's name, in brackets, may hold anything.
  const fields = line?.slice(line.lastIndexOf(')') + 2).split(' ') ?? [];
  const [state, started] = [fields[0], fields[19]];
  return line && state && started ? { pid: parseInt(line), state, started } : undefined;
}

let ownStart: string | undefined;

/** Empty where it is unknown, also in a sandbox that shows the `/proc` of the system around it. */
function startOfThisProcess(): string {
  if (ownStart !== undefined) return ownStart;
  const status = statusOf('self');
  return (ownStart = status?.pid === process.pid ? status.started : '');
}

/** A new name that no other process makes. Names sort by `time`. */
export function ownedName(time: number = Date.now()): string {
  const parts = [Math.floor(time).toString(36), process.pid, MACHINE, randomBytes(4).toString('hex')];
  return [...parts, startOfThisProcess() || []].flat().join('-');
}

/** It is `unknown` for a process that is elsewhere, is stopped, or may only have the same id. */
export function stateOfOwner(name: string): 'running' | 'gone' | 'unknown' {
  const [, id, machine, , started] = name.split(/[-.]/);
  const pid = Number(id);
  if (machine !== MACHINE || !(pid > 0)) return 'unknown';
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errnoOf(error) === 'ESRCH') return 'gone';
  }
  const status = /^\d+$/.test(started ?? '') && startOfThisProcess() ? statusOf(pid) : undefined;
  if (!status) return 'unknown';
  // A killed process keeps its id until its parent has noticed.
  if (status.started !== started || status.state === 'Z') return 'gone';
  return status.state === 'T' ? 'unknown' : 'running';
}

/** True only where it is certain. A process elsewhere is judged by the age of its file instead. */
export function ownerIsGone(name: string): boolean {
  return stateOfOwner(name) === 'gone';
}
