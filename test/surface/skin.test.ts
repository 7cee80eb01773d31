import { quat, vec3 } from 'gl-matrix';
import { CpuSimulation, Simulation, type Scene } from 'silt-mpm';
import { Skin, type SkinOptions } from 'silt-mpm/surface';
import { describe, expect, test, vi } from 'vitest';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { NearestPoints } from '../../src/surface/skin/nearest.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice();
const CELL = 0.05;
type Dim = 2 | 3;

const box = (dim: Dim, min: number[], max: number[]) =>
  ({ type: 'box', min: min.slice(0, dim), max: max.slice(0, dim) }) as const;

/** A block, a sheet one particle thick, and before them a body that takes the first ids. */
const sceneIn = (dim: Dim): Scene => ({
  ...{ dim, cellSize: CELL, gravity: [0, 0, 0].slice(0, dim) },
  materials: { jelly: { type: 'elastic', youngModulus: 1e4 } },
  bodies: [
    { material: 'jelly', shape: { type: 'sphere', center: [-1, 0, 0].slice(0, dim), radius: 0.06 } },
    {
      name: 'block',
      material: 'jelly',
      shape: box(dim, [0, 0, 0], [0.3, 0.15, 0.1]),
      angularVelocity: dim === 2 ? 20 : [0, 0, 20],
    },
    { name: 'sheet', material: 'jelly', shape: box(dim, [1, 0, 0], [1.2, 0.025, 0.2]) },
  ],
});

const sims = {
  gpu: { 2: await Simulation.create(device, sceneIn(2)), 3: await Simulation.create(device, sceneIn(3)) },
  cpu: { 2: await CpuSimulation.create(sceneIn(2)), 3: await CpuSimulation.create(sceneIn(3)) },
};

/** Points in and around a box, with a normal each. */
function meshAround(dim: Dim, min: number[], max: number[]) {
  const spread = (at: number) => (at * Math.sqrt([2, 3, 5][at % dim])) % 1;
  const vertices = Array.from(
    { length: 60 * dim },
    (_, at) => min[at % dim] + spread(at) * (max[at % dim] - min[at % dim]),
  );
  return { vertices, normals: vertices.map((_, at) => [0.6, 0.8, 0][at % dim]) };
}

const farthest = (a: ArrayLike<number>, b: ArrayLike<number>) =>
  Math.max(...Array.from(a, (value, at) => Math.abs(value - b[at])));

function mapped(dim: Dim, vectors: ArrayLike<number>, map: (vector: number[]) => ArrayLike<number>) {
  return Array.from({ length: vectors.length / dim }, (_, at) => {
    const vector = [0, 1, 2].map((axis) => (axis < dim ? vectors[dim * at + axis] : 0));
    return Array.from(map(vector)).slice(0, dim);
  }).flat();
}

/** Restores a state in which every particle is moved by `map` from where it starts. */
async function deform(sim: Simulation | CpuSimulation, dim: Dim, map: (point: number[]) => ArrayLike<number>) {
  const twin = sims.cpu[dim];
  await twin.reset();
  const [{ positions }, state] = await Promise.all([twin.read(), twin.save()]);
  mapped(dim, positions, map).forEach((metres, at) => {
    state.particles.positions[at % dim][Math.floor(at / dim)] += ((metres - positions[at]) / CELL) * 2 ** 20;
  });
  await twin.restart(state);
  await sim.restore(await twin.checkpoint());
}

