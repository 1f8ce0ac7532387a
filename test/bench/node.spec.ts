import { expect, test } from '@playwright/test';
import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Project, ROOT } from '../support/project';
import { fillHistory } from './history';
import { median, report } from './report';

let none: Project, thousand: Project, tenThousand: Project;

function measure(job: string, ...projects: Project[]) {
  const args = ['--expose-gc', join(none.root, 'worker.js'), job, ...projects.map(({ root }) => root)];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

test.beforeAll(() => {
  [none, thousand, tenThousand] = [0, 1000, 10_000].map((count) => fillHistory(new Project(), count));
  buildSync({
    entryPoints: [join(__dirname, 'worker.ts')],
    outdir: none.root,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
  });
});

test.afterAll(() => [none, thousand, tenThousand].forEach((project) => project.remove()));

test('loading and searching', () => {
  const runs = Array.from({ length: 11 }, () => ({
    bare: measure('bare', tenThousand),
    large: measure('load', tenThousand),
    small: measure('load', thousand),
  }));
  expect([runs[0].large.count, runs[0].small.count]).toEqual([10_000, 1000]);
  const of = (job: 'bare' | 'large' | 'small', figure = 'ms') => median(runs.map((run) => run[job][figure]));
  const loop: [string, number] = ['a bare read-and-parse loop', of('bare')];
  const warm = measure('warm', tenThousand);
  report({ what: 'Loading 10,000 decisions', unit: 'ms', ours: of('large'), baseline: loop, target: 1.5 });
  report({ what: 'One new decision among them', unit: 'ms', ours: warm.added, baseline: loop, target: 0.1 });
  report({ what: 'One search, index warm', unit: 'ms', ours: warm.search, baseline: loop, target: 0.1 });
  report({
    what: 'Loading 10,000, time',
    unit: 'ms',
    ours: of('large'),
    baseline: ['loading 1,000', of('small')],
    target: 12,
  });
  report({
    what: 'Loading 10,000, memory',
    unit: 'MB',
    ours: of('large', 'megabytes'),
    baseline: ['loading 1,000', of('small', 'megabytes')],
    target: 12,
  });
});

test('operations', () => {
  const [small, large] = measure('operations', none, tenThousand);
  for (const [name, what] of Object.entries({
    ask: 'Ask',
    resume: 'Resume',
    answer: 'Answer',
    next_task: '`next_task`',
  }))
    report({
      what: `${what}, with 10,000 resolved`,
      unit: 'ms',
      ours: large[name],
      baseline: ['the same with none', small[name]],
      target: 1.2,
    });
});

test('the package', () => {
  report({
    what: 'The .vsix',
    unit: 'KB',
    ours: statSync(join(ROOT, 'decision-panel.vsix')).size / 1000,
    target: 1000,
  });
});
