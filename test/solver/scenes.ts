import { expect } from 'vitest';
import { CpuSimulation, Simulation } from 'silt-mpm';

export const CELL = 0.02;

export const cut = (dim) => (vector) => vector.slice(0, dim);
export const box = (dim, min, max) => ({ type: 'box', min: cut(dim)(min), max: cut(dim)(max) });
export const ball = (dim, center, radius) => ({ type: 'sphere', center: cut(dim)(center), radius });

/** Water and a spinning jelly that meet each other, a slope, a ball and a tank, all off the grid lines. */
export function mixedScene(dim, changes = {}) {
  const v = cut(dim);
  return {
    dim,
    cellSize: CELL,
    origin: v([0.007, -0.004, 0.011]),
    materials: { water: { type: 'fluid', viscosity: 0.5 }, jelly: { type: 'elastic', youngModulus: 5e4 } },
    bodies: [
      { material: 'water', shape: box(dim, [-0.1, -0.1, -0.05], [0.02, 0.06, 0.05]) },
      {
        material: 'jelly',
        shape: ball(dim, [0.07, -0.04, 0], 0.04),
        velocity: v([-1, -1, 0.1]),
        angularVelocity: dim === 2 ? 5 : [1, 2, 5],
      },
    ],
    colliders: [
      { shape: box(dim, [-0.1, -0.1, -0.05], [0.3, 0.3, 0.05]), container: true, friction: 0.3 },
      { shape: { type: 'plane', point: v([0.06, -0.1, 0]), normal: v([-1, 2, 0]) }, friction: 0.6 },
      { shape: ball(dim, [-0.04, 0.075, 0], 0.025), velocity: v([0.1, -0.5, 0]) },
    ],
    ...changes,
  };
}

/** Its materials, with no gravity and no colliders. */
export const weightless = (dim, bodies, changes = {}) =>
  mixedScene(dim, { gravity: Array(dim).fill(0), origin: Array(dim).fill(0), colliders: [], bodies, ...changes });

export function largestGap(ours, theirs) {
  expect(ours.length).toBe(theirs.length);
  return ours.reduce((most, value, index) => Math.max(most, Math.abs(value - theirs[index])), 0);
}

export function mean(values, dim, axis) {
  return values.reduce((sum, value, index) => (index % dim === axis ? sum + value : sum), 0) / (values.length / dim);
}

export async function bothBackends(device, scene) {
  return [await Simulation.create(device, scene), await CpuSimulation.create(scene)];
}

/** The stated parity: the same particles, within a thousandth of a cell and 2 mm/s. */
export async function expectParity(gpu, twin, cellSize = CELL) {
  const [ours, theirs] = [await gpu.read(), await twin.read()];
  expect(ours.ids).toEqual(theirs.ids);
  expect(ours.materials).toEqual(theirs.materials);
  expect(largestGap(ours.positions, theirs.positions)).toBeLessThan(1e-3 * cellSize);
  expect(largestGap(ours.velocities, theirs.velocities)).toBeLessThan(2e-3);
  const [stats, twinStats] = [await gpu.stats(), await twin.stats()];
  expect(stats.time).toBeCloseTo(twinStats.time, 12);
  expect({ ...stats, time: 0, tableFull: 0 }).toEqual({ ...twinStats, time: 0 });
}

export async function expectSameBits(first, second) {
  const [ours, theirs] = [await first.read(), await second.read()];
  expect(ours.count).toBeGreaterThan(0);
  for (const field of ['ids', 'positions', 'velocities']) {
    expect(Buffer.from(ours[field].buffer).equals(Buffer.from(theirs[field].buffer)), field).toBe(true);
  }
}

/** Every number of two readings, within `tolerance` of the largest of its field, or of its entry in `scales`. */
export function expectAlike(ours, theirs, tolerance, scales = {}) {
  expect(ours.map(({ name }) => name)).toEqual(theirs.map(({ name }) => name));
  for (const field of Object.keys(theirs[0]).filter((name) => name !== 'name')) {
    const [a, b] = [ours, theirs].map((readings) => readings.flatMap((reading) => reading[field]));
    expect(largestGap(a, b), field).toBeLessThanOrEqual(
      tolerance * Math.max(scales[field] ?? 1e-3, ...b.map(Math.abs)),
    );
  }
}

export const near = (expected, digits) => expected.map((value) => expect.closeTo(value, digits));
