import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packPieces } from '../../src/backends/gpu/pieces.ts';
import { mpmShaders } from '../../src/generated/mpm.ts';
import { shapesShaders } from '../../src/generated/shapes.ts';
import { createStorage, readBuffer } from '../../src/gpu/buffers.ts';
import { bindStage } from '../../src/gpu/dispatch.ts';
import { Kernel } from '../../src/gpu/kernel.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { hash } from '../../src/math/hash.ts';
import { bakeShape } from '../../src/scene/collider.ts';
import { resolveShape } from '../../src/shapes/index.ts';
import { EXACT_RANGE, pieceInCells, pieceSurface, shapeConstants } from '../../src/shapes/primitives.ts';
import { CONTACT } from '../../src/shapes/sampled/need.ts';
import { finish } from '../../src/shapes/sampled/steps.ts';
import { createSurface } from '../../src/shapes/surface.ts';
import { bothBackends, box, cut, expectParity, mean, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { catalogue, CELL, detailed } from './catalogue.ts';

const device = await testDevice('shared');
const kernel = await Kernel.create(device, {
  sources: {
    ...shapesShaders,
    ...mpmShaders,
    'surface.wgsl': readFileSync(new URL('surface.wgsl', import.meta.url), 'utf8'),
  },
  root: 'surface.wgsl',
  conditions: { SAMPLED_SHAPES: true },
  constants: shapeConstants('y'),
});

async function surfacesOnGpu(pieces, queries: Float32Array) {
  const contents = { ...packPieces([{ pieces } as never]), queries: queries.buffer };
  const buffers = Object.fromEntries(
    Object.entries(contents).map(([name, bytes]) => {
      const buffer = createStorage(device, name, bytes.byteLength);
      device.queue.writeBuffer(buffer, 0, bytes);
      return [name, buffer];
    }),
  );
  submitPass(device, bindStage(kernel, buffers, queries.length / 4 / 64).record);
  return new Float32Array(await readBuffer(device, buffers.queries));
}

describe.each([2, 3] as const)('%iD', (dim) => {
  const shapes = Object.entries(catalogue(dim));
  const uses = shapes.flatMap(([name, shape]) =>
    (/hollow|line|heightfield/.test(name) ? ['collider'] : ['collider', 'container', 'region']).map((as) => [
      name,
      as,
      shape,
    ]),
  );

  const baked = Object.entries(detailed(dim)).map(([name, collider]) => [name, 'baked field', collider]);

  test.each([...uses, ...baked])('the distance to a %s as a %s is the same on the GPU', async (_, as, given) => {
    const inMetres =
      as === 'baked field'
        ? finish(bakeShape(given, { dim, cellSize: CELL }, '')).pieces
        : resolveShape(given, dim, CELL, { as }).solidPieces(as === 'container');
    const pieces = inMetres.map((piece) => pieceInCells(piece, CELL));
    const queries = Float32Array.from({ length: 4 * 3000 }, (_, word) => {
      if (word % 4 === 3) return hash(word) % pieces.length;
      return word % 4 < dim ? 20 * (hash(word) / 2 ** 32 - 0.5) : 0;
    });
    const found = await surfacesOnGpu(pieces, queries);
    const twin = createSurface();
    let [near, worst, turned] = [0, 0, 0];
    for (let at = 0; at < queries.length; at += 4) {
      pieceSurface(pieces[queries[at + 3]], [queries[at], queries[at + 1], queries[at + 2]], twin, CONTACT, 0.5);
      if (Math.abs(twin.distance) >= EXACT_RANGE) {
        // Out of range both give bounds, which need only agree on the side.
        expect(Math.sign(twin.distance) * found[at + 3]).toBeGreaterThan(EXACT_RANGE - 1e-4);
        continue;
      }
      near++;
      worst = Math.max(worst, Math.abs(found[at + 3] - twin.distance));
      turned += Number(!(Math.hypot(...twin.normal.map((value, axis) => value - found[at + axis])) < 5e-3));
    }
    expect(near).toBeGreaterThan(200);
    expect(worst).toBeLessThan(1e-4);
    // A point as near to two faces may take either.
    expect(turned).toBeLessThanOrEqual(2);
  });

  test.each(shapes)('jelly thrown at a turning %s moves as in the twin', async (_, shape) => {
    const v = cut(dim);
    const pose = { position: v([0, -0.08, 0]), rotation: dim === 2 ? 20 : [0.1, 0.3, 0.15, 1] };
    const [gpu, twin] = await bothBackends(device, {
      dim,
      cellSize: CELL,
      gravity: v([0, 0, 0]),
      // With the same materials as other tests, it has the same shaders, and the driver compiles them once.
      materials: mixedScene(dim).materials,
      bodies: [{ material: 'jelly', shape: box(dim, [-0.1, -0.1, -0.03], [0.1, 0.04, 0.03]), velocity: v([0, -1, 0]) }],
      colliders: [{ shape: { ...shape, pose }, friction: 0.3, angularVelocity: dim === 2 ? 1 : [0.5, 0, 1] }],
    });
    await Promise.all([gpu.step(0.01), twin.step(0.01)]);
    await expectParity(gpu, twin);
    expect(mean((await gpu.read()).velocities, dim, 1)).toBeGreaterThan(-0.99);
    gpu.destroy();
  });
});
