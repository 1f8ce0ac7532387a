import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installDependencies, ROOT, run } from './lib/project.mjs';

if (!existsSync(join(ROOT, 'node_modules'))) installDependencies();
run(process.execPath, ['scripts/build.mjs']);
const { createVSIX } = await import('@vscode/vsce');
await createVSIX({
  cwd: ROOT,
  packagePath: `${ROOT}decision-panel.vsix`,
  // Everything is bundled.
  dependencies: false,
  // With a `repository` in package.json, drop these two, and the Marketplace page gets the README's links and images.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
