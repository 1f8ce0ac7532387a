import { mergeConfig } from 'vitest/config';
import ordinary from '../../../vitest.config.mts';

export default mergeConfig(ordinary, {
  test: {
    env: { TESTS_UNDER_WINE: '1' },
    setupFiles: ['test/support/wine/withoutGit.ts'],
    // A process takes several times as long to start.
    testTimeout: 600_000,
    expect: { poll: { timeout: 45_000 } },
  },
});
