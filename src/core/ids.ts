import { decodeTime, isValid, monotonicFactory } from 'ulid';
import { invalid } from '../util/errors';
import { quote } from '../util/text';

/** Made on first use, because it loads the random source. */
let nextUlid: (() => string) | undefined;

// These patterns also keep an id from naming a path.
const PACKET_ID = /^D-[A-Z0-9][A-Z0-9_-]{0,63}$/;
const LIST_ID = /^L-[A-Z0-9]{1,64}$/;
const TASK_ID = /^[A-Za-z0-9#][A-Za-z0-9._#-]{0,79}$/;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

export function mintId(prefix: 'D' | 'L' | 'T'): string {
  nextUlid ??= monotonicFactory();
  return `${prefix}-${nextUlid()}`;
}

function canonical(pattern: RegExp, value: unknown): string | undefined {
  const id = typeof value === 'string' ? value.trim().toUpperCase() : '';
  return pattern.test(id) ? id : undefined;
}

export function asPacketId(value: unknown): string | undefined {
  return canonical(PACKET_ID, value);
}

export function asListId(value: unknown): string | undefined {
  return canonical(LIST_ID, value);
}

export function asTaskId(value: unknown): string | undefined {
  const id = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  return TASK_ID.test(id) && !WINDOWS_DEVICE.test(id) ? id : undefined;
}

/** Task ids ignore letter case, as the file systems of Windows and macOS do. */
export function taskKey(id: string): string {
  return id.toLowerCase();
}

/** No task is the same as no task. */
export function sameTask(a: string = '', b: string = ''): boolean {
  return taskKey(a) === taskKey(b);
}

export function requirePacketId(value: string, field: string): string {
  const id = asPacketId(value);
  if (!id) throw invalid(`${field}: ${quote(value)} is not a decision id. Send the "D-…" id that you were given.`);
  return id;
}

export function requireListOrPacketId(value: string, field: string): string {
  const id = asListId(value) ?? asPacketId(value);
  if (!id) throw invalid(`${field}: ${quote(value)} is not an id. Send a list's "L-…" id or a decision's "D-…" id.`);
  return id;
}

export function requireTaskId(value: string, field: string): string {
  const id = asTaskId(value);
  if (id) return id;
  throw invalid(
    `${field}: ${quote(value)} cannot be a task id. Send up to 80 letters, digits, ".", "_", "-" or "#", starting with a letter, a digit or "#", such as "fix-login".`,
  );
}

/** When an id was minted, in milliseconds. Sequential ids do not say. */
export function mintedAt(id: string): number | undefined {
  const ulid = id.slice(2);
  return /^[0-7]/.test(ulid) && isValid(ulid) ? decodeTime(ulid) : undefined;
}
