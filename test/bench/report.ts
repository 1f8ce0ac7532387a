import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export interface Row {
  what: string;
  unit: string;
  ours: number;
  baseline?: [name: string, value: number];
  /** A ratio where there is a baseline, and otherwise a value in `unit`. */
  target?: number;
}

/** scripts/bench.mjs makes the table from these. */
export function report(row: Row) {
  if (![row.ours, row.baseline?.[1] ?? 0].every(Number.isFinite)) throw new Error(`${row.what} was not measured.`);
  const line = JSON.stringify(row);
  if (process.env.BENCH_ROWS) appendFileSync(process.env.BENCH_ROWS, `${line}\n`);
  else console.log(line);
}

/** A whole Node process, which must succeed. */
export function timedNode(cwd: string, args: string[], input = '', TMPDIR?: string) {
  const start = performance.now();
  // Variables such as NODE_EXTRA_CA_CERTS slow Node's start, which would flatter the ratio.
  const env = { PATH: process.env.PATH, TMPDIR };
  const stdout = execFileSync(process.execPath, args, { input, cwd, env, encoding: 'utf8' });
  return { ms: performance.now() - start, stdout };
}
