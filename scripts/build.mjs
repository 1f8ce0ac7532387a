// Bundles each src/**/NAME.entry.ts into dist/NAME.js, and each webview/NAME/main.* into dist/webview/NAME.js.
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { context } from 'esbuild';
import { inChunks } from './lib/chunks.mjs';
import { generate, watchSchemas } from './lib/generate.mjs';
import { usedIcons } from './lib/icons.mjs';
import { writeNotices } from './lib/notices.mjs';
import { ROOT } from './lib/project.mjs';

const watch = process.argv.includes('--watch');
const dist = join(ROOT, 'dist');

function find(folder, pattern) {
  const files = readdirSync(join(ROOT, folder), { recursive: true });
  return files.filter((file) => pattern.test(file.replaceAll('\\', '/'))).map((file) => join(ROOT, folder, file));
}

/** `import('./NAME.entry')` loads that bundle on first use instead of taking its code in. */
const lazyBundles = {
  name: 'lazy-bundles',
  setup(plugin) {
    plugin.onResolve({ filter: /\.entry$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' ? { path: `./${basename(path, '.entry')}.js`, external: true } : undefined,
    );
  },
};

/** All bundles share one copy of each, which loads on first use. The validators would be a fifth of any bundle. */
const LAZY_LIBRARIES = { validators: /\/validators\.generated$/, globs: /^picomatch\/posix$/ };
const lazyLibraries = {
  name: 'lazy-libraries',
  setup(plugin) {
    for (const [path, filter] of Object.entries(LAZY_LIBRARIES))
      plugin.onResolve({ filter }, ({ kind }) => (kind === 'entry-point' ? undefined : { path, namespace: 'lazy' }));
    plugin.onResolve({ filter: /./, namespace: 'lazy' }, ({ path }) => ({ path, external: true }));
    plugin.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `export default new Proxy({}, { get: (_, name) => require('./${path}.js')[name] })`,
    }));
  },
};

/** The panel, the terminal and the reader of questions share one copy of the Markdown parser. */
const oneParser = {
  name: 'one-parser',
  setup(plugin) {
    plugin.onResolve({ filter: /^markdown-it$/ }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { path: './parser.js', external: true },
    );
  },
};

/** esbuild copies the whole API object for each file that imports it, which slows activation. This takes what is used. */
const oneVscode = {
  name: 'one-vscode',
  setup(plugin) {
    plugin.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'api' ? { path, external: true } : { path, namespace: 'api' },
    );
    plugin.onLoad({ filter: /./, namespace: 'api' }, () => {
      const watchFiles = find('src/editor', /\.ts$/);
      const used = watchFiles.flatMap((file) => readFileSync(file, 'utf8').match(/(?<=\bvscode\s*\.)\w+/g) ?? []);
      return { contents: `export const { ${[...new Set(used)].join()} } = require('vscode')`, watchFiles };
    });
  },
};

/** jsonc-parser fills a table for its formatter as it loads, which takes 3 ms. Nothing here uses the formatter. */
const noFormatterTable = {
  name: 'no-formatter-table',
  setup(plugin) {
    plugin.onResolve({ filter: /^\.\/string-intern$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, `${path}.js`),
      sideEffects: false,
    }));
  },
};

/** The MCP server checks no input through its library, so it takes the smaller of the two validators on offer there. */
const smallMcpValidator = {
  name: 'small-mcp-validator',
  setup(plugin) {
    plugin.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, ({ path }) => ({
      path,
      namespace: 'shims',
    }));
    plugin.onLoad({ filter: /./, namespace: 'shims' }, () => ({
      resolveDir: ROOT,
      contents: `export { default as process } from 'node:process';
        export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';`,
    }));
  },
};

const shared = {
  absWorkingDir: ROOT,
  bundle: true,
  minify: !watch,
  sourcemap: watch,
  metafile: true,
  logLevel: watch ? 'info' : 'warning',
};
const node = {
  ...shared,
  outdir: dist,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Its build for Node is CommonJS, from which nothing unused can be left out.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  supported: { 'dynamic-import': false },
  plugins: [lazyBundles, lazyLibraries, oneParser, oneVscode, noFormatterTable, smallMcpValidator],
};
const entries = find('src', /\.entry\.ts$/).map((file) => ({ in: file, out: basename(file, '.entry.ts') }));
entries.push(
  { in: 'src/core/validators.generated.js', out: 'validators' },
  { in: 'markdown-it', out: 'parser' },
  { in: 'picomatch/posix', out: 'globs' },
);
const pages = find('webview', /^[^/]+\/main\.(tsx?|css)$/).map((file) => ({ in: file, out: basename(dirname(file)) }));
const builds = [
  { ...node, entryPoints: entries.filter(({ out }) => out === 'cli'), banner: { js: '#!/usr/bin/env node' } },
  inChunks({ ...node, entryPoints: entries.filter(({ out }) => out === 'extension') }),
  { ...node, entryPoints: entries.filter(({ out }) => out !== 'cli' && out !== 'extension') },
  {
    ...shared,
    entryPoints: pages,
    outdir: join(dist, 'webview'),
    target: 'chrome120',
    loader: { '.svg': 'dataurl' },
    plugins: [usedIcons],
  },
];

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
await generate({ tracked: process.argv.includes('--manifest') });
copyFileSync(join(ROOT, 'src/core/api.ts'), join(dist, 'api.d.ts'));

const contexts = await Promise.all(builds.map((options) => context(options)));
const results = await Promise.all(contexts.map((build) => build.rebuild()));
chmodSync(join(dist, 'cli.js'), 0o755);
writeNotices(
  results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  join(dist, 'THIRD-PARTY-NOTICES.txt'),
);
await Promise.all(contexts.map((build) => (watch ? build.watch() : build.dispose())));
if (watch) await watchSchemas();
