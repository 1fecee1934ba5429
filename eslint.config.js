import js from '@eslint/js';
import globals from 'globals';

/** Each layer may import only from the layers after it. */
const layers = [
  ['cluster', 'commands'],
  ['http', 'web'],
  ['stats', 'tracking', 'sheets'],
  ['store', 'youtube'],
  ['campaign'],
];

const forbid = (files, regex, message) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

export default [
  { ignores: ['.tap/', '.clinic/', 'data/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'prefer-const': 'error',
      'no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/web/assets/**', 'test/browser/**'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['src/**'],
    ignores: ['src/config.js'],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'env', message: 'Only config.js reads the environment.' },
      ],
    },
  },
  ...layers.slice(1).map((layer, index) =>
    forbid(
      layer.map((folder) => `src/${folder}/**`),
      `^(\\.\\./)+(${[...layers.slice(0, index + 1).flat(), 'compose\\.js'].join('|')})(/|$)`,
      'Imports point one way: see docs/architecture.md.',
    ),
  ),
  forbid(['mock-youtube/**'], '/src/', 'The mock stands alone.'),
];
