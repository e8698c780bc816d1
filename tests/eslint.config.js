import js from '@eslint/js';
import hooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  { ignores: ['**/target/', '**/node_modules/', 'web/dist/', 'web/dev/', 'web/types/wire.d.ts'] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['web/**/*.{ts,tsx}'] })),
  { files: ['web/src/**/*.{ts,tsx}'], plugins: { 'react-hooks': hooks }, rules: hooks.configs.recommended.rules },
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-var': 'error',
      'prefer-const': 'error',
      'object-shorthand': 'error',
    },
  },
  { ignores: ['web/src/**'], languageOptions: { globals: globals.node } },
  // These run in a page, or pass functions to one.
  { files: ['tests/browser/**', 'tests/bench/{frame,paint}.mjs', 'tests/bench/netcode/page-player.mjs'], languageOptions: { globals: globals.browser } },
  { files: ['web/src/**'], ignores: ['web/src/net/**'], languageOptions: { globals: globals.browser } },
  // The network code also runs under Node.
  { files: ['web/src/net/**'], languageOptions: { globals: globals['shared-node-browser'] } },
  {
    files: ['web/src/**'],
    rules: {
      'no-console': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(Identifier, JSXIdentifier)[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]',
          message: "Players' text must stay text: build elements instead.",
        },
      ],
    },
  },
];
