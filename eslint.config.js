import js from '@eslint/js';
import tseslint from 'typescript-eslint';

// A folder imports only from its own row and the rows above it.
const layers = [
  ['gpu', 'math'],
  ['primitives'],
  ['materials', 'shapes'],
  ['scene'],
  ['grid'],
  ['solver', 'cpu'],
  ['io', 'render'],
  ['integrations', 'node'],
  ['cli', 'viewer'],
];

export default tseslint.config(
  { ignores: ['dist', 'out', 'src/generated', '.*/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['src/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  layers.slice(0, -1).map((folders, row) => ({
    files: folders.map((folder) => `src/${folder}/**/*.ts`),
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: `^(\\.\\./)+(${layers
                .slice(row + 1)
                .flat()
                .join('|')})/`,
              message: 'Lower layer.',
            },
          ],
        },
      ],
    },
  })),
);
