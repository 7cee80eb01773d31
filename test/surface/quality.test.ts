// What a surface promises, on the twin. gpu.test.ts holds the shaders to it.
import { vec3 } from 'gl-matrix';
import { CpuSimulation } from 'silt-mpm';
import { Surface } from 'silt-mpm/surface';
import { expect, test, vi } from 'vitest';
import { hash } from '../../src/math/hash.ts';
import { Blocks } from '../../src/surface/blocks.ts';
import { contour, insideNodes } from '../../src/surface/contour.ts';
import { ball, box, CELL, cut } from '../solver/scenes.ts';
import { assertClosed, eachFace, eulerNumber, vectorOf, verticesOf, volumeOf } from './mesh.ts';

const SPACING = CELL / 2;
const OFF_GRID = [0.0071, -0.0043, 0.0117];

// Seeding warns of points that lie apart, as sheets and drops do.
vi.spyOn(console, 'error').mockImplementation(() => {});

function water(dim, shape, changes = {}, body = {}) {
  return {
    ...{ dim, cellSize: CELL, origin: cut(dim)(OFF_GRID), solver: 'explicit' },
    ...{ materials: { water: { type: 'fluid' } }, bodies: [{ material: 'water', shape, ...body }], ...changes },
  };
}

/** The mesh, which must be closed, with its volume over the particles'. */
async function meshOf(sim, options = {}) {
  const mesh = await (await Surface.create(sim, options)).read();
  assertClosed(mesh);
  const volume = volumeOf(mesh) / ((await sim.stats()).particles * sim.live.scene.particleVolume);
  return { ...mesh, volume, vertices: verticesOf(mesh) };
}
const meshOfScene = async (scene, options = {}) => meshOf(await CpuSimulation.create(scene), options);

const spread = (values) => Math.max(...values) - Math.min(...values);
const topOf = ({ vertices }) => vertices.filter(({ normal }) => normal[1] > 0.7).map(({ position }) => position);

/** The furthest that a point is from the mean level. */
function unevenness(points) {
  const level = points.reduce((sum, [, y]) => sum + y, 0) / points.length;
  return Math.max(...points.map(([, y]) => Math.abs(y - level)));
}

test.each([2, 3] as const)(
  '%iD: any set of inside nodes gives a closed mesh, also at the edge of the blocks',
  (dim) => {
    const blocks = new Blocks(dim, Float64Array.of(0, 0, 0, 12, 9, 0), 5);
    const field = new Float64Array(blocks.nodes).map((_, node) => hash(node) / 2 ** 32 - 0.5);
    const { edges, indices } = contour(blocks, insideNodes(blocks, field, new Uint8Array(blocks.nodes)));
    const [positions, materials] = [new Float32Array(dim * edges.length), new Uint32Array(edges.length)];
    assertClosed({ positions, materials, indices: Uint32Array.from(indices) });
    expect(edges.length).toBeGreaterThan(blocks.nodes / 2);
  },
);

test.each([2, 3])('%iD: a spinning ball is round, faces outward, and has its volume and velocities', async (dim) => {
  const [spin, drift] = [dim === 2 ? [0, 0, 9] : [3, -6, 9], [1, -2, dim - 2]];
  const motion = { velocity: cut(dim)(drift), angularVelocity: dim === 2 ? 9 : spin };
  const mesh = await meshOfScene(water(dim, ball(dim, [0, 0, 0], 4 * CELL), {}, motion));
  expect(Math.abs(mesh.volume - 1)).toBeLessThan(0.03);
  expect(spread(mesh.vertices.map(({ position }) => vec3.length(position)))).toBeLessThan(0.2 * CELL);
  const slipOf = ({ position, velocity }) =>
    vec3.distance(velocity, vec3.add([], drift, vec3.cross([], spin, position)));
  for (const { position, normal, velocity } of mesh.vertices) {
    expect(vec3.distance(normal, vec3.normalize([], position))).toBeLessThan(0.15);
    expect(slipOf({ position, velocity })).toBeLessThan(0.06);
  }
  const exact = mesh.vertices.filter((vertex) => slipOf(vertex) < 1e-4);
  expect(exact.length / mesh.vertices.length).toBeGreaterThan(0.5);
  eachFace(mesh, (vertex, area) => expect(vec3.dot(area, vectorOf(mesh, 'normals', vertex))).toBeGreaterThan(0));
});

