// The layers of src/, as in docs/architecture.md. A folder imports only from itself and from the rows above its own.
const LAYERS = [
  ['gpu', 'math'],
  ['primitives'],
  ['materials', 'shapes'],
  ['scene'],
  ['mpm'],
  ['backends/gpu', 'backends/cpu'],
  ['simulation'],
  ['surface', 'appearance'],
  ['io', 'render'],
  ['integrations', 'node'],
  ['viewer', 'bench'],
  ['cli', 'build'],
];

const layers = LAYERS.flatMap((folders, row) =>
  folders.map((folder) => ({
    name: 'layers',
    from: { path: `^src/${folder}/` },
    to: { path: `^src/(${LAYERS.slice(row).flat().join('|')})/`, pathNot: `^src/${folder}/` },
  })),
);
const known = [...LAYERS.flat(), 'generated'].map((folder) => `^src/${folder}/`);

export default {
  forbidden: [
    ...layers,
    { name: 'no-layer', from: { path: '^src/.+/', pathNot: [...known, '^src/backends/backend.ts'] }, to: {} },
    // What is fetched on demand may use the code that asks for it.
    {
      name: 'no-circles',
      from: {},
      to: { circular: true, viaOnly: { pathNot: '^src/(shapes|scene|simulation)/on-demand' } },
    },
    { name: 'source-only', from: { path: '^src/' }, to: { path: '^(test|sims|assets)/' } },
  ].map((rule) => ({ ...rule, severity: 'error' })),
  // Types count as imports.
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