describe.each([
  ['cpu', 2],
  ['cpu', 3],
  ['gpu', 2],
  ['gpu', 3],
] as const)('on the %s in %iD', (backend, dim) => {
  const sim = sims[backend][dim];
  const block = meshAround(dim, [-0.02, -0.02, -0.02], [0.32, 0.17, 0.12]);

  test('rigid motion is exact: on a block, far outside it, and around a sheet one particle thick', async () => {
    const turn = quat.setAxisAngle([0, 0, 0, 1], dim === 2 ? [0, 0, 1] : [2 / 3, 1 / 3, 2 / 3], 2.6);
    const turned = (vector: number[]) => vec3.transformQuat([0, 0, 0], vector, turn);
    const moved = (point: number[]) => vec3.add([0, 0, 0], turned(point), [3, -2, dim === 3 ? 1 : 0]);
    await deform(sim, dim, moved);
    const meshes = [
      { body: 'block', ...block },
      { body: 1, ...meshAround(dim, [0.3, 0, 0], [0.5, 0.15, 0.1]) },
      { body: 'sheet', ...meshAround(dim, [1, -0.04, 0], [1.2, 0.06, 0.2]) },
    ];
    for (const mesh of meshes) {
      const { positions, normals } = await (await Skin.create(sim, mesh)).read();
      expect(farthest(positions, mapped(dim, mesh.vertices, moved))).toBeLessThan(0.002 * CELL);
      expect(farthest(normals, mapped(dim, mesh.normals, turned))).toBeLessThan(0.002);
    }
  });

  test('a shear moves vertices with it, and tilts normals against it', async () => {
    const inside = meshAround(dim, [0, 0, 0], [0.3, 0.15, 0.1]);
    const skin = await Skin.create(sim, { body: 'block', ...inside });
    const sheared = ([x, y, z]: number[]) => [x + 0.5 * y, y, z];
    await deform(sim, dim, sheared);
    const { positions, normals } = await skin.read();
    expect(farthest(positions, mapped(dim, inside.vertices, sheared))).toBeLessThan(0.03 * CELL);
    const tilted = mapped(dim, inside.normals, ([x, y]) => vec3.normalize([0, 0, 0], [x, y - 0.5 * x, 0]));
    expect(farthest(normals, tilted)).toBeLessThan(0.04);
  });

  test('a vertex whose particles are gone stays put, until a reset brings them back', async () => {
    await deform(sim, dim, ([x, y, z]) => [x, y + 1, z]);
    const skin = await Skin.create(sim, { body: 'block', vertices: block.vertices });
    const before = await skin.read();
    await deform(sim, dim, ([x, y, z]) => [x, y + 2, z]);
    await sim.removeParticles({ shape: box(dim, [0.15, 1, -1], [0.5, 3, 1]) });
    const { positions } = await skin.read();
    const rises = (test: (x: number) => boolean) =>
      [...Array(60).keys()]
        .filter((vertex) => test(block.vertices[dim * vertex]))
        .map((vertex) => positions[dim * vertex + 1] - before.positions[dim * vertex + 1]);
    expect(new Set(rises((x) => x > 0.2))).toEqual(new Set([0]));
    expect(new Set(rises((x) => x < 0.14).map((rise) => rise.toFixed(4)))).toEqual(new Set(['1.0000']));
    void sim.reset();
    expect(farthest((await skin.read()).positions, block.vertices)).toBeLessThan(1e-5);
  });
});

test.each([2, 3] as const)('the shader agrees with the twin on a body that spins and bends, in %iD', async (dim) => {
  const both = [sims.cpu[dim], sims.gpu[dim]];
  await both[0].reset();
  const mesh = { body: 'block', ...meshAround(dim, [0, 0, 0], [0.3, 0.15, 0.1]) };
  const skins = await Promise.all(both.map((sim) => Skin.create(sim, mesh)));
  const spin = mapped(dim, mesh.vertices, ([x, y]) => [-20 * (y - 0.075), 20 * (x - 0.15), 0]);
  expect(farthest((await skins[0].read()).velocities, spin)).toBeLessThan(0.05);

  await both[0].step(0.05);
  await both[1].restore(await both[0].checkpoint());
  const [twin, shader] = await Promise.all(skins.map((skin) => skin.read()));
  expect(farthest(twin.positions, mesh.vertices)).toBeGreaterThan(0.1);
  expect(farthest(shader.positions, twin.positions)).toBeLessThan(1e-4 * CELL);
  expect(farthest(shader.normals, twin.normals)).toBeLessThan(1e-4);
  expect(farthest(shader.velocities, twin.velocities)).toBeLessThan(1e-4);
});

test("in the frame's own pass it creates and submits nothing, and fills its buffers with what read gives", async () => {
  const [gpu, mesh] = [sims.gpu[2], { body: 'block', ...meshAround(2, [0, 0], [0.3, 0.15]) }];
  const skin = await Skin.create(gpu, mesh);
  const before = await skin.read();
  submitPass(device, (pass) => {
    gpu.record(pass, 0.01);
    const spies = [
      vi.spyOn(device, 'createBuffer'),
      vi.spyOn(device, 'createBindGroup'),
      vi.spyOn(device.queue, 'submit'),
    ];
    skin.record(pass);
    expect(spies.map((spy) => spy.mock.calls.length)).toEqual([0, 0, 0]);
    vi.restoreAllMocks();
  });
  const recorded = new Float32Array(await readBuffer(device, skin.buffers.positions));
  const { positions } = await skin.read();
  expect(recorded.filter((_, at) => at % 4 < 2)).toEqual(positions);
  expect(positions).not.toEqual(before.positions);
  expect((await (await Skin.create(gpu, mesh)).read()).positions).toEqual(positions);
  gpu.destroy();
  await expect(skin.read()).rejects.toMatchObject({ code: 'destroyed' });
});

