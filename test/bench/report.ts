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
