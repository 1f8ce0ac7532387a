import { LIMITS } from '../core/limits';
import { readingInput } from '../operations/inputText';
import { requestTooLarge } from '../operations/run';
import { decodeText } from '../util/json';

/** Stops reading as soon as the input is past the limit. */
export async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.requestBytes) throw requestTooLarge();
    chunks.push(chunk);
  }
  return readingInput(() => decodeText(Buffer.concat(chunks)));
}
