import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagedPage } from './lib/packagedPages.mjs';
import { installDependencies, ROOT, run } from './lib/project.mjs';

if (!existsSync(join(ROOT, 'node_modules'))) installDependencies();
run(process.execPath, ['scripts/build.mjs']);

const hasAddress = 'repository' in JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const [readmePath, changelogPath] = ['README.md', 'CHANGELOG.md'].map((name) => {
  writeFileSync(join(ROOT, 'dist', name), packagedPage(name, hasAddress));
  return `dist/${name}`;
});
const { createVSIX } = await import('@vscode/vsce');
await createVSIX({
  cwd: ROOT,
  packagePath: `${ROOT}decision-panel.vsix`,
  // Everything is bundled.
  dependencies: false,
  readmePath,
  changelogPath,
  allowMissingRepository: true,
  rewriteRelativeLinks: hasAddress,
});
