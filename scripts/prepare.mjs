// Builds the package for npm, and mends what npm gets wrong in a global install from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installDependencies, ROOT, run } from './lib/project.mjs';

/** npm links the install folder to its temporary clone, unpacks the package through the link, and deletes the clone. */
function undoLinkToClone(prefix) {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'decision-panel');
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(ROOT)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (process.env.npm_config_global === 'true' && ROOT.includes('git-clone')) {
  undoLinkToClone(process.env.npm_config_global_prefix);
  // npm has not installed the build tools either.
  process.env.npm_config_global = 'false';
  installDependencies();
}
run(process.execPath, ['scripts/build.mjs']);
