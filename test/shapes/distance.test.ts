import { Triangle, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { hash } from '../../src/math/hash.ts';
import { resolveShape } from '../../src/shapes/index.ts';
import { massProperties } from '../../src/shapes/mass.ts';
import { EXACT_RANGE, pieceSurface } from '../../src/shapes/primitives.ts';
import { createSurface } from '../../src/shapes/surface.ts';
import { catalogue, CELL, ELL, hills } from './catalogue.ts';
import { cube, mesh, torus, type Soup } from './meshes.ts';

const RANGE = EXACT_RANGE * CELL;

const scatter = (count: number, dim: number, reach = 0.2) =>
  Array.from({ length: count }, (_, at) =>
    [0, 1, 2].map((axis) => (axis < dim ? 2 * reach * (hash(3 * at + axis) / 2 ** 32 - 0.5) : 0)),
  ) as [number, number, number][];

/** By three.js, over every triangle. */
function bruteDistance({ vertices, indices }: Soup, point: number[]) {
  const [from, nearest, triangle] = [new Vector3(...point), new Vector3(), new Triangle()];
  let least = Infinity;
  for (let at = 0; at < indices.length; at += 3) {
    [triangle.a, triangle.b, triangle.c].forEach((corner, which) =>
      corner.fromArray(vertices, 3 * indices[at + which]),
    );
    least = Math.min(least, triangle.closestPointToPoint(from, nearest).distanceTo(from));
  }
  return least;
}

/** Exact within range, and beyond it on the right side, out of range and never too long. */
function expectDistance(found: number, exact: number) {
  if (Math.abs(exact) < RANGE) return expect(found).toBeCloseTo(exact, 6);
  expect(Math.sign(exact) * found).toBeGreaterThan(RANGE - 1e-6);
  expect(Math.abs(found)).toBeLessThan(Math.abs(exact) + 1e-6);
}

test('the distance to a mesh is that to its nearest triangle', () => {
  const soup = torus(0.1, 0.05);
  const shape = resolveShape(mesh(soup), 3, CELL);
  for (const [x, y, z] of scatter(500, 3)) {
    const smooth = Math.hypot(Math.hypot(x, y) - 0.1, z) - 0.05;
    if (Math.abs(smooth) < 1e-3) continue;
    expectDistance(shape.distance(x, y, z), Math.sign(smooth) * bruteDistance(soup, [x, y, z]));
  }
});

test.each([
  [3, mesh(cube(0.2, [0.01, 0.02, 0])), { min: [-0.09, -0.08, -0.1], max: [0.11, 0.12, 0.1] }],
  [2, { type: 'polygon', vertices: [0, 0, 0, 0.1, 0.15, 0.1, 0.15, 0] }, { min: [0, 0], max: [0.15, 0.1] }],
] as const)('in %iD a box made of faces has the distance and the mass of a box', (dim, faces, corners) => {
  const pose = { rotation: dim === 2 ? 30 : [0.2, 0.1, 0.4, 1] };
  const [ours, box] = [faces, { type: 'box', ...corners }].map((shape) => resolveShape({ ...shape, pose }, dim, CELL));
  for (const point of scatter(2000, dim)) expectDistance(ours.distance(...point), box.distance(...point));
  const [mass, expected] = [massProperties(ours, dim), massProperties(box, dim)];
  expect(mass.volume / expected.volume).toBeCloseTo(1, 6);
  expect(mass.inertia[8] / expected.inertia[8]).toBeCloseTo(1, 6);
});

test('the distance to a heightfield is that to its nearest triangle', () => {
  const [columns, rows] = [23, 14];
  const heights = hills(columns, rows);
  const corners = { min: [-0.4, -0.1, -0.35], max: [0.4, 0.1, 0.35] };
  const shape = resolveShape({ type: 'heightfield', ...corners, heights, columns }, 3, CELL);
  const vertices = [...heights].flatMap((height, at) => [
    -0.4 + (0.8 * (at % columns)) / (columns - 1),
    -0.1 + 0.2 * height,
    -0.35 + (0.7 * Math.floor(at / columns)) / (rows - 1),
  ]);
  const indices = [...heights.keys()]
    .filter((at) => at % columns < columns - 1 && at < heights.length - columns)
    .flatMap((at) => [at, at + columns, at + 1, at + columns, at + 1, at + columns + 1]);
  for (const [x, y, z] of scatter(600, 3).filter(([, y]) => y > -0.05)) {
    const found = shape.distance(x, y, z);
    expectDistance(found, Math.sign(found) * bruteDistance({ vertices, indices }, [x, y, z]));
  }
  for (let at = columns + 1; at < heights.length - columns; at += columns + 1) {
    const [x, y, z] = vertices.slice(3 * at);
    expect([shape.contains(x, y - 1e-4, z), shape.contains(x, y + 1e-4, z)]).toEqual([true, false]);
  }
});

test('a heightfield too fine to bake keeps its slope', () => {
  const heights = Float32Array.from({ length: 3 * 5000 }, (_, at) => (at % 5000) / 4999);
  const shape = resolveShape({ type: 'heightfield', min: [0, 0, 0], max: [4, 3, 1], heights, columns: 5000 }, 3, CELL);
  for (const x of [0.5, 2, 3.9]) expect(shape.distance(x, 0.75 * x + 0.01, 0.4)).toBeCloseTo(0.008, 5);
});

test('a concave polygon has its notch outside, listed in either direction', () => {
  const points = Array.from({ length: 6 }, (_, at) => ELL.slice(2 * at, 2 * at + 2));
  for (const vertices of [points, [...points].reverse(), [...points, points[0]]]) {
    const shape = resolveShape({ type: 'polygon', vertices }, 2, CELL);
    expect(shape.distance(0.01, 0.03, 0)).toBeCloseTo(0.01, 6);
    expect(shape.distance(-0.03, -0.04, 0)).toBeCloseTo(-0.05, 6);
    expect(massProperties(shape, 2).volume).toBeCloseTo(0.03, 9);
  }
});

describe.each([2, 3] as const)('%iD', (dim) => {
  const shapes = Object.entries(catalogue(dim));

  test.each(shapes)('the normal of a %s leads to its surface', (name, input) => {
    const [start, end] = [createSurface(), createSurface()];
    let tried = 0;
    for (const piece of resolveShape(input, dim, CELL).geometry.pieces) {
      // Beside a heightfield's edge, the distance is only a lower bound.
      for (const point of scatter(1000, dim, name === 'heightfield' ? 0.07 : 0.2)) {
        pieceSurface(piece, point, start);
        if (start.distance < 0 || start.distance > RANGE) continue;
        pieceSurface(piece, point.map((value, axis) => value - start.distance * start.normal[axis]) as never, end);
        expect(Math.abs(end.distance)).toBeLessThan(1e-6);
        tried++;
      }
    }
    expect(tried).toBeGreaterThan(30);
  });

  test.each(shapes.filter(([name]) => !/plane|heightfield|line|parts/.test(name)))(
    'the mass of a %s is that of the points inside it',
    (_, input) => {
      const shape = resolveShape(input, dim, CELL, { as: 'region' });
      const [sides, half] = [dim === 2 ? 200 : 48, shape.geometry.halfExtents];
      const share = half.slice(0, dim).reduce((volume, length) => (volume * 2 * length) / sides, 1);
      let [volume, first, second] = [0, 0, 0];
      const point: [number, number, number] = [0, 0, 0];
      for (let site = 0; site < sides ** dim; site++) {
        for (let axis = 0, rest = site; axis < dim; axis++, rest = Math.floor(rest / sides)) {
          point[axis] = half[axis] * ((2 * ((rest % sides) + hash(3 * site + axis) / 2 ** 32)) / sides - 1);
        }
        if (!shape.localContains(point)) continue;
        volume += share;
        first += share * point[1];
        second += share * (point[0] ** 2 + point[1] ** 2);
      }
      const mass = massProperties(shape, dim);
      expect(Math.abs(mass.volume / volume - 1)).toBeLessThan(0.03);
      expect(Math.abs(mass.centroid[1] - first / volume)).toBeLessThan(0.02 * half[1]);
      const aboutCenter = mass.inertia[8] + mass.volume * (mass.centroid[0] ** 2 + mass.centroid[1] ** 2);
      expect(Math.abs(aboutCenter / mass.volume / (second / volume) - 1)).toBeLessThan(0.01);
    },
  );
});
