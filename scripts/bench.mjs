// Measures the product and each baseline in one run, and prints the table. Arguments go to Playwright, as in `-g start-up`.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { installDependencies, playwright, run } from './lib/project.mjs';

installDependencies();
run(process.execPath, ['scripts/package.mjs'], { stdio: ['ignore', 'ignore', 'inherit'] });
const folder = mkdtempSync(join(tmpdir(), 'dp-bench-'));
const file = join(folder, 'rows.jsonl');
run(process.execPath, playwright('bench', process.argv.slice(2)), {
  env: { ...process.env, BENCH_ROWS: file },
});

const figure = (value) => String(value >= 100 ? Math.round(value) : Number(value.toPrecision(value >= 1 ? 3 : 2)));
const rows = readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .map((line) => {
    const { what, unit, ours, baseline, target } = JSON.parse(line);
    const ratio = baseline && ours / baseline[1];
    const verdict =
      target === undefined
        ? ''
        : `≤ ${target}${baseline ? '×' : ` ${unit}`}: ${(ratio ?? ours) <= target ? 'met' : '**missed**'}`;
    return [
      what,
      `${figure(ours)} ${unit}`,
      baseline ? `${baseline[0]}: ${figure(baseline[1])} ${unit}` : '',
      baseline ? `${figure(ratio)}×` : '',
      verdict,
    ];
  });
rmSync(folder, { recursive: true });

console.log(
  `\n${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}, Node ${process.versions.node}\n`,
);
for (const cells of [['What', 'Ours', 'Baseline', 'Ratio', 'Target'], Array(5).fill('---'), ...rows])
  console.log(`| ${cells.join(' | ')} |`);
