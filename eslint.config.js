import js from '@eslint/js';
import tseslint from 'typescript-eslint';

// A folder imports only from its own row and the rows above it. Files and drawing stay apart, though they share a row.
const apart = { io: ['render'], render: ['io'] };
const layers = [
  ['gpu', 'math'],
  ['primitives'],
  ['materials', 'shapes'],
  ['scene'],
  ['grid'],
  ['solver', 'cpu'],
  ['appearance'],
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
  layers.slice(0, -1).flatMap((folders, row) =>
    folders.map((folder) => {
      const barred = [...layers.slice(row + 1).flat(), ...(apart[folder] ?? [])];
      const patterns = [{ regex: `^(\\.\\./)+(${barred.join('|')})/`, message: 'Lower layer.' }];
      return { files: [`src/${folder}/**/*.ts`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
    }),
  ),
);
