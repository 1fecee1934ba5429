import js from '@eslint/js';
import { importX } from 'eslint-plugin-import-x';
import globals from 'globals';

/** The folders of src/, from the top. Each may import only from those after it. */
const FOLDERS = [
  'cli',
  'app',
  'dashboard',
  'payables',
  'sales',
  'estimates',
  'reports',
  'sheets',
  'tracking',
  'collections',
  'deals',
  'creators',
  'events',
  'videos',
  'access',
  'networks',
  'platform',
];

/** Reads the source's text, since the usual import rules do not see the types named in comments. */
const order = {
  create: (context) => ({
    Program() {
      const { sourceCode, filename } = context;
      const rankOf = (url) => FOLDERS.indexOf(/.*\/src\/([^/.]+)/.exec(url.pathname)?.[1]);
      const own = new URL(`file://${filename}`);
      for (const found of sourceCode.text.matchAll(/(?:from |import[ (])'(\.\.\/[^']+)'/g)) {
        const rank = rankOf(new URL(found[1], own));
        if (rank === -1 || rank >= rankOf(own)) continue;
        context.report({
          loc: sourceCode.getLocFromIndex(found.index),
          message: `${FOLDERS[rankOf(own)]}/ cannot import from ${FOLDERS[rank]}/, which is above it. Pass in what it needs: see docs/architecture.md.`,
        });
      }
    },
  }),
};

const SQL = '/\\b(SELECT|INSERT INTO|DELETE FROM|UPDATE \\w+ SET|WHERE)\\b/';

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
    files: ['src/dashboard/assets/**', 'test/dashboard/browser/**'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['src/**/*.js'],
    plugins: { 'import-x': importX, layout: { rules: { order } } },
    rules: { 'layout/order': 'error', 'import-x/no-cycle': ['error', { ignoreExternal: true }] },
  },
  {
    files: ['src/**/*.js'],
    ignores: ['src/app/config.js'],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'env', message: 'Only config.js reads the environment.' },
      ],
    },
  },
  {
    files: ['src/**/*.js'],
    ignores: ['src/**/*-queries.js', 'src/platform/db/**', 'src/app/migrations/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: `Literal[value=${SQL}], TemplateElement[value.raw=${SQL}]`,
          message: 'SQL belongs in a *-queries.js file.',
        },
      ],
    },
  },
  {
    files: ['src/**/*.js'],
    ignores: ['src/networks/**', 'src/app/service.js', 'src/cli/check-*.js'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '/networks/\\w+/',
              message: 'Reach a network through the contract in src/networks/network.js.',
            },
          ],
        },
      ],
    },
  },
  {
    files: ['mock-*/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/src/', message: 'The mock stands alone.' }] },
      ],
    },
  },
];
