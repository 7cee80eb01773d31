// A collider's baked field stands in for the search of its triangles.
import { CpuSimulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { hash } from '../../src/math/hash.ts';
import { bakeShape } from '../../src/scene/collider.ts';
import { pieceInCells, pieceSurface } from '../../src/shapes/primitives.ts';
import { BOUND, CONTACT, EXACT } from '../../src/shapes/sampled/need.ts';
import { finish } from '../../src/shapes/sampled/steps.ts';
import { createSurface } from '../../src/shapes/surface.ts';
import { ball } from '../solver/scenes.ts';
import { CELL, detailed } from './catalogue.ts';

/** A particle's radius, in cells. */
const RADIUS = 0.25;

const bake = (collider, dim) => pieceInCells(finish(bakeShape(collider, { dim, cellSize: CELL }, '')).pieces[0], CELL);

function surfaceOf(piece, point, need) {
  const surface = createSurface();
  pieceSurface(piece, point, surface, need, 2 * RADIUS);
  return surface;
}

describe.each([2, 3])('%iD', (dim) => {
  test.each(Object.entries(detailed(dim)))('the field of a %s agrees with the search', (name, collider) => {
    const piece = bake(collider, dim);
    expect(piece.complete).toBe(!/thin|rough/.test(name));
    // Where the field is complete, it needs none of the triangles.
    const baked = piece.complete && piece.primitive === 'triangles' ? { ...piece, data: new Float32Array(0) } : piece;
    let [touching, worst, overshoot] = [0, 0, 0];
    for (let at = 0; at < 6000; at++) {
      const point = [0, 1, 2].map((axis) => (axis < dim ? 14 * (hash(3 * at + axis) / 2 ** 32 - 0.5) : 0));
      const exact = surfaceOf(piece, point, EXACT).distance;
      if (exact < 0 || exact > 2) continue;
      overshoot = Math.max(overshoot, surfaceOf(baked, point, BOUND).distance - exact);
      if (exact > RADIUS) continue;
      touching++;
      worst = Math.max(worst, Math.abs(surfaceOf(baked, point, CONTACT).distance - exact));
    }
    expect(touching).toBeGreaterThan(50);
    expect(worst).toBeLessThan(0.05);
    expect(overshoot).toBeLessThan(RADIUS);
  });
});

test("a cube's edges and corners stay sharp", () => {
  const piece = bake(detailed(3).cube, 3);
  const half = 0.075 / CELL;
  const edge = Array.from({ length: 20 }, (_, at) => [[half, half, 0.17 * at], [Math.SQRT1_2, Math.SQRT1_2, 0]]); // prettier-ignore
  for (const [point, outward] of [...edge, [[half, half, half], Array(3).fill(Math.sqrt(1 / 3))]]) {
    const off = (cells) => point.map((value, axis) => value + cells * outward[axis]);
    expect(Math.abs(surfaceOf(piece, off(RADIUS), CONTACT).distance - RADIUS)).toBeLessThan(0.015);
    expect(surfaceOf(piece, off(-0.1), CONTACT).distance).toBeLessThan(0);
  }
});

test('the normals lead out from deep inside', () => {
  const piece = bake(detailed(3).cube, 3);
  for (let at = 0; at < 50; at++) {
    const point = [0, 1, 2].map((axis) => 6 * (hash(3 * at + axis) / 2 ** 32 - 0.5));
    for (let step = 0; step < 20; step++) {
      surfaceOf(piece, point, CONTACT).normal.forEach((value, axis) => (point[axis] += 0.3 * value));
    }
    expect(surfaceOf(piece, point, EXACT).distance).toBeGreaterThan(0);
  }
});

test.each([
  ['bowl', 'explicit'],
  ['thin bowl', 'explicit'],
  ['thin bowl', 'incompressible'],
])('a %s holds water that is thrown into it (%s)', async (name, solver) => {
  const twin = await CpuSimulation.create({
    solver,
    ...{ dim: 3, cellSize: CELL, materials: { water: { type: 'fluid' } }, colliders: [detailed(3)[name]] },
    bodies: [{ material: 'water', shape: ball(3, [0, -0.05, 0], 0.04), velocity: [1, -6, 0] }],
  });
  await twin.step(0.015);
  const { count, positions } = await twin.read();
  const radii = Array.from({ length: count }, (_, at) => Math.hypot(...positions.subarray(3 * at, 3 * at + 3)));
  expect(radii.filter((radius) => radius > 0.085).length).toBeGreaterThan(count / 3);
  expect(Math.max(...radii)).toBeLessThan(0.1);
});
