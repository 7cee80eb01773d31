import fc from 'fast-check';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { resolveScene } from '../../src/scene/resolve.ts';
import { pieceSurface } from '../../src/shapes/primitives.ts';
import { createSurface } from '../../src/shapes/surface.ts';
import { play } from '../play/support.ts';
import { cube, join, mesh, torus, without } from '../shapes/meshes.ts';
import {
  bothBackends,
  box,
  CELL,
  expectAlike,
  expectParity,
  expectSameBits,
  largestGap,
  mean,
} from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

const shifted = (vertices, by) => Array.from(vertices, (value, at) => value + by[at % by.length]);
const slab = [-0.1, -0.1, 0.3, -0.1, 0.3, 0, -0.1, 0];
const GROUND = { type: 'heightfield', min: [-0.1, 0, -0.1], max: [0.2, 0.1, 0.2], columns: 3 };
const HILLS = [
  [0, 0.1, 0, 0.1, 0.2, 0, 0, 0, 0.3],
  [0.4, 0, 0.2, 0, 0.5, 0.3, -0.2, 0, 0],
];

describe('half way between two frames, the distance is that of the shape half way', () => {
  const twisted = (vertices) =>
    Array.from(vertices, (value, at) => value * (1 + 0.2 * (at % 3)) + 0.3 * vertices[at - (at % 3) + ((at + 1) % 3)]);
  const cup = without(cube(0.2), ([, y]) => y > 0.09);
  test.each([
    ['a ring', mesh(torus(0.1, 0.04))],
    ['two cubes', mesh(join(cube(0.1), cube(0.1, [0.2, 0, 0])), { scale: [1, -1, 1] })],
    ['a shell', mesh(cup, { thickness: 0.01 })],
    ['a heightfield', { ...GROUND, heights: HILLS[0] }, HILLS[1]],
    [
      'a heightfield with z up',
      { ...GROUND, min: [-0.1, -0.1, 0], max: [0.2, 0.2, 0.1], heights: HILLS[0] },
      HILLS[1],
      { up: 'z' },
    ],
    [
      'a polygon',
      { type: 'polygon', vertices: [0, 0, 0, 0.2, 0.1, 0.1, 0.2, 0.2, 0.2, 0] },
      [0, 0.04, 0, 0.2, 0.1, 0.2, 0.2, 0.2, 0.3, 0],
      { dim: 2 },
    ],
    [
      'a profile',
      { type: 'heightfield', min: [-0.1, 0], max: [0.2, 0.1], heights: [0, 0.5, 0.2] },
      [1, 0, 0.4],
      { dim: 2 },
    ],
  ])('%s', (_, shape, next = twisted(shape.vertices), fields = {}) => {
    const field = shape.heights ? 'heights' : 'vertices';
    const middle = { ...shape, [field]: next.map((value, at) => (value + shape[field][at]) / 2) };
    const scene = resolveScene({
      dim: 3,
      cellSize: CELL,
      ...fields,
      colliders: [{ shape: { ...shape, frames: [next] } }, { shape: middle }],
    });
    const [moving, still] = scene.colliders;
    const [surface, place] = [createSurface(), fc.integer({ min: -80, max: 180 })];
    const distances = fc.sample(fc.tuple(place, place, place), { seed: 1, numRuns: 3000 }).map((thousandths) => {
      const point = thousandths.map((value, axis) => (axis < scene.dim ? (value + 0.3) / 1000 : 0));
      const local = point.map((metres, axis) => metres - moving.shape.pose.position[axis]);
      const found = moving.animation.pieces.map(
        (piece) => (pieceSurface({ ...piece, playback: { now: [0, 0.5] } }, local, surface), surface.distance),
      );
      return [Math.min(...found), still.shape.distance(...point), point[scene.up === 'z' ? 2 : 1]];
    });
    // A heightfield's base lies lower if one of its frames does.
    const near = distances.filter(([, exact, height]) => Math.abs(exact) < 2 * CELL && (!shape.heights || height > 0));
    expect(near.length).toBeGreaterThan(50);
    expect(largestGap(...[0, 1].map((at) => near.map((pair) => pair[at])))).toBeLessThan(1e-5);
  });
});

