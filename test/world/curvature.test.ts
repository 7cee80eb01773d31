import { expect, test } from 'vitest';
import { toGridCollider } from '../../src/mpm/colliders/collider.ts';
import { colliderShare } from '../../src/mpm/volume.ts';
import { resolveScene } from '../../src/scene/resolve.ts';

const RADIUS = 3;

/** The share of a Gaussian of √½ cells, `gap` inside a circle, that lies outside it. */
function outside(gap, radius) {
  let sum = 0;
  for (let x = -3.99; x < 4; x += 0.02) {
    for (let y = -4; y < 4; y += 0.02) if (Math.hypot(radius - gap + x, y) > radius) sum += Math.exp(-x * x - y * y);
  }
  return (sum * 0.02 ** 2) / Math.PI;
}

test.each([
  [2, { type: 'sphere', center: [0, 0], radius: RADIUS }],
  [3, { type: 'cylinder', center: [0, 0, 0], radius: RADIUS, height: 20 }],
])("a round wall counts as round, not flat, in a fluid's neighbourhood (%iD)", (dim, shape) => {
  const scene = resolveScene({ dim, cellSize: 1, colliders: [{ shape, container: true }] });
  const collider = toGridCollider(scene, scene.colliders[0]);
  const near = collider.pieces.map((piece) => ({ collider, piece }));
  for (const gap of [0.25, 0.75]) {
    const from = RADIUS - gap;
    let share = 0;
    for (let step = 0; step < 100; step++) {
      const point = [...collider.position];
      point[0] += from * Math.cos(step);
      point[dim - 1] += from * Math.sin(step);
      share += colliderShare(near, point, dim, [0, 0, 0]) / 100;
    }
    const [round, flat] = [outside(gap, RADIUS), outside(gap, 1e6)];
    expect(Math.abs(share - round)).toBeLessThan((round - flat) / 2);
  }
});
