import * as THREE from 'three';
import { expect, test } from 'vitest';
import { hash } from '../../src/math/hash.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { resolveShape } from '../../src/shapes/index.ts';
import { massProperties } from '../../src/shapes/mass.ts';
import { pieceSurface } from '../../src/shapes/primitives.ts';
import { createSurface } from '../../src/shapes/surface.ts';
import { summarizeScene } from '../../src/simulation/summary.ts';
import { cube, exploded, flipped, globe, join, mesh, soupOf, torus, without, type Soup } from './meshes.ts';

const CELL = 0.04;
const LITRE = 0.001;
const block = (x: number, y: number, z: number, at?: number[]) => soupOf(new THREE.BoxGeometry(x, y, z), at);
const brick = (...at: number[]) =>
  block(
    0.1,
    0.1,
    0.1,
    at.map((steps) => 0.1 * steps),
  );
const tube = (top: number, bottom: number, height: number, at?: number[]) =>
  soupOf(new THREE.CylinderGeometry(top, bottom, height, 16, 1, true), at);
const sometimes = (_: number[], face: number) => hash(face) % 3 === 0;
const holed = (soup: Soup) => without(soup, (_, face) => face % 18 === 8);
const turned = ({ vertices, indices }: Soup): Soup => {
  const attribute = new THREE.Float32BufferAttribute(vertices, 3);
  return {
    vertices: [
      ...attribute.applyMatrix4(new THREE.Matrix4().makeRotationFromEuler(new THREE.Euler(0.3, 0.7, 1.1))).array,
    ],
    indices,
  };
};
const stack = join(brick(0, 0, 0), brick(0, 1, 0));
const voxels = join(...[0, 1, 2, 3, 4, 5, 6].map((at) => brick(at & 1, (at >> 1) & 1, at >> 2)));
const chain = join(...Array.from({ length: 20 }, (_, at) => brick(0.25 * at, 0.5 * (at % 2), 0)));

test.each([
  ['a cube with small holes', holed(cube(0.2)), 8],
  ['a cube with holes and flipped faces', flipped(holed(cube(0.2)), sometimes), 8],
  ['a cube with a crack round every face', exploded(cube(0.2), 1e-4), 8],
  [
    'a plate with a hole in one side',
    without(soupOf(new THREE.BoxGeometry(0.5, 0.04, 0.5, 4, 1, 4)), (_, face) => face === 27),
    10,
  ],
  ['two stacked boxes', stack, 2],
  ['a stack with flipped faces', flipped(stack, sometimes), 2],
  ['a stack with one box inside out', join(brick(0, 0, 0), flipped(brick(0, 1, 0))), 2],
  ['seven boxes in a block', voxels, 7],
  ['that block, turned', turned(voxels), 7],
  ['a box on a wider one', join(block(0.2, 0.1, 0.2), brick(0.2, 1, 0.1)), 5],
  ['two boxes that overlap', join(cube(0.2), cube(0.2, [0.1, 0.1, 0.1])), 15],
  ['an L of boxes that share an edge', join(block(0.3, 0.1, 0.1, [0.1, 0, 0]), block(0.1, 0.3, 0.1, [0, 0.1, 0])), 5],
  ['twenty boxes that overlap', chain, 8.375],
  ['those boxes, turned', turned(chain), 8.375],
  [
    'an open box that is sunk into another',
    join(
      cube(0.2),
      without(brick(0, 1, 0), ([, y]) => y < 0.06),
    ),
    8.5,
  ],
  ['two with holes, one inside out', join(holed(cube(0.2)), flipped(holed(cube(0.08, [0.2, 0, 0])))), 8.512],
  ['a cube with a cavity', join(holed(cube(0.2)), flipped(cube(0.1))), 7],
])('%s is one solid as a body, a collider, a container and a region', (_, soup, litres) => {
  const [collider, region] = (['collider', 'region'] as const).map((as) => resolveShape(mesh(soup), 3, CELL, { as }));
  expect([collider, region].map(({ geometry }) => geometry.takenFor)).toEqual(['solid', 'solid']);
  expect(massProperties(collider, 3).volume / (litres * LITRE)).toBeCloseTo(1, 3);

  const [walls] = region.solidPieces(true);
  const surface = createSurface();
  const differing = Array.from({ length: 1500 }, (_, at) =>
    region.geometry.halfExtents.map((half, axis) => 2.4 * half * (hash(3 * at + axis) / 2 ** 32 - 0.5)),
  ).filter((point: never) => {
    pieceSurface(walls, point, surface);
    const answers = [collider.localContains(point), region.localDistance(point) < 0, surface.distance > 0];
    return answers.includes(!region.localContains(point));
  });
  expect(differing).toEqual([]);
});

test('scraps that holes cut loose from a scan add no sheet to it', () => {
  const scan = without(torus(0.15, 0.06), (_, face) => hash(face) % 20 === 0);
  expect(resolveShape(mesh(scan), 3, CELL).geometry.takenFor).toBe('solid');
});

test('a container of stacked boxes has no wall between them', () => {
  const [walls] = resolveShape(mesh(stack), 3, CELL, { as: 'container' }).solidPieces(true);
  const surface = createSurface();
  pieceSurface(walls, [0.01, 0.001, 0], surface);
  expect(surface.distance).toBeCloseTo(0.04, 6);
});

const cup = without(cube(0.2), ([, y]) => y > 0.099);

test.each([
  ['a cup', cup],
  [
    'a cracked cup',
    exploded(
      without(soupOf(new THREE.BoxGeometry(0.1, 1, 0.1)), ([, y]) => y > 0.49),
      1e-4,
    ),
  ],
  ['a bowl', without(globe(0.15), ([, y]) => y > 0)],
  ['a funnel', tube(0.1, 0.02, 0.2)],
  ['a long pipe', tube(0.04, 0.04, 4)],
  ['a pipe in three lengths', join(...[-1, 0, 1].map((y) => tube(0.04, 0.04, 1.01, [0, y, 0])))],
])('%s is a sheet as a collider, and is capped as a body', (_, soup) => {
  const [collider, body] = (['collider', 'region'] as const).map((as) => resolveShape(mesh(soup), 3, CELL, { as }));
  expect([collider, body].map((shape) => [shape.geometry.takenFor, shape.localContains([0, -0.01, 0])])).toEqual([
    ['sheet', false],
    ['capped solid', true],
  ]);
});

test('a summary says what each mesh was taken for', () => {
  const shapes = [mesh(stack), mesh(join(cup, brick(0, -1.5, 0))), mesh(stack, { thickness: 0.01 })];
  const scene = resolveScene({
    dim: 3,
    cellSize: CELL,
    colliders: shapes.map((shape) => ({ shape })),
    sinks: [{ shape: mesh(cup) }],
  });
  expect(summarizeScene(scene).meshes).toEqual({
    'colliders[0].shape': 'solid',
    'colliders[1].shape': 'solid and sheet',
    'colliders[2].shape': 'shell',
    'sinks[0].shape': 'capped solid',
  });
});
