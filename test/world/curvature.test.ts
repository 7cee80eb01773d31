import { expect, test } from 'vitest';
import { toCpuWall } from '../../src/cpu/motion.ts';
import { wallShare } from '../../src/cpu/volume.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { toWall } from '../../src/scene/walls.ts';

const RADIUS = 3;

/** The share of a Gaussian of √½ cells, centred `from` the middle of a circle, that lies outside it. */
function outside(from) {
  let sum = 0;
  for (let x = -4; x < 4; x += 0.02) {
    for (let y = -4; y < 4; y += 0.02) if (Math.hypot(from + x, y) > RADIUS) sum += Math.exp(-x * x - y * y);
  }
  return (sum * 0.02 ** 2) / Math.PI;
}

test.each([
  [2, { type: 'sphere', center: [0, 0], radius: RADIUS }],
  [3, { type: 'cylinder', center: [0, 0, 0], radius: RADIUS, height: 20 }],
])("a round wall fills its true share of a fluid's neighbourhood (%iD)", (dim, shape) => {
  const scene = resolveScene({ dim, cellSize: 1, colliders: [{ shape, container: true }] });
  const wall = toCpuWall(toWall(scene, scene.colliders[0]));
  const near = wall.parts.map((part) => ({ wall, part }));
  for (const from of [RADIUS - 0.25, RADIUS - 0.75]) {
    let share = 0;
    for (let step = 0; step < 100; step++) {
      const point = [...wall.position];
      point[0] += from * Math.cos(step);
      point[dim - 1] += from * Math.sin(step);
      share += wallShare(near, point, dim) / 100;
    }
    // Taken as flat, the wall's share would be short by 0.03 to 0.05.
    expect(Math.abs(share - outside(from))).toBeLessThan(0.01);
  }
});
