// A scene with z up is one with y up, turned a quarter about x.
import { readFileSync, writeFileSync } from 'node:fs';
import { CpuSimulation } from 'silt-mpm';
import { loadScene } from 'silt-mpm/node';
import { collidersOf } from 'silt-mpm/rapier';
import { expect, test } from 'vitest';
import { createBodies } from '../../src/integrations/rapier/to-rapier.ts';
import { unitsFor } from '../../src/integrations/rapier/units.ts';
import { colliderMeshes } from '../../src/io/write/collider-mesh.ts';
import { hash } from '../../src/math/hash.ts';
import { createCpuRenderer } from '../../src/render/cpu/renderer.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { massProperties } from '../../src/shapes/mass.ts';
import { pieceSurface } from '../../src/shapes/primitives.ts';
import { toLocal } from '../../src/shapes/shape.ts';
import { createSurface } from '../../src/shapes/surface.ts';
import { silt, useScratchFolder } from '../cli/harness.ts';
import { glb, OBJ } from '../io/meshes.ts';
import { catalogue, CELL } from '../shapes/catalogue.ts';
import { largestGap, near } from '../solver/scenes.ts';
import { userWorld, vector } from '../world/rapier.ts';

useScratchFolder();

const turn = ([x, y, z]) => [x, 0 - z, y];
const turnAll = (flat) => Array.from({ length: flat.length / 3 }, (_, at) => turn(flat.slice(3 * at))).flat();
const turned = ({ min, max, center, ...shape }) => ({
  ...shape,
  ...(center ? { center: turn(center) } : { min: [min[0], -max[2], min[1]], max: [max[0], -min[2], max[1]] }),
});
const points = (count, size) =>
  Array.from({ length: count }, (_, at) => [0, 1, 2].map((axis) => size * (hash(3 * at + axis) / 2 ** 32 - 0.5)));
const sceneOf = (up, ...colliders) => resolveScene({ dim: 3, up, cellSize: CELL, colliders });

const UPRIGHT = Object.entries(catalogue(3)).filter(([name]) => !/mesh|plane/.test(name));

function surfaceAt({ shape, pieces }, point) {
  const found = pieces.map((piece) => {
    const surface = createSurface();
    pieceSurface(piece, toLocal([0, 0, 0], shape.pose, point), surface);
    return surface;
  });
  return found.reduce((a, b) => (b.distance < a.distance ? b : a));
}

test.each(UPRIGHT)('a %s stands on z, with no rotation of its own', (name, shape) => {
  for (const container of /hollow|heightfield/.test(name) ? [false] : [false, true]) {
    const scenes = [sceneOf('y', { shape, container }), sceneOf('z', { shape: turned(shape), container })];
    const [before, after] = scenes.map(({ colliders }) => colliders[0]);
    expect(after.shape.pose).toEqual({ position: turn(before.shape.pose.position), rotation: [0, 0, 0, 1] });
    expect(after.shape.bounds).toEqual(turned(before.shape.bounds));
    for (const point of points(60, 0.3)) {
      const { distance, normal } = surfaceAt(before, point);
      expect(surfaceAt(after, turn(point))).toEqual({
        distance: expect.closeTo(distance, 9),
        normal: near(turn(normal), 9),
      });
    }
    const [drawn, redrawn] = scenes.map((scene) => colliderMeshes(scene, scene.bounds)[0].positions);
    const sorted = (flat) =>
      [0, 1, 2].flatMap((axis) => [...flat].filter((_, at) => at % 3 === axis).sort((a, b) => a - b));
    expect(largestGap(sorted(redrawn), sorted(turnAll(drawn)))).toBeLessThan(1e-7);
    if (name === 'heightfield') return;
    const [mass, turnedMass] = [before, after].map((collider) => massProperties(collider.shape, 3));
    expect(turnedMass.centroid).toEqual(near(turn(mass.centroid), 12));
    expect([0, 8, 4].map((at) => turnedMass.inertia[at])).toEqual(
      near(
        [0, 4, 8].map((at) => mass.inertia[at]),
        12,
      ),
    );
  }
});

test.each(UPRIGHT.filter(([name]) => name !== 'hollow cylinder'))('Rapier gets a %s that stands on z', (_, shape) => {
  const [{ rapier, world }, scene] = [userWorld(3), sceneOf('z', { shape: turned(shape) })];
  const [collider] = scene.colliders;
  const units = unitsFor(scene);
  const position = units.pointToRapier(collider.shape.pose.position);
  createBodies({ rapier, world, dim: 3, units }, collider, { position, rotation: [0, 0, 0, 1] } as never);
  const down = vector([0, 0, -1]);
  const hits = points(40, 0.15).flatMap(([x, y]) => {
    const ray = new rapier.Ray(vector(units.pointToRapier([x, y, 1])), down);
    const drops = world.colliders.getAll().map((each) => each.castRay(ray, 1e4, true));
    const drop = units.scale * Math.min(...drops.filter((each) => each !== null && each >= 0));
    return drop < Infinity ? [collider.shape.distance(x, y, 1 - drop)] : [];
  });
  expect(hits.length).toBeGreaterThan(10);
  expect(Math.max(...hits.map(Math.abs))).toBeLessThan(5e-4);
});

