import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import ts from 'typescript-eslint';

// Imports run one way: each of these may use those before it, and the doors may use them all.
const LIBRARY = ['util', 'core', 'store', 'review', 'operations'];
const MAY_IMPORT = {
  ...Object.fromEntries(LIBRARY.map((layer, index) => [layer, LIBRARY.slice(0, index)])),
  protocol: LIBRARY,
  inbox: [...LIBRARY, 'protocol'],
  agents: LIBRARY,
  mcp: LIBRARY,
  cli: [...LIBRARY, 'protocol', 'inbox', 'agents', 'mcp'],
  editor: [...LIBRARY, 'protocol', 'inbox', 'agents'],
};

function layerRules(layer) {
  const barred = Object.keys(MAY_IMPORT).filter((other) => other !== layer && !MAY_IMPORT[layer].includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${barred.join('|')})/`,
      message: `${layer} may import only: ${MAY_IMPORT[layer].join(', ') || 'itself'}.`,
    },
    { regex: '^(node:)?(https?|http2|net|tls|dgram|dns)$', message: 'The product does not use the network.' },
    ...(layer === 'editor' ? [] : [{ regex: '^vscode$', message: 'Only src/editor imports vscode.' }]),
    ...(layer === 'core'
      ? [
          {
            regex: '^(node:)?(fs|child_process|os)(/|$)|/util/(diskClock|fs|git|gitLayout|processes)$',
            message: 'core does no I/O.',
          },
        ]
      : []),
  ];
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default ts.config(
  { ignores: ['dist', '**/*.generated.js', 'test-results', '.vscode-test'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['test/**/*.ts', 'docs/**/*.ts', '*.ts', '*.mts'],
    extends: [ts.configs.recommended],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      'no-restricted-globals': ['error', 'fetch', 'WebSocket', 'XMLHttpRequest'],
      'no-restricted-syntax': [
        'error',
        { selector: 'PropertyDefinition:not([typeAnnotation])', message: 'Give a field its type.' },
      ],
      eqeqeq: 'error',
    },
  },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.tsx'] })],
    },
    rules: { 'import-x/no-cycle': ['error', { includeTypes: true, ignoreExternal: true }] },
  },
  ...Object.keys(MAY_IMPORT).map(layerRules),
  {
    files: ['webview/**/*.{ts,tsx}'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '/src/(?!protocol/|inbox/(draft|keys|overview|screen|summary)$|util/code$)',
              message: 'A page imports only protocol/ and the rules of a form.',
            },
            { regex: '/src/protocol/', allowTypeImports: true, message: 'A page imports only types from protocol/.' },
          ],
        },
      ],
    },
  },
);
