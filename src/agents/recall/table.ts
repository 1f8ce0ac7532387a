// A file of JSON lines in which one line is found without parsing the others. A hook has a few milliseconds.
import { openSync, readSync } from 'node:fs';

const LINE_FEED = 0x0a;
const LENGTH_BYTES = 12;
/** Few records are longer. */
const RECORD_BYTES = 2048;

/** It starts with one of the control characters, which JSON never has, so a search skips most lines at full speed. */
function labelOf(key: string): string {
  const hash = key.length + (key.codePointAt(key.length >> 1) ?? 0);
  return `${String.fromCharCode(14 + (hash % 18))}${JSON.stringify(key)}\t`;
}

/** The length of the next two parts, a header, values by key, and then records, which are found by their offset. */
export function writeTable(header: object, values: Map<string, unknown>, records: string[] = []): Buffer {
  const keyed = [...values].map(([key, value]) => `${labelOf(key)}${JSON.stringify(value)}\n`).join('');
  const head = `${JSON.stringify(header)}\n${keyed}`;
  return Buffer.from(String(Buffer.byteLength(head)).padEnd(LENGTH_BYTES) + head + records.join(''));
}

/** Gives up to `length` bytes. */
type Source = (start: number, length: number) => Buffer;

export class Table<Header> {
  readonly header: Header;
  private readonly head: Buffer;

  /** Throws unless the bytes came from `writeTable`. */
  private constructor(private readonly source: Source) {
    this.head = source(LENGTH_BYTES, Number(source(0, LENGTH_BYTES).toString()));
    this.header = lineAt(this.head, 0);
  }

  static of<Header>(bytes: Buffer): Table<Header> {
    return new Table((start, length) => bytes.subarray(start, start + length));
  }

  /** The file stays open for its records, which are most of it and are read only when needed. */
  static open<Header>(file: string): Table<Header> | undefined {
    try {
      const descriptor = openSync(file, 'r');
      return new Table((start, length) => {
        const bytes = Buffer.allocUnsafe(length);
        return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
      });
    } catch {
      return undefined;
    }
  }

  get<Value>(key: string): Value | undefined {
    const label = Buffer.from(labelOf(key));
    const at = this.head.indexOf(label);
    return at < 0 ? undefined : lineAt<Value>(this.head, at + label.length);
  }

  recordAt<Value>(offset: number): Value {
    for (let length = RECORD_BYTES; ; length *= 4) {
      const bytes = this.source(LENGTH_BYTES + this.head.length + offset, length);
      if (bytes.length < length || bytes.includes(LINE_FEED)) return lineAt(bytes, 0);
    }
  }
}

function lineAt<Value>(bytes: Buffer, start: number): Value {
  return JSON.parse(bytes.toString('utf8', start, bytes.indexOf(LINE_FEED, start))) as Value;
}
