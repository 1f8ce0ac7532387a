import { randomUUID } from 'node:crypto';
import { invalid, tooLarge } from './errors';
import { isLongNumber, parseExactly } from './parseExactly';
import { MAX_NESTING } from './sizes';

export type JsonObject = Record<string, unknown>;

export const MERGE_CONFLICT = 'holds an unsettled git merge conflict';

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isLongNumber(value);
}

/** The object without its undefined fields. */
export function compact<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as T;
}

export function formatJson(value: unknown): string {
  // JSON.stringify cannot write digits as they are, so a long number passes through it as a marked string.
  let mark = '';
  const marked = (_key: string, field: unknown): unknown =>
    isLongNumber(field) ? `${(mark ||= randomUUID())}${field.literal}` : field;
  const text = JSON.stringify(value, marked, 2);
  return `${mark ? text.replace(new RegExp(`"${mark}([^"]+)"`, 'g'), '$1') : text}\n`;
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Decodes UTF-8 or UTF-16, with or without a byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = [bytes[0], bytes[1]];
  try {
    if ((first === 0xff && second === 0xfe) || (first && second === 0))
      return new TextDecoder('utf-16le', { fatal: true }).decode(bytes);
    if ((first === 0xfe && second === 0xff) || (first === 0 && second))
      return new TextDecoder('utf-16le', { fatal: true }).decode(Buffer.from(bytes).swap16());
    return utf8.decode(bytes);
  } catch {
    throw invalid('is not valid UTF-8 or UTF-16 text. Save it as UTF-8');
  }
}

/**
 * Parses JSON as people save it: comments, trailing commas and a code fence are fine.
 * An error's message is a phrase that follows the name of the file or input.
 */
export function parseJson(text: string): unknown {
  refuseDeepNesting(text);
  const plain = parsePlainly(text);
  if (plain !== undefined) return plain;
  if (text.trim() === '') throw invalid('is empty');
  const unmarked = text.replace(/^\ufeff+/, '');
  if (/^<{7,}( |\r?$)/m.test(unmarked)) throw invalid(MERGE_CONFLICT);
  return parseExactly(withoutFence(unmarked));
}

/** A model may wrap JSON in a Markdown code fence. The lines keep their numbers. */
function withoutFence(text: string): string {
  const trimmed = text.trimEnd();
  const [opening, before = ''] = /^(\s*)```(?:json[c5]?)?/i.exec(trimmed) ?? [];
  return opening && trimmed.endsWith('```') ? before + trimmed.slice(opening.length, -3) : text;
}

const MAY_HOLD_LONG_NUMBER = /[:,[]\s*-?\d(?:[\d.]{15}|[\d.]*[eE])/;

/** The quick way. Undefined if it fails, or if it may have dropped a repeated key or some digits. */
function parsePlainly(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    const parsed = tally(value, { keys: 0, numbers: 0 });
    const exact = parsed.keys === countKeyEnds(text) && (parsed.numbers === 0 || !MAY_HOLD_LONG_NUMBER.test(text));
    return exact ? value : undefined;
  } catch {
    return undefined;
  }
}

interface Tally {
  keys: number;
  numbers: number;
}

function tally(value: unknown, counts: Tally): Tally {
  if (typeof value === 'number') counts.numbers++;
  else if (Array.isArray(value)) for (const item of value) tally(item, counts);
  else if (typeof value === 'object') {
    for (const key in value) {
      counts.keys++;
      tally((value as JsonObject)[key], counts);
    }
  }
  return counts;
}

/** Counts colons that follow a quote: one for each key as written, and perhaps some inside strings. */
function countKeyEnds(text: string): number {
  let count = 0;
  for (let colon = text.indexOf(':'); colon !== -1; colon = text.indexOf(':', colon + 1)) {
    let before = colon - 1;
    while (text.charCodeAt(before) <= 0x20) before--;
    if (text[before] === '"') count++;
  }
  return count;
}

function countUpTo(text: string, character: string, most: number): number {
  let count = 0;
  for (let at = text.indexOf(character); at !== -1 && count <= most; at = text.indexOf(character, at + 1)) count++;
  return count;
}

function refuseDeepNesting(text: string): void {
  if (countUpTo(text, '{', MAX_NESTING) + countUpTo(text, '[', MAX_NESTING) <= MAX_NESTING) return;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      for (at++; at < text.length && text[at] !== '"' && text[at] !== '\n'; at++) if (text[at] === '\\') at++;
    } else if (character === '/' && text[at + 1] === '/') {
      while (at < text.length && text[at] !== '\n' && text[at] !== '\r') at++;
    } else if (character === '/' && text[at + 1] === '*') {
      const end = text.indexOf('*/', at + 2);
      at = end === -1 ? text.length : end + 1;
    } else if (character === '}' || character === ']') {
      depth = Math.max(0, depth - 1);
    } else if ((character === '{' || character === '[') && ++depth > MAX_NESTING) {
      throw tooLarge(`is nested deeper than the limit of ${MAX_NESTING} levels`);
    }
  }
}
