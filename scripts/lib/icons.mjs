// The codicon font would be 61 KB of the package, for a few dozen icons. This makes a style sheet of those alone.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transform } from 'esbuild';
import { ROOT } from './project.mjs';

const NAMES = join(ROOT, 'src/protocol/icons.ts');
const CODICONS = join(ROOT, 'node_modules/@vscode/codicons/src');

async function styleSheet() {
  const { code } = await transform(readFileSync(NAMES, 'utf8'), { loader: 'ts' });
  const { ICON_NAMES } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  // An icon has several names, and a file under one of them.
  const synonyms = Object.values(JSON.parse(readFileSync(join(CODICONS, 'template/mapping.json'), 'utf8')));
  const rules = ICON_NAMES.map((name) => {
    const files = synonyms.find((names) => names.includes(name))?.map((each) => `icons/${each}.svg`);
    const file = files?.find((each) => existsSync(join(CODICONS, each)));
    if (!file) throw new Error(`"${name}" in ${NAMES} is not a codicon.`);
    return `.codicon-${name} { --icon: url('./${file}'); }`;
  });
  return rules.join('\n');
}

/** Serves `@import 'used-icons'`. */
export const usedIcons = {
  name: 'used-icons',
  setup(plugin) {
    plugin.onResolve({ filter: /^used-icons$/ }, ({ path }) => ({ path, namespace: 'icons' }));
    plugin.onLoad({ filter: /./, namespace: 'icons' }, async () => ({
      contents: await styleSheet(),
      loader: 'css',
      resolveDir: CODICONS,
      watchFiles: [NAMES],
    }));
  },
};