test("Rapier's own shapes keep their places in a scene with z up", () => {
  const { world, add, shapes } = userWorld(3);
  const heights = Float32Array.from({ length: 12 }, (_, at) => Math.sin(at * at));
  const descs = [
    shapes.capsule(0.3, 0.2),
    shapes.cylinder(0.3, 0.4),
    shapes.cone(0.4, 0.5),
    shapes.cuboid(0.2, 0.3, 0.4),
  ];
  for (const desc of [...descs, shapes.heightfield(2, 3, heights, vector([3, 0.5, 2]))]) {
    add('fixed', [0.1, 0.2, 0], desc.setRotation({ x: 0.1, y: 0.7, z: 0.1, w: 0.7 }));
  }
  const [before, after] = ['y', 'z'].map((up) => sceneOf(up, ...collidersOf(world, undefined, up)).colliders);
  for (const point of points(50, 2)) {
    const distances = (colliders) => colliders.map(({ shape }) => shape.distance(...point));
    expect(distances(after)).toEqual(near(distances(before), 5));
  }
});

const LOG = { type: 'cylinder', center: [0, 0.06, 0.01], radius: 0.03, height: 0.08 };
const TANK = { type: 'box', min: [-0.1, 0, -0.06], max: [0.1, 0.15, 0.08] };
const logIn = (up, place = (shape) => shape) => ({
  ...{ dim: 3, up, cellSize: CELL, materials: { jelly: { type: 'elastic', youngModulus: 1e4 } } },
  bodies: [{ material: 'jelly', shape: place(LOG) }],
  colliders: [{ shape: place(TANK), container: true }],
  forces: [{ type: 'vortex', strength: 3 }],
});

test('gravity, a vortex, a weightless sample and the picture follow `up`', async () => {
  const outcomes = [];
  for (const scene of [logIn('y'), logIn('z', turned)]) {
    const sim = await CpuSimulation.create(scene);
    const picture = await createCpuRenderer(resolveScene(scene), 48)(await sim.read(), await sim.colliders());
    await sim.step(0.004);
    sim.setGravity([0, 0, 0]);
    const [{ surface }] = await sim.sample([scene.bodies[0].shape.center]);
    const { velocities, count } = await sim.read();
    const velocity = [0, 1, 2].map(
      (axis) => velocities.reduce((sum, v, at) => sum + (at % 3 === axis ? v : 0), 0) / count,
    );
    outcomes.push({ picture, surface, velocity });
  }
  const [before, after] = outcomes;
  expect(before.velocity[1]).toBeCloseTo(-9.81 * 0.004, 6);
  expect(after.velocity).toEqual(near(turn(before.velocity), 6));
  expect(before.surface).toBeCloseTo(0.1, 2);
  expect(after.surface).toBeCloseTo(before.surface, 4);
  expect(largestGap([...after.picture.data], before.picture.data)).toBeLessThan(8);
});

test('a glTF is stood upright, an OBJ is not, and a stage says which axis is up', async () => {
  writeFileSync('cube.glb', glb());
  writeFileSync('cube.obj', OBJ);
  const colliders = ['cube.glb', 'cube.obj'].map((file) => ({ shape: { type: 'mesh', file } }));
  for (const up of ['y', 'z']) writeFileSync(`${up}.json`, JSON.stringify({ dim: 3, up, cellSize: 0.5, colliders }));
  const [before, after] = await Promise.all(
    ['y', 'z'].map(async (up) => (await loadScene(`${up}.json`)).colliders.map(({ shape }) => [...shape.vertices])),
  );
  expect(after).toEqual([turnAll(before[0]), before[1]]);

  writeFileSync('log.json', JSON.stringify(logIn('z', turned)));
  expect((await silt('run log.json --backend cpu --duration 0 --format usd --out log')).code).toBe(0);
  expect(readFileSync('log/stage.usda', 'utf8')).toContain('upAxis = "Z"');
});

test('a checkpoint tells the two apart, and 2D has only y', async () => {
  const scene = { ...logIn(undefined), colliders: [], forces: [], gravity: [0, 0, 0] };
  const saved = await (await CpuSimulation.create(scene)).checkpoint();
  await (await CpuSimulation.create({ ...scene, up: 'y' })).restore(saved);
  await expect((await CpuSimulation.create({ ...scene, up: 'z' })).restore(saved)).rejects.toThrow(/\bup\b/);
  expect(() => resolveScene({ dim: 2, cellSize: 1, up: 'z' })).toThrow(/^up: cannot be "z"/);
});
