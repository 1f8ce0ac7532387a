// Keeps oversized messages from the SDK, which would parse them whole or drop the connection.
import { Transform, type TransformCallback } from 'node:stream';
import { LIMITS } from '../core/limits';
import { requestTooLarge } from '../operations/run';
import { CodedError, tooLarge } from '../util/errors';
import { unlessItFails } from '../util/fs';
import type { JsonObject } from '../util/json';
import { fieldsOf } from '../util/lenient';

/** The protocol's own fields come on top of the limits, which `runOperation` applies exactly. */
const MAX_BYTES = LIMITS.requestBytes + 64 * 1024;
const MAX_DEPTH = LIMITS.nesting + 8;
const MAX_OUTLINE_BYTES = 4096;

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

/** One message as it arrives. Past a limit, only its top level is kept, so that it can still be answered. */
class Line {
  chunks: Buffer[] = [];
  refusal: CodedError | undefined;
  private readonly outline: number[] = [];
  private size: number = 0;
  private depth: number = 0;
  private inString: boolean = false;
  private escaped: boolean = false;

  add(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; at++) this.scan(chunk[at] ?? 0);
    this.size += chunk.length;
    if (this.size > MAX_BYTES) this.refusal ??= requestTooLarge();
    if (this.refusal) this.chunks = [];
    else this.chunks.push(chunk);
  }

  private scan(byte: number): void {
    const before = this.depth;
    if (this.escaped) this.escaped = false;
    else if (byte === QUOTE) this.inString = !this.inString;
    else if (this.inString) this.escaped = byte === BACKSLASH;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) this.depth++;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) this.depth--;
    if (Math.min(before, this.depth) <= 1 && this.outline.length < MAX_OUTLINE_BYTES) this.outline.push(byte);
    if (this.depth > MAX_DEPTH)
      this.refusal ??= tooLarge(
        `The input is nested deeper than the limit of ${LIMITS.nesting} levels. Send a flatter one.`,
      );
  }

  /** The message with every nested value emptied. */
  topLevel(): JsonObject {
    return fieldsOf(unlessItFails((): unknown => JSON.parse(Buffer.from(this.outline).toString())));
  }
}

/** Passes on whole lines that are within the limits, and reports each other one. */
export function limitMessages(refuse: (message: JsonObject, reason: CodedError) => void): Transform {
  let line = new Line();
  return new Transform({
    transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
      for (let start = 0; start < chunk.length;) {
        const end = chunk.indexOf('\n', start) + 1;
        line.add(chunk.subarray(start, end || undefined));
        if (end === 0) break;
        if (line.refusal) refuse(line.topLevel(), line.refusal);
        else this.push(Buffer.concat(line.chunks));
        line = new Line();
        start = end;
      }
      done();
    },
  });
}
