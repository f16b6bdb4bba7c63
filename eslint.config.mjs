import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
    { ignores: ['build/'] },
    js.configs.recommended,
    ...typescript.configs.recommended,
    { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
    /* Tests run in Node, and hand functions to the browser. */
    { files: ['**/*.mjs'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