describe.each(['explicit', 'incompressible'])('on the %s solver', (solver) => {
  const onSlab = (collider) => ({
    ...{ dim: 2, cellSize: CELL, solver, origin: [0.003, 0.007], maxSpeed: 3 },
    // The default modulus would follow the speed that each scene declares.
    materials: { syrup: { type: 'fluid', viscosity: 30, ...(solver === 'explicit' && { bulkModulus: 1e5 }) } },
    bodies: [{ material: 'syrup', shape: box(2, [0, 0], [0.12, 0.06]) }],
    colliders: [{ name: 'slab', boundary: 'stick', shape: { type: 'polygon', vertices: slab }, ...collider }],
  });

  test('material feels a surface that deforms as it does one that moves, by frames and from code', async () => {
    const at = (time) => shifted(slab, [0.4 * time, 0.2 * time]);
    const shape = { type: 'polygon', vertices: slab, frames: [at(0.07), at(0.14), at(0.21)], fps: 1 / 0.07 };
    const sims = await Promise.all(
      [{ velocity: [0.4, 0.2] }, { shape }, {}].map((each) => CpuSimulation.create(onSlab(each))),
    );
    for (let frame = 1; frame <= 12; frame++) {
      sims[2].deformCollider('slab', { vertices: at(9) });
      sims[2].deformCollider('slab', { vertices: Float32Array.from(at(frame / 60)) });
      for (const sim of sims) await sim.step(1 / 60);
    }
    const [moved, ...deformed] = await Promise.all(sims.map((sim) => sim.read()));
    expect(mean(moved.velocities, 2, 0)).toBeCloseTo(0.4, 1);
    for (const { positions } of deformed) expect(largestGap(positions, moved.positions)).toBeLessThan(0.02 * CELL);
    for (const sim of sims.slice(1)) {
      await play(sim, 20);
      expect(mean((await sim.read()).velocities, 2, 0)).toBeCloseTo(0, 1.5);
    }
  });

  test('the GPU matches the twin in 3D, with a loop and with heights from code, and resumes', async () => {
    const { vertices, indices } = cube(0.06, [0.05, 0.09, 0.05]);
    const scene = {
      ...{
        dim: 3,
        cellSize: CELL,
        solver,
        origin: [0.003, 0.007, 0.001],
        realTime: true,
        sleep: false,
        materials: { water: { type: 'fluid' } },
      },
      bodies: [{ material: 'water', shape: box(3, [0, 0.02, 0], [0.1, 0.08, 0.1]) }],
      colliders: [
        { name: 'ground', shape: { ...GROUND, heights: HILLS[0] }, friction: 0.3 },
        {
          shape: {
            type: 'mesh',
            vertices,
            indices,
            frames: [Array.from(vertices, (value) => 0.95 * value)],
            fps: 90,
            loop: true,
          },
          angularVelocity: [0, 1, 0],
        },
      ],
    };
    const [[gpu, twin], resumed] = [await bothBackends(device, scene), await Simulation.create(device, scene)];
    const raise = (sim, by) => sim.deformCollider('ground', { heights: shifted(HILLS[0], [by]) });
    for (const sim of [gpu, twin]) {
      raise(sim, 0.02);
      await sim.step(0.01);
      raise(sim, 0.05);
    }
    await resumed.restore(await gpu.checkpoint());
    for (const sim of [gpu, twin, resumed]) await play(sim, 2, 0.01);
    await expectParity(gpu, twin);
    await expectSameBits(gpu, resumed);
    expectAlike(await gpu.colliders(), await twin.colliders(), 0.01);
    for (const { force } of await twin.colliders()) expect(Math.hypot(...force)).toBeGreaterThan(0.001);
  });
});

test('a shape that deforms wakes what sleeps on it, and lets it sleep again', async () => {
  const sim = await CpuSimulation.create({
    ...{ dim: 2, cellSize: CELL, sleep: true, realTime: true, materials: { sand: { type: 'sand' } } },
    bodies: [{ material: 'sand', shape: box(2, [0, 0], [0.1, 0.02]) }],
    colliders: [{ name: 'slab', friction: 1, shape: { type: 'polygon', vertices: slab } }],
  });
  await play(sim, 30, 0.1);
  expect((await sim.stats()).asleep).toBe(20);
  sim.deformCollider('slab', { vertices: shifted(slab, [0, -0.03]) });
  await play(sim, 50, 0.1);
  expect(mean((await sim.read()).positions, 2, 1)).toBeLessThan(-0.015);
  expect((await sim.stats()).asleep).toBe(20);
});

test('what cannot deform is refused by name, and changes nothing', async () => {
  const polygon = { type: 'polygon', vertices: slab };
  const colliders = [polygon, box(2, [1, 1], [2, 2]), { ...polygon, frames: [slab] }].map((shape, at) => ({
    name: `c${at}`,
    shape,
  }));
  const base = { dim: 2, cellSize: CELL, materials: { water: { type: 'fluid' } } };
  const sim = await CpuSimulation.create({
    ...base,
    colliders: [...colliders, { name: 'free', shape: polygon, density: 500 }],
  });
  const before = await sim.checkpoint();
  for (const [name, shape, message] of [
    ['c0', { vertices: [1, 2] }, 'shape.vertices: has 2 numbers, but the shape has 8'],
    ['c0', { vertices: slab.with(3, NaN) }, 'entry 3 must be a finite number'],
    ['c0', { heights: slab }, 'shape.heights'],
    ['c1', { vertices: slab }, 'is a box; only a mesh, polygon or heightfield deforms'],
    ['c2', { vertices: slab }, 'deforms by its own "frames"'],
    ['free', { vertices: slab }, 'is a free body'],
  ]) {
    expect(() => sim.deformCollider(name, shape)).toThrow(message);
  }
  expect(await sim.checkpoint()).toEqual(before);
  const shape = { ...polygon, frames: [slab] };
  expect(() => resolveScene({ ...base, bodies: [{ material: 'water', shape }] })).toThrow(
    'bodies[0].shape.frames: only a collider',
  );
  expect(() => resolveScene({ ...base, colliders: [{ shape, density: 1 }] })).toThrow('cannot go with "density"');
  expect(() => resolveScene({ ...base, colliders: [{ shape: { ...polygon, frames: [slab, [1]] } }] })).toThrow(
    'entry 1 has 1 numbers',
  );
});
