// Bundles the page into dist/viewer: npm run viewer
import { build } from 'esbuild';

await build({
  entryPoints: ['main.ts', 'index.html', 'style.css'].map((file) => `src/viewer/${file}`),
  outdir: 'dist/viewer',
  ...{ bundle: true, minify: true, format: 'esm', loader: { '.html': 'copy' }, logLevel: 'warning' },
  plugins: [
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
