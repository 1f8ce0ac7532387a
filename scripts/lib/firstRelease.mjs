// The first release as its users have it, built from this repository's history.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, installedOnce } from './installs.mjs';
import { run } from './project.mjs';

const COMMIT = '13888e5';
const FOLDER = join(CACHE, `release-${COMMIT}`);

export const FIRST_VSIX = join(FOLDER, 'decision-panel.vsix');
export const FIRST_CLI = join(FOLDER, 'dist/cli.js');

export function buildFirstRelease() {
  installedOnce(FOLDER, (cwd) => {
    mkdirSync(cwd);
    run('git', ['archive', '--output', join(cwd, 'source.tar'), COMMIT]);
    run('tar', ['-xf', 'source.tar'], { cwd });
    run('npm', ['run', '--silent', 'package'], { cwd });
  });
}
