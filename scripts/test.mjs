// Installs what the tests need and runs them all.
import { chromium, codeServer } from './lib/editors.mjs';
import { installDependencies, run } from './lib/project.mjs';

installDependencies();
run(process.execPath, ['scripts/package.mjs']);
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run']);
if (codeServer()) chromium();
run(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', '--project=editor']);
