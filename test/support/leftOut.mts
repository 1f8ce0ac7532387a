// Says how many tests a system has left out, for each need that it lacks.
import type { Reporter, TestModule } from 'vitest/node';

export const leftOut: Reporter = {
  onTestRunEnd(modules: readonly TestModule[]) {
    const counts = new Map<string, number>();
    for (const module of modules)
      for (const test of module.children.allTests('skipped')) {
        const result = test.result();
        const note = result.state === 'skipped' && result.note;
        if (note) counts.set(note, (counts.get(note) ?? 0) + 1);
      }
    for (const [note, count] of [...counts].sort((a, b) => b[1] - a[1])) console.log(`Left out: ${count} (${note})`);
  },
};
