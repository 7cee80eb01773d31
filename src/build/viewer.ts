// Bundles the page into dist/viewer: npm run viewer
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

// The chunks' names change with their contents.
await rm('dist/viewer', { recursive: true, force: true });
await build({
  entryPoints: ['main.ts', 'index.html', 'style.css'].map((file) => `src/viewer/${file}`),
  outdir: 'dist/viewer',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  loader: { '.html': 'copy' },
  logLevel: 'warning',
  external: ['node:*'],
  plugins: [
    {
      name: 'Draco, whose decoder is made for Node',
      setup({ onResolve, onLoad }) {
        const refusal =
          'The page cannot unpack Draco. Export the mesh without it, or name it in a scene for "silt view".';
        onResolve({ filter: /^draco3dgltf$/ }, ({ path }) => ({ path, namespace: 'draco' }));
        onLoad({ filter: /./, namespace: 'draco' }, () => ({
          contents: `throw new Error('${refusal}'); export default 0;`,
        }));
      },
    },
    {
      name: 'Rapier as the files that src/node/viewer/site.ts serves',
      setup: ({ onResolve }) =>
        onResolve({ filter: /^@dimforge\/rapier.d-compat$/ }, ({ path }) => ({
          path: `./${/rapier.d/.exec(path)![0]}.js`,
          external: true,
        })),
    },
  ],
});
