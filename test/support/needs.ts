// What a test can need that a system may not have. Linux lacks none of it, so nothing is ever left out there.
import { TestRunner } from 'vitest';

export const ON_WINDOWS = process.platform === 'win32';
/** Only `npm run test:windows` sets it. */
const UNDER_WINE = ON_WINDOWS && process.env.TESTS_UNDER_WINE === '1';

const LACKING = {
  git: UNDER_WINE,
  // Wine reports that it has made one, and has not.
  'symbolic links': UNDER_WINE,
  // Wine removes one only when its watch has ended, and tells the watch nothing. Windows refuses to move its parent.
  'moving and removing watched folders': ON_WINDOWS,
  sh: ON_WINDOWS,
  'POSIX signals': ON_WINDOWS,
  'POSIX permissions': ON_WINDOWS,
  // The `script` of macOS refuses the socket that Node gives it as stdin.
  "util-linux's script": process.platform !== 'linux',
};

export function has(feature: keyof typeof LACKING) {
  return !LACKING[feature];
}

/** Ends the running test as skipped, with this reason, on a system without the feature. */
export function needs(feature: keyof typeof LACKING) {
  if (!has(feature)) TestRunner.getCurrentTest()!.context.skip(`needs ${feature}`);
}
