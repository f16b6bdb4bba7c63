import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/'] },
  js.configs.recommended,
  {
    // A page's scripts share one scope, and tsc, which sees them together, finds the names that are undefined.
    files: ['views/page/*.js'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
    rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }], eqeqeq: 'error', 'prefer-const': 'error' },
  },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
];
