// Lenient readers for single fields of files that people and scripts write.
import { readDate } from './dates';
import { isObject, type JsonObject } from './json';
import { isLongNumber } from './parseExactly';
import { quote } from './text';

/** Non-blank text. A number or boolean counts as its spelling. */
export function textOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim() === '' ? undefined : value;
  if (isLongNumber(value)) return value.literal;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
}

/** Like `textOf`, but not for a number whose spelling is lost: 3.10 has become 3.1, and a huge one has lost digits. */
export function exactTextOf(value: unknown): string | undefined {
  return typeof value === 'number' && !Number.isSafeInteger(value) ? undefined : textOf(value);
}

export function keywordOf<T extends string>(value: unknown, known: readonly T[]): T | undefined {
  const word = textOf(value)?.trim().toLowerCase() as T;
  return known.includes(word) ? word : undefined;
}

export function flagOf(value: unknown): boolean | undefined {
  if (value === undefined || typeof value === 'boolean') return value;
  if (keywordOf(value, ['true', 'yes', '1'])) return true;
  return keywordOf(value, ['false', 'no', '0']) ? false : undefined;
}

/** What is no object has no fields. */
export function fieldsOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** PowerShell writes a list of one as the item itself. */
export function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

export function textsOf(value: unknown): string[] {
  return listOf(value).flatMap((item) => textOf(item) ?? []);
}

/** Reads a true-or-false field, and adds to `causes` if it is there but unclear. */
export function statedFlag(raw: JsonObject, field: string, causes: string[]): boolean | undefined {
  const [flag, text] = [flagOf(raw[field]), textOf(raw[field])];
  if (flag === undefined && text !== undefined) causes.push(`has ${quote(text)} in "${field}". Write true or false`);
  return flag;
}

/** Reads a date field, and adds to `causes` if it is there but unclear. */
export function dateOf(raw: JsonObject, field: string, causes: string[]): string | undefined {
  const value = raw[field];
  // Windows PowerShell writes the result of Get-Date as an object.
  const stated = isObject(value) ? (value.value ?? value) : value;
  const text = typeof stated === 'object' && stated !== null ? JSON.stringify(stated) : textOf(stated);
  if (text === undefined) return undefined;
  const date = readDate(isLongNumber(stated) ? Number(stated.literal) : stated);
  if (!date) causes.push(`has an unclear date in "${field}": ${quote(text)}. Write it as 2026-01-31T09:00:00Z`);
  return date;
}
