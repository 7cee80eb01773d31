import { ParametricGeometry } from 'three/addons/geometries/ParametricGeometry.js';
import { mobius } from 'three/addons/geometries/ParametricFunctions.js';
import { expect, test } from 'vitest';
import { hash } from '../../src/math/hash.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { sampleBody } from '../../src/scene/sample.ts';
import { resolveShape } from '../../src/shapes/index.ts';
import { CELL } from './catalogue.ts';
import { cube, exploded, flipped, globe, join, mesh, soupOf, torus, without, type Soup } from './meshes.ts';

const scene = resolveScene({ dim: 3, cellSize: CELL, materials: { jelly: { type: 'elastic' } } });

function fill(soup: Soup, changes = {}) {
  const shape = resolveShape(mesh(soup, changes), 3, CELL, { as: 'region', path: 'bodies[0].shape' });
  return sampleBody(scene, { material: 0, shape, velocity: [0, 0, 0], spin: [0, 0, 0] }, 0);
}

const SIDE = 0.2;
const WHOLE = 20 ** 3;
const sometimes = (_: number[], face: number) => hash(face) % 3 === 0;
const top = ([, y]: number[]) => y > 0.099;

test.each([
  ['closed', cube(SIDE), WHOLE],
  ['inside out', flipped(cube(SIDE)), WHOLE],
  ['with a third of its faces flipped', flipped(cube(SIDE), sometimes), WHOLE],
  ['with no top', without(cube(SIDE), top), WHOLE],
  ['with no top and no bottom', without(cube(SIDE), ([, y]) => Math.abs(y) > 0.099), WHOLE],
  ['open and with flipped faces', flipped(without(cube(SIDE), top), sometimes), WHOLE],
  ['with faces missing all over', without(cube(SIDE), (_, face) => face % 18 === 8), WHOLE],
  ['with no shared vertices', exploded(cube(SIDE), 0), WHOLE],
  ['with a crack round every face', exploded(cube(SIDE), 1e-3), WHOLE],
  ['cracked and with flipped faces', exploded(flipped(cube(SIDE), sometimes), 1e-3), WHOLE],
  ['with every face twice', join(cube(SIDE), flipped(cube(SIDE))), WHOLE],
  ['beside another', join(cube(SIDE), cube(0.1, [0.3, 0, 0])), WHOLE + 1000],
  ['beside one that is inside out', join(cube(SIDE), flipped(cube(0.1, [0.3, 0, 0]))), WHOLE + 1000],
  ['beside one that is open', join(without(cube(SIDE), top), without(cube(SIDE, [0.3, 0, 0]), top)), 2 * WHOLE],
  ['overlapping another', join(cube(SIDE), cube(SIDE, [0.1, 0.1, 0.1])), 2 * WHOLE - 1000],
  ['overlapping one that is inside out', join(cube(SIDE), flipped(cube(0.1, [0.1, 0, 0]))), WHOLE + 500],
  ['face to face with another', join(cube(SIDE), cube(SIDE, [SIDE, 0, 0])), 2 * WHOLE],
  ['edge to edge with another', join(cube(SIDE), cube(SIDE, [SIDE, SIDE, 0])), 2 * WHOLE],
  ['round another', join(cube(SIDE), cube(0.1)), WHOLE],
  ['round a cavity', join(cube(SIDE), flipped(cube(0.1))), WHOLE - 1000],
  ['among twenty', join(...Array.from({ length: 20 }, (_, at) => cube(0.04, [0.06 * at, 0, 0]))), 20 * 64],
  ['far from the origin', cube(SIDE, [5000, -300, 20]), WHOLE],
])('a cube %s fills completely', (_, soup, count) => {
  expect(fill(soup).count).toBe(count);
});

test.each([
  ['a torus', torus(0.15, 0.06), 2 * Math.PI ** 2 * 0.15 * 0.06 ** 2],
  ['a torus with holes', without(torus(0.15, 0.06), (_, face) => hash(face) % 20 === 0), 2 * Math.PI ** 2 * 0.00054],
  ['a bowl', without(globe(0.15), ([, y]) => y > 0), (2 / 3) * Math.PI * 0.15 ** 3],
])('%s fills with its own volume', (_, soup, volume) => {
  expect(Math.abs((fill(soup).count * scene.particleVolume) / volume - 1)).toBeLessThan(0.03);
});

test('typed arrays, a mirroring scale and a pose give the particles that they should', () => {
  const { vertices, indices } = cube(1, [0.5, 0.5, 0.5]);
  const soup = { vertices: Float32Array.from(vertices), indices: Uint16Array.from(indices) };
  const pose = { position: [1, 0, 0], rotation: [0, 0, 1, 1] };
  const { count, positions } = fill(soup as never, { scale: [-0.2, 0.1, 0.1], pose });
  expect(count).toBe(2000);
  const range = (axis: number) =>
    [Math.min, Math.max].map((end) => end(...positions.filter((_, at) => at % 3 === axis)));
  expect([...range(0), ...range(1)]).toEqual([0.855, 0.945, -0.045, 0.145].map((end) => expect.closeTo(end, 6)));
});

test('a shell is filled to its thickness', () => {
  const { count } = fill(globe(0.15), { thickness: 0.03 });
  expect(Math.abs((count * scene.particleVolume) / ((4 / 3) * Math.PI * (0.165 ** 3 - 0.135 ** 3)) - 1)).toBeLessThan(
    0.03,
  );
});

test.each([
  [without(cube(SIDE), (center) => !top(center)), /bodies\[0\]\.shape: 100% of this mesh is flat sheets/],
  [soupOf(new ParametricGeometry(mobius, 4, 40)), /one-sided/],
  [{ vertices: [0, 0, 0, 1, 1, 1, 2, 2, 2], indices: [0, 1, 2] }, /shape\.vertices: make no triangle/],
])('a mesh with no inside says why (%#)', (soup, message) => {
  expect(() => fill(soup)).toThrow(message);
});
