// Runs the quick tests on Windows' own Node, under Wine. Arguments go to Vitest.
import { installDependencies, run } from './lib/project.mjs';
import { missingForWine, windowsNode } from './lib/wine.mjs';

const missing = missingForWine();
if (missing) {
  console.error(missing);
  process.exit(1);
}

installDependencies();
run(process.execPath, ['scripts/build.mjs']);
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/support/wine/vitest.config.mts'];
process.exitCode = (await windowsNode()([...vitest, ...process.argv.slice(2)])) ?? 1;
