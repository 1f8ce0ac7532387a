// Makes the README's recording and the docs' screenshots from the real product. Arguments go to Playwright.
import { installDependencies, playwright, run, which } from './lib/project.mjs';

if (!which('ffmpeg')) throw new Error('The recording needs ffmpeg on PATH.');
installDependencies();
run(process.execPath, ['scripts/package.mjs']);
run(process.execPath, playwright('screenshots', process.argv.slice(2)));