test('vertices have the material under them, and only the chosen materials are enclosed', async () => {
  const materials = { unused: { type: 'snow' }, water: { type: 'fluid' }, sand: { type: 'sand' } };
  const bodies = [
    { material: 'water', shape: box(2, [-0.2, 0], [0, 0.2]) },
    { material: 'sand', shape: box(2, [0, 0], [0.2, 0.2]) },
  ];
  const sim = await CpuSimulation.create(water(2, undefined, { materials, bodies }));
  for (const { position, material } of (await meshOf(sim)).vertices) {
    if (Math.abs(position[0]) > SPACING) expect(material).toBe(position[0] < 0 ? 1 : 2);
  }
  const sand = await meshOf(sim, { materials: ['sand'] });
  expect(new Set(sand.materials)).toEqual(new Set([2]));
  expect(sand.volume).toBeCloseTo(0.5, 1);
  expect((await (await Surface.create(sim, { materials: ['unused'] })).read()).indices).toHaveLength(0);
});

test('a pool fills its tank to the corners, and is flat up to a sharp rim', async () => {
  const size = [0.2, 0.06, 0.12];
  const colliders = [{ shape: box(3, [0, 0, 0], [0.2, 0.3, 0.12]), container: true }];
  const mesh = await meshOfScene(water(3, box(3, [0, 0, 0], size), { colliders }));
  for (const { position } of mesh.vertices) {
    const outside = Math.max(...position.map((metres, axis) => Math.abs(metres - size[axis] / 2) - size[axis] / 2));
    expect(Math.abs(outside)).toBeLessThan(0.05 * CELL);
  }
  // The sides have their own normal up to the rim.
  const sides = mesh.vertices.filter(({ normal }) => Math.abs(normal[1]) < 0.01);
  expect(Math.max(...sides.map(({ position }) => position[1]))).toBeGreaterThan(size[1] - 0.15 * CELL);
  for (let corner = 0; corner < 8; corner++) {
    const point = size.map((length, axis) => length * ((corner >> axis) & 1));
    expect(Math.min(...mesh.vertices.map(({ position }) => vec3.distance(position, point)))).toBeLessThan(0.05 * CELL);
  }
});

test.each([1.2, 0.4])('water meets the wall of a cup %d voxels thick, and does not show through it', async (voxels) => {
  const [radius, thickness] = [0.1, voxels * SPACING];
  const cup = { type: 'cylinder', center: [0, 0.1 - thickness, 0], radius: radius + thickness, height: 0.2, thickness };
  const pool = { type: 'cylinder', center: [0, 0.03, 0], radius, height: 0.06 };
  const mesh = await meshOfScene(water(3, pool, { colliders: [{ shape: cup }] }));
  const fromAxis = ([x, , z]) => Math.hypot(x, z);
  for (const { position } of mesh.vertices) {
    expect(Math.max(fromAxis(position) - radius, -position[1])).toBeLessThan(0.02 * CELL);
  }
  const top = topOf(mesh);
  expect(unevenness(top)).toBeLessThan(0.1 * CELL);
  const rim = top.filter((position) => fromAxis(position) > radius);
  expect(new Set(rim.map(([x, , z]) => Math.floor((6 * Math.atan2(z, x)) / Math.PI))).size).toBe(12);
  expect(Math.abs(mesh.volume - 1)).toBeLessThan(0.03);
});

test('a pool runs level into a sloping beach', async () => {
  const colliders = [
    { shape: box(2, [0, 0], [0.6, 0.4]), container: true },
    { shape: { type: 'plane', point: [0.3, 0], normal: [-1, 1] } },
  ];
  const top = topOf(await meshOfScene(water(2, box(2, [0, 0], [0.6, 0.12]), { colliders })));
  for (const [, y] of top) expect(Math.abs(y - 0.12)).toBeLessThan(0.1 * CELL);
  expect(Math.abs(Math.max(...top.map(([x]) => x)) - 0.42)).toBeLessThan(0.5 * CELL);
});

test.each(['explicit', 'incompressible'])(
  '%s: a dam keeps its volume as it breaks, and comes to rest flat',
  async (solver) => {
    const colliders = [{ shape: box(2, [0, 0], [0.3, 0.6]), container: true }];
    const sim = await CpuSimulation.create(water(2, box(2, [0, 0], [0.14, 0.24]), { solver, colliders, damping: 5 }));
    for (let frame = 0; frame < 22; frame++) {
      await sim.step(0.1);
      if (frame < 6) expect(Math.abs((await meshOf(sim)).volume - 1)).toBeLessThan(0.03);
    }
    const mesh = await meshOf(sim);
    const top = topOf(mesh);
    expect(unevenness(top)).toBeLessThan(0.1 * CELL);
    expect(spread(top.map(([x]) => x))).toBeCloseTo(0.3, 3);
    expect(Math.abs(mesh.volume - 1)).toBeLessThan(0.03);
    // Smoothing is what makes it so.
    expect(unevenness(topOf(await meshOf(sim, { smoothing: 0 })))).toBeGreaterThan(0.1 * CELL);
  },
);

