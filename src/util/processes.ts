// Names a process in a file name, so that others can tell when it is gone.
import { createHash, randomBytes } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { errnoOf } from './errors';

function pidNamespace(): string {
  try {
    return readlinkSync('/proc/self/ns/pid');
  } catch {
    return '';
  }
}

// A process id means something only on the same host and outside other containers.
const MACHINE = createHash('sha256')
  .update(hostname() + pidNamespace())
  .digest('hex')
  .slice(0, 8);

/** A new name that no other process makes. Names sort by age. */
export function ownedName(): string {
  return [Date.now().toString(36), process.pid, MACHINE, randomBytes(4).toString('hex')].join('-');
}

/** True only where it is certain. A process elsewhere is judged by the age of its file instead. */
export function ownerIsGone(name: string): boolean {
  const [, pid, machine] = name.split('-');
  if (machine !== MACHINE || !(Number(pid) > 0)) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return errnoOf(error) === 'ESRCH';
  }
}
