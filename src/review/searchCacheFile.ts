// A file of the search's cache: a digest, a line of JSON, and integers. One that is damaged, or that another build or
// another Node wrote, counts as missing, since those may read a packet or stem a word otherwise.
import { readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pruneCache, saveCache } from '../store/cache';
import { digestOf } from '../util/digest';
import { unlessItFails } from '../util/fs';

const SEAL_LENGTH = digestOf('').length;

function sealOf(content: Buffer): string {
  return digestOf(`${process.version} ${statSync(__filename).ctimeMs} ${digestOf(content)}`);
}

export function loadSealed<T>(file: string): [json: T, integers: Int32Array] | undefined {
  return unlessItFails(() => {
    const bytes = readFileSync(file);
    const content = bytes.subarray(SEAL_LENGTH);
    if (bytes.toString('utf8', 0, SEAL_LENGTH) !== sealOf(content)) return undefined;
    const end = content.indexOf('\n');
    // The copy is aligned, as integers must be.
    const { buffer } = new Uint8Array(content.subarray(end + 1));
    return [JSON.parse(content.toString('utf8', 0, end)) as T, new Int32Array(buffer)];
  });
}

/** Does nothing where it cannot write. */
export function saveSealed(file: string, json: unknown, integers: Int32Array = new Int32Array()): void {
  unlessItFails(() => {
    const content = Buffer.concat([Buffer.from(`${JSON.stringify(json)}\n`), Buffer.from(integers.buffer)]);
    saveCache(file, Buffer.concat([Buffer.from(sealOf(content)), content]));
    pruneCache(dirname(dirname(file)));
  });
}
