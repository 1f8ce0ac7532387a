import { defineConfig } from 'vitest/config';
import { leftOut } from './test/support/leftOut.mts';

export default defineConfig({
  test: {
    include: ['test/{unit,store,surfaces}/**/*.test.ts'],
    reporters: ['default', leftOut],
    // By default Vitest leaves one core free, which on two cores is half of them.
    maxWorkers: '100%',
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000, interval: 20 } },
  },
});
