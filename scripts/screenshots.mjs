// Makes the README's recording and the docs' screenshots from the real product. Arguments go to Playwright.
import { installDependencies, run, which } from './lib/project.mjs';

if (!which('ffmpeg')) throw new Error('The recording needs ffmpeg on PATH.');
installDependencies();
run(process.execPath, ['scripts/package.mjs']);
run(process.execPath, [
  'node_modules/@playwright/test/cli.js',
  'test',
  '--project=screenshots',
  ...process.argv.slice(2),
]);
