// Installs what the tests need and runs them all.
import { chromium, codeServer } from './lib/editors.mjs';
import { installDependencies, playwright, run } from './lib/project.mjs';

installDependencies();
run(process.execPath, ['scripts/package.mjs']);
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run']);
if (codeServer()) chromium();
run(process.execPath, playwright('editor'));
