import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { bundle, sizesByEsbuild } from './bundle.ts';

const app = inject('app');

/** Vite puts a stub called browser-external in place of a Node module. */
const OUTSIDERS = /browser-external|node:|node_modules\/(three|webgpu\/|@dimforge)|dist\/(node|cli|integrations)\//;

/**
 * The limit of each part that a plain scene on the GPU does not fetch, by the path of the module that is imported. A
 * part that is not listed counts as fetched by every page.
 */
const ON_DEMAND: [path: RegExp, limit: number][] = [
  [/exchange/, 20_000],
  [/projection/, 20_000],
  [/questions/, 10_000],
  [/user-dispatch/, 15_000],
  [/sleep|slip|settle|body-state|custom-material|averaging|cracking|solids|viscoplastic|tension|open/, 5_000],
  [/deformation/, 10_000],
  [/studies|timeline|population|view|nozzle|emitters|scans/, 5_000],
  [/sorter|host-order/, 5_000],
  [/checkpoint/, 15_000],
  [/^backends\/cpu\/backend/, 25_000],
  [/^backends\/cpu\//, 20_000],
];

const limitOf = (path: string) => ON_DEMAND.find(([pattern]) => pattern.test(path))?.[1];

const whole = await bundle("export * from 'silt-mpm';");
const gpu = await bundle("export { Simulation } from 'silt-mpm';");
const cpu = await bundle("export { CpuSimulation } from 'silt-mpm';");

test('a page with a plain Simulation fetches under 150,000 bytes gzipped', () => {
  expect(gpu.modules).toMatch(/dist\/backends\/gpu\//);
  const unlisted = gpu.parts.filter(({ path }) => limitOf(path) === undefined);
  expect(unlisted.reduce((sum, { bytes }) => sum + bytes, gpu.eager)).toBeLessThan(150_000);
});

test('esbuild keeps the engine in one file, and the same page under 150,000 bytes', async () => {
  const sizes = await sizesByEsbuild("export { Simulation } from 'silt-mpm';");
  const total = sizes.reduce((sum, bytes) => sum + bytes);
  expect(Math.max(...sizes)).toBeGreaterThan(0.9 * total);
  expect(total).toBeLessThan(150_000);
});

test('each part that is fetched on demand is under its limit', () => {
  // The GPU's parts must not grow in a page that has the twin too.
  const parts = [...gpu.parts, ...cpu.parts, ...whole.parts.filter(({ path }) => path.startsWith('backends/gpu/'))];
  expect(parts.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['backends/cpu/backend.js', 'backends/gpu/projection.js', 'backends/gpu/sorter.js']),
  );
  for (const { path, bytes } of parts) expect(bytes, path).toBeLessThan(limitOf(path) ?? Infinity);
});

test('silt-mpm needs no Node module, three or Rapier', () => {
  expect(whole.modules).toMatch(/dist\/mpm\//);
  expect(whole.modules).not.toMatch(OUTSIDERS);
});

test.each([
  ['silt-mpm/render', 150_000, /dist\/render\//],
  ['silt-mpm/primitives', 60_000, /dist\/primitives\//],
])('%s needs no Node module, three or Rapier, and is under %i bytes gzipped', async (entryPoint, limit, own) => {
  const { total, modules } = await bundle(`export * from '${entryPoint}';`);
  expect(modules).toMatch(own);
  expect(modules).not.toMatch(OUTSIDERS);
  expect(total).toBeLessThan(limit);
  if (entryPoint.endsWith('primitives'))
    expect(modules).not.toMatch(/dist\/(generated\/)?(mpm|backends|simulation|scene|materials)/);
});

test('silt-mpm/surface adds under 40,000 bytes to the engine, and no Node module, three or Rapier', async () => {
  const both = await bundle("export * from 'silt-mpm'; export * from 'silt-mpm/surface';");
  expect(both.modules).toMatch(/dist\/surface\//);
  expect(both.modules).not.toMatch(OUTSIDERS);
  expect(both.total - whole.total).toBeLessThan(40_000);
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
