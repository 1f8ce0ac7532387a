import { createHash } from 'node:crypto';

export function digestOf(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}

export function digestOfJson(value: unknown): string {
  return digestOf(JSON.stringify(value));
}