test("a mesh body's own vertices are the default, under its scale and pose, with normals from its faces", async () => {
  const vertices = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
  const pose = { position: [1, 0, 0], rotation: [0, 0, 1, 0] };
  const shape = {
    type: 'mesh',
    vertices,
    indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
    scale: [0.4, 0.2, 0.2],
    pose,
  } as const;
  const sim = await CpuSimulation.create({ ...sceneIn(3), bodies: [{ name: 'wedge', material: 'jelly', shape }] });
  const { positions, normals } = await (await Skin.create(sim, { body: 'wedge' })).read();
  expect(farthest(positions, [1.4, 0.2, 0, 1, 0.2, 0, 1.4, 0, 0, 1.4, 0.2, 0.2])).toBeLessThan(1e-5);
  expect(farthest(normals.subarray(0, 3), [1 / 3, 2 / 3, -2 / 3])).toBeLessThan(1e-4);
});

test('normals come from segments in 2D, or else point away from the body', async () => {
  await sims.cpu[2].reset();
  const normalsOf = async (options: Partial<SkinOptions>) =>
    (await (await Skin.create(sims.cpu[2], { body: 'block', vertices: [0.1, 0, 0.2, 0], ...options })).read()).normals;
  expect(farthest(await normalsOf({ indices: [1, 0] }), [0, 1, 0, 1])).toBeLessThan(1e-4);
  expect(farthest(await normalsOf({}), [0, -1, 0, -1])).toBeLessThan(1e-4);
});

test('mistakes are named', async () => {
  const sim = sims.cpu[2];
  const refusal = (options: object) =>
    expect(Skin.create(sim, { body: 'block', vertices: [0, 0], ...options })).rejects;
  await refusal({ body: 'blok' }).toThrow('no body named "blok"; did you mean "block"?');
  await refusal({ body: 3 }).toThrow("options.body: must be a body's name");
  await refusal({ vertices: undefined }).toThrow('options.vertices: is missing');
  await refusal({ vertices: [0, 0, 0] }).toThrow('options.vertices: must have 2 numbers for each vertex');
  await refusal({ vertices: [0, NaN] }).toThrow('options.vertices: entry 1 must be a finite number');
  await refusal({ normals: [0, 1, 0, 1] }).toThrow('options.normals: gives 2, but there are 1 vertices');
  await refusal({ indices: [0, 1] }).toThrow('options.indices: entry 1 is 1');
  await refusal({ uvs: [] }).toThrow('options.uvs: is not a known key');
  const water = await CpuSimulation.create({ ...sceneIn(2), materials: { jelly: { type: 'fluid' } } });
  await expect(Skin.create(water, { body: 'block', vertices: [0, 0] })).rejects.toThrow('is of the liquid "jelly"');

  const warn = vi.spyOn(console, 'error').mockImplementation(() => {});
  const skin = await Skin.create(sim, { body: 'block', vertices: [30, 0] });
  expect(warn.mock.calls[0][0]).toContain('far from its particles');
  warn.mockRestore();
  expect(() => skin.submit()).toThrow('A skin of a CpuSimulation has no "submit"');
  skin.destroy();
  await expect(skin.read()).rejects.toMatchObject({ code: 'destroyed' });
});

test('the tree finds the same distances as a search of all points, on a lattice too', () => {
  const points = Float64Array.from({ length: 3000 }, (_, at) => Math.floor(((at * at * Math.SQRT2) % 1) * 8));
  const tree = new NearestPoints(points, 25);
  for (const place of [
    [3.3, 4, 0.2],
    [40, -7, 3],
    [0, 0, 0],
  ]) {
    tree.search(place);
    const all = Array.from({ length: 1000 }, (_, at) => vec3.sqrDist(points.subarray(3 * at), place));
    expect(
      farthest(
        tree.squared,
        all.sort((a, b) => a - b),
      ),
    ).toBeLessThan(1e-9);
    expect(new Set(tree.found).size).toBe(25);
  }
});
