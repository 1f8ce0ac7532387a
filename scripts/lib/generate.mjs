// Derives the validators and the manifest's `contributes` from the source.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { ROOT } from './project.mjs';

const SOURCES = `
  export { CATALOGUE, methodName } from './src/operations/catalogue';
  export { LIST_RECORD_SCHEMA } from './src/core/list';
  export { MESSAGE_SCHEMAS } from './src/editor/panel/messageSchemas';
`;

/** The sources import the validators that are about to be made from them, so those are left empty here. */
const withoutValidators = {
  name: 'without-validators',
  setup(plugin) {
    plugin.onResolve({ filter: /validators\.generated$/ }, ({ path }) => ({ path, namespace: 'empty' }));
    plugin.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: 'export default {}' }));
  },
};

async function loadSources() {
  const { outputFiles } = await build({
    stdin: { contents: SOURCES, resolveDir: ROOT },
    bundle: true,
    write: false,
    platform: 'node',
    mainFields: ['module', 'main'],
    plugins: [withoutValidators],
  });
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports;
}

function writeIfChanged(file, text) {
  const path = join(ROOT, file);
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

export async function generateValidators() {
  const { CATALOGUE, LIST_RECORD_SCHEMA, MESSAGE_SCHEMAS } = await loadSources();
  const schemas = [
    ...CATALOGUE.map(({ name, schema }) => [name, schema]),
    ['listRecord', LIST_RECORD_SCHEMA],
    ...Object.entries(MESSAGE_SCHEMAS).map(([type, schema]) => [`message_${type}`, schema]),
  ];
  const ajv = new Ajv({ code: { source: true, esm: true }, messages: false });
  for (const [name, schema] of schemas) ajv.addSchema(schema, name);
  const names = schemas.map(([name]) => name);
  const code = standaloneCode(ajv, Object.fromEntries(names.map((name) => [name, name])));
  writeIfChanged('src/core/validators.generated.js', `${code}\nexport default { ${names.join(', ')} };\n`);
}

function merge(into, from) {
  if (Array.isArray(from)) return [...(into ?? []), ...from];
  if (typeof from !== 'object' || from === null) return from;
  const merged = { ...into };
  for (const [key, value] of Object.entries(from)) merged[key] = merge(merged[key], value);
  return merged;
}

/** The generated fields of package.json: each area's file in manifest/, and the catalogue's tools and commands. */
export async function manifestFields() {
  const { CATALOGUE, methodName } = await loadSources();
  const areas = readdirSync(join(ROOT, 'manifest'))
    .sort()
    .map((name) => JSON.parse(readFileSync(join(ROOT, 'manifest', name), 'utf8')));
  const operations = {
    activationEvents: CATALOGUE.map((operation) => `onCommand:decisionPanel.${methodName(operation)}`),
    contributes: {
      languageModelTools: CATALOGUE.filter(({ tool }) => tool).map(({ name, title, description, schema }) => ({
        name,
        displayName: title,
        toolReferenceName: name,
        canBeReferencedInPrompt: true,
        icon: '$(checklist)',
        userDescription: `${description.split('. ')[0]}.`,
        modelDescription: description,
        inputSchema: schema,
      })),
    },
  };
  return [...areas, operations].reduce(merge, {});
}

export async function generateManifest() {
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  writeIfChanged('package.json', `${JSON.stringify({ ...manifest, ...(await manifestFields()) }, null, 2)}\n`);
}
