import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, type Rolldown } from 'vite';
import { expect, inject, test } from 'vitest';
import { PLAIN } from './vite.ts';

const app = inject('app');

/** All of an entry point, with whatever it loads on demand, as a page would get it. The second solver is counted apart. */
async function bundle(...entryPoints: string[]) {
  const input = join(app, `${entryPoints.join('-').replaceAll('/', '-')}.js`);
  writeFileSync(
    input,
    entryPoints.map((name, at) => `import * as all${at} from '${name}'; globalThis.all${at} = all${at};`).join(''),
  );
  const built = await build({ ...PLAIN, root: app, build: { write: false, rolldownOptions: { input } } });
  const chunks = (built as Rolldown.RolldownOutput).output.filter((file) => file.type === 'chunk');
  const sizeOf = (some) => some.reduce((bytes, { code }) => bytes + gzipSync(code).length, 0);
  // Only a scene that asks for the incompressible solver fetches these.
  const eager = new Set(chunks.filter(({ isEntry }) => isEntry));
  for (const { imports } of eager) for (const chunk of chunks) if (imports.includes(chunk.fileName)) eager.add(chunk);
  const isOfSolver = (chunk) => !eager.has(chunk) && chunk.moduleIds.every((id) => /\/projection(\/|\.js)/.test(id));
  const solver = sizeOf(chunks.filter(isOfSolver));
  const gzipped = sizeOf(chunks) - solver;
  console.log(`${entryPoints.join(' and ')}: ${gzipped} bytes gzipped, and ${solver} for the incompressible solver`);
  return { gzipped, solver, modules: chunks.flatMap(({ moduleIds }) => moduleIds).join('\n') };
}

/** Vite puts a stub called browser-external in place of a Node module. */
const OUTSIDERS = /browser-external|node:|node_modules\/(three|webgpu\/|@dimforge)|dist\/(node|cli|integrations)\//;

test.each([
  ['silt-mpm', 150_000, /dist\/mpm\//],
  ['silt-mpm/render', 150_000, /dist\/render\//],
  ['silt-mpm/primitives', 60_000, /dist\/primitives\//],
])('%s needs no Node module, three or Rapier, and is under %i bytes gzipped', async (entryPoint, limit, own) => {
  const { gzipped, solver, modules } = await bundle(entryPoint);
  expect(modules).toMatch(own);
  expect(modules).not.toMatch(OUTSIDERS);
  expect(gzipped).toBeLessThan(limit);
  expect(solver).toBeLessThan(30_000);
  if (entryPoint.endsWith('primitives'))
    expect(modules).not.toMatch(/dist\/(generated\/)?(mpm|backends|simulation|scene|materials)/);
});

test('silt-mpm/surface adds under 40,000 bytes to the engine, and no Node module, three or Rapier', async () => {
  const [engine, both] = [await bundle('silt-mpm'), await bundle('silt-mpm', 'silt-mpm/surface')];
  expect(both.modules).toMatch(/dist\/surface\//);
  expect(both.modules).not.toMatch(OUTSIDERS);
  expect(both.gzipped + both.solver - engine.gzipped - engine.solver).toBeLessThan(40_000);
});

test("an OBJ file loads without the user's three or the libraries of glTF", () => {
  writeFileSync(join(app, 'part.obj'), 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n');
  const colliders = [{ shape: { type: 'mesh', file: 'part.obj' } }];
  writeFileSync(join(app, 'part.json'), JSON.stringify({ dim: 3, cellSize: 0.2, colliders }));
  const hook = `export async function load(url, context, next) {
    if (/node_modules.(three|@gltf-transform|draco3dgltf|meshoptimizer)./.test(url)) throw new Error(url);
    return next(url, context);
  }`;
  const script = `(await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    const scene = await (await import('silt-mpm/node')).loadScene('part.json');
    process.stdout.write(String(scene.colliders[0].shape.indices.length));`;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: app, encoding: 'utf8' })).toBe(
    '12',
  );
});
