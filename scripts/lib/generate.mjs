// Derives the validators, and the tool entries of package.json, from the source.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build, context } from 'esbuild';
import { ROOT } from './project.mjs';

const SOURCES = `
  export { CATALOGUE, methodName } from './src/operations/catalogue';
  export { LIST_RECORD_SCHEMA } from './src/core/list';
  export { forHosts } from './src/util/schema';
  export { MESSAGE_SCHEMAS } from './src/protocol/panelMessages';
`;

/** The sources import the validators that are about to be made from them, so those are left empty here. */
const withoutValidators = {
  name: 'without-validators',
  setup(plugin) {
    plugin.onResolve({ filter: /validators\.generated$/ }, ({ path }) => ({ path, namespace: 'empty' }));
    plugin.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: 'export default {}' }));
  },
};

const SOURCES_BUILD = {
  stdin: { contents: SOURCES, resolveDir: ROOT },
  bundle: true,
  write: false,
  platform: 'node',
  mainFields: ['module', 'main'],
  plugins: [withoutValidators],
};

function exportsOf({ outputFiles }) {
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports;
}

async function loadSources() {
  return exportsOf(await build(SOURCES_BUILD));
}

function writeIfChanged(file, text) {
  const path = join(ROOT, file);
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

/** Ajv copies each schema into its code, and a validator has no use for the descriptions. */
function withoutDescriptions(schema) {
  const keep = (key, value) => (key === 'description' && typeof value === 'string' ? undefined : value);
  return JSON.parse(JSON.stringify(schema, keep));
}

function writeValidators({ CATALOGUE, LIST_RECORD_SCHEMA, MESSAGE_SCHEMAS }) {
  const schemas = [
    ...CATALOGUE.map(({ name, schema }) => [name, schema]),
    ['listRecord', LIST_RECORD_SCHEMA],
    ...Object.entries(MESSAGE_SCHEMAS).map(([type, schema]) => [`message_${type}`, schema]),
  ];
  const ajv = new Ajv({ code: { source: true, esm: true }, messages: false, allowUnionTypes: true });
  for (const [name, schema] of schemas) ajv.addSchema(withoutDescriptions(schema), name);
  const names = schemas.map(([name]) => name);
  const code = standaloneCode(ajv, Object.fromEntries(names.map((name) => [name, name])))
    // Nothing reads an error's schemaPath.
    .replace(/schemaPath:"[^"]*",/g, '');
  writeIfChanged('src/core/validators.generated.js', `${code}\nexport default { ${names.join(', ')} };\n`);
}

/** package.json with the catalogue's tools and activation events. The rest of it is edited by hand. */
function manifestWithTools({ CATALOGUE, forHosts, methodName }) {
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  // The editor activates for a contributed command by itself, so only operations have an onCommand event.
  manifest.activationEvents = [
    ...manifest.activationEvents.filter((event) => !event.startsWith('onCommand:')),
    ...CATALOGUE.map((operation) => `onCommand:decisionPanel.${methodName(operation)}`),
  ];
  manifest.contributes.languageModelTools = CATALOGUE.filter(({ tool }) => tool).map(
    ({ name, title, description, schema }) => ({
      name,
      displayName: title,
      toolReferenceName: name,
      canBeReferencedInPrompt: true,
      icon: '$(checklist)',
      userDescription: `${description.split('. ')[0]}.`,
      modelDescription: description,
      inputSchema: forHosts(schema),
    }),
  );
  return manifest;
}

/** Writes the generated files that git tracks. A plain build leaves them, so that a test can tell when they are behind. */
function writeTracked(sources) {
  writeIfChanged('package.json', `${JSON.stringify(manifestWithTools(sources), null, 2)}\n`);
}

export async function expectedManifest() {
  return manifestWithTools(await loadSources());
}

export async function generate({ tracked = false } = {}) {
  const sources = await loadSources();
  writeValidators(sources);
  if (tracked) writeTracked(sources);
}

/** Generates everything again whenever a file that the schemas come from changes. */
export async function watchSchemas() {
  const regenerate = {
    name: 'regenerate',
    setup(plugin) {
      plugin.onEnd((result) => {
        if (result.errors.length > 0) return;
        const sources = exportsOf(result);
        writeValidators(sources);
        writeTracked(sources);
      });
    },
  };
  await (await context({ ...SOURCES_BUILD, plugins: [withoutValidators, regenerate] })).watch();
}