test.each([1, 1.5])('a slanted sheet of one layer of particles, %d spacings apart, has no hole', async (gap) => {
  const [across, along] = [vec3.normalize([], [1, 1, 0]), vec3.normalize([], [1, -1, 3])];
  const steps = (at) => [at % 12, Math.floor(at / 12)].map((count) => count * gap * SPACING);
  const positions = [...Array(144).keys()]
    .map(steps)
    .flatMap(([u, v]) => across.map((x, axis) => u * x + v * along[axis]));
  const mesh = await meshOfScene(water(3, { type: 'points', positions }));
  expect(eulerNumber(mesh)).toBe(2);
  expect(mesh.volume / gap ** 2).toBeGreaterThan(0.8);
  expect(mesh.volume / gap ** 2).toBeLessThan(1.3);
});

test('a lone drop stays in sight wherever it is among the nodes, at about its own size', async () => {
  const places = [...Array(27).keys()].map((at) => [1, 3, 9].map((by) => (Math.floor(at / by) % 3) * 16.25 * SPACING));
  const mesh = await meshOfScene(water(3, { type: 'points', positions: places.flat() }, { origin: [0, 0, 0] }));
  expect(eulerNumber(mesh)).toBe(2 * 27);
  for (const place of places) {
    const radii = mesh.vertices
      .map(({ position }) => vec3.distance(position, place) / SPACING)
      .filter((radius) => radius < 8);
    expect(Math.min(...radii)).toBeGreaterThan(0.7);
    expect(Math.max(...radii)).toBeLessThan(1.1);
  }
});

test('a body that glides across the nodes and blocks keeps its shape from frame to frame', async () => {
  const velocity = [0.13, 0.07];
  const sim = await CpuSimulation.create(water(2, ball(2, [0, 0], 5 * CELL), { gravity: [0, 0] }, { velocity }));
  const [surface, radii, volumes] = [await Surface.create(sim), [], []];
  for (let frame = 0; frame < 40; frame++) {
    const [mesh, center] = [await surface.read(), [...velocity.map((speed) => (speed * frame) / 30), 0]];
    radii.push(...verticesOf(mesh).map(({ position }) => vec3.distance(position, center)));
    volumes.push(volumeOf(mesh));
    await sim.step(1 / 30);
  }
  expect(spread(radii)).toBeLessThan(0.15 * CELL);
  expect(spread(volumes) / volumes[0]).toBeLessThan(0.01);
});

test('the resolution sets how many vertices there are, and the volume holds at each', async () => {
  const sim = await CpuSimulation.create(water(2, ball(2, [0, 0], 10 * CELL), { particlesPerCell: 9 }));
  for (const resolution of [0.25, 0.5, 1, 1.4, 2]) {
    const { vertices, volume } = await meshOf(sim, { resolution });
    // A circle crosses 8 edges for each voxel of its radius.
    expect(vertices.length / (8 * 30 * resolution)).toBeCloseTo(1, 1);
    expect(Math.abs(volume - 1)).toBeLessThan(0.03);
  }
});

test('particles beyond the reach of a fine surface are counted', async () => {
  const positions = [0, 0, 0, 1500 * CELL, 0, 0];
  const sim = await CpuSimulation.create(water(3, { type: 'points', positions }));
  for (const [resolution, outOfReach] of [
    [1, 0],
    [2, 1],
  ]) {
    const surface = await Surface.create(sim, { resolution });
    expect(eulerNumber(await surface.read())).toBe(4 - 2 * outOfReach);
    expect(await surface.stats()).toMatchObject({ outOfReach });
  }
  expect(console.error).toHaveBeenLastCalledWith(expect.stringMatching(/1 particles are too far/));
});

test('mistakes are refused by name', async () => {
  const sim = await CpuSimulation.create(water(2, ball(2, [0, 0], 0.05)));
  for (const [options, message] of [
    [{ materials: ['watr'] }, /options.materials\[0\].*did you mean "water"/],
    [{ materials: 'water' }, /options.materials: must be an array/],
    [{ materials: [] }, /one name or more/],
    [{ resolution: 3 }, /options.resolution: must be a number from 0.25 to 2/],
    [{ smoothing: NaN }, /options.smoothing/],
    [{ smooth: 1 }, /options.smooth: is not a known key/],
  ]) {
    await expect(Surface.create(sim, options)).rejects.toMatchObject({
      code: 'invalid-argument',
      message: expect.stringMatching(message),
    });
  }
  await expect(Surface.create({})).rejects.toThrow(/a Simulation or a CpuSimulation/);
  const surface = await Surface.create(sim);
  expect(() => surface.record(undefined)).toThrow(/CpuSimulation has no "record"/);
  surface.destroy();
  await expect(surface.read()).rejects.toMatchObject({ code: 'destroyed' });
});
