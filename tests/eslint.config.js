import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/target/', '**/node_modules/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-var': 'error',
      'prefer-const': 'error',
      'object-shorthand': 'error',
    },
  },
  { ignores: ['web/**'], languageOptions: { globals: globals.node } },
  // These pass functions to a page.
  { files: ['tests/browser/**', 'tests/bench/frame.mjs'], languageOptions: { globals: globals.browser } },
  { files: ['web/src/**'], ignores: ['web/src/net/**'], languageOptions: { globals: globals.browser } },
  // The network code also runs under Node.
  { files: ['web/src/net/**'], languageOptions: { globals: globals['shared-node-browser'] } },
  {
    files: ['web/src/**'],
    rules: {
      'no-console': 'error',
      'no-multi-str': 'error',
      'no-restricted-syntax': [
        'error',
        { selector: 'TemplateElement[value.raw=/\\n/]', message: 'The build strips lines, so keep a string to one.' },
        {
          selector: 'MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]',
          message: "Players' text must stay text: build elements instead.",
        },
      ],
    },
  },
];
