// A bundle whose `import()` loads a part of it later, with one copy of the code that both need. esbuild splits only
// ES modules, and editors load extensions as CommonJS, so each file is converted afterwards.
import { writeFileSync } from 'node:fs';
import { transform } from 'esbuild';

function writeAsCommonJs({ platform, target, minify, supported, sourcemap }) {
  const options = { platform, target, minify, supported, sourcemap, format: 'cjs', banner: '"use strict";' };
  return {
    name: 'write-as-commonjs',
    setup(plugin) {
      plugin.onEnd(async ({ outputFiles = [] }) => {
        for (const { path, text } of outputFiles) writeFileSync(path, (await transform(text, options)).code);
      });
    },
  };
}

export function inChunks(options) {
  const sourcemap = options.sourcemap && 'inline';
  return {
    ...options,
    splitting: true,
    format: 'esm',
    chunkNames: 'extension-[name]',
    sourcemap,
    supported: {},
    write: false,
    plugins: [...options.plugins, writeAsCommonJs({ ...options, sourcemap })],
  };
}
