import js from '@eslint/js';
import {fileURLToPath} from 'node:url';
import typescript from 'typescript-eslint';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  js.configs.recommended,
  {rules: {'max-len': ['error', {code: 100}], 'no-undef': 'off'}},
  ...typescript.configs.strictTypeChecked.map((config) => ({...config, files: ['**/*.ts']})),
  {
    files: ['**/*.ts'],
    languageOptions: {
      parserOptions: {
        projectService: true,
        tsconfigRootDir: fileURLToPath(new URL('.', import.meta.url)),
      },
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'error',
      '@typescript-eslint/no-confusing-void-expression': ['error', {ignoreArrowShorthand: true}],
      '@typescript-eslint/restrict-template-expressions': ['error', {allowNumber: true}],
      'max-lines-per-function': ['error', 50],
      'no-restricted-properties': [
        'error',
        ...markup.map((property) => ({property, message: "Users' names must stay text."})),
      ],
    },
  },
];
