import fc from 'fast-check';
import type { Scene } from '../../src/index.ts';

/** A small valid scene with every field of the format in it. */
export function fullScene(dim: 2 | 3) {
  const v = (...values: number[]) => values.slice(0, dim);
  const spin = () => (dim === 2 ? 1 : [0, 0, 1]);
  const pose = () => ({ position: v(0.01, 0, 0), rotation: dim === 2 ? 10 : [0, 0, 0.1, 1] });
  const ball = (x: number, y: number) => ({ type: 'sphere', center: v(x, y, 0.1), radius: 0.05 });
  const upright = (type: string, x: number) => ({ type, center: v(x, 0.5, 0.1), radius: 0.05, height: 0.1 });
  const elasticity = { youngModulus: 1e4, poissonRatio: 0.3 };
  const sampled =
    dim === 2
      ? { type: 'polygon', vertices: [0.8, 0, 0.9, 0, 0.9, 0.1] }
      : {
          type: 'mesh',
          vertices: [8, 0, 0, 9, 0, 0, 8, 1, 0, 8, 0, 1],
          indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
          scale: 0.1,
        };
  return {
    ...{
      $schema: 'scene.schema.json',
      version: 1,
      description: 'All of it',
      dim,
      cellSize: 0.05,
      gravity: v(0, -9, 0),
    },
    ...{ duration: 1, fps: 60, particlesPerCell: 4, seed: 1, origin: v(0, 0, 0), maxSpeed: 9, maxTimeStep: 0.01 },
    ...{ maxFrameTime: 0.1, maxSubsteps: 9999, maxParticles: 999, damping: 0.1, settle: false, realTime: false },
    materials: {
      water: { type: 'fluid', density: 900, viscosity: 0.1, bulkModulus: 1e4, color: '#0000ff' },
      jelly: { type: 'elastic', ...elasticity, model: 'corotated' },
      grit: { type: 'sand', ...elasticity, frictionAngle: 30, cohesion: 1 },
      snow: { type: 'snow', ...elasticity, criticalCompression: 0.02, criticalStretch: 0.01, hardening: 5 },
      clay: { type: 'plastic', ...elasticity, yieldStress: 100 },
    },
    bodies: [
      { name: 'pool', material: 'water', shape: { type: 'box', min: v(0, 0, 0), max: v(0.1, 0.1, 0.1), pose: pose() } },
      { material: 'jelly', shape: upright('cone', 0.1), velocity: v(1, 0, 0), angularVelocity: spin() },
      { material: 'grit', shape: upright('cylinder', 0.3) },
      { material: 'snow', shape: { type: 'points', positions: v(0.5, 0.5, 0.1), velocities: v(0, 1, 0) } },
      { material: 'clay', shape: sampled },
    ],
    colliders: [
      { name: 'tank', shape: { type: 'box', min: v(0, 0, 0), max: v(1, 1, 0.2) }, container: true, friction: 0.2 },
      { shape: { type: 'plane', point: v(0, -1, 0), normal: v(0, 1, 0) }, boundary: 'slip', velocity: v(0, 0.1, 0) },
      { shape: ball(0.3, 0.2), density: 500, hinge: { point: v(0.3, 0.25, 0.1) }, angularVelocity: spin() },
      {
        shape: ball(0.5, 0.2),
        oscillation: { amplitude: v(0.01, 0, 0), angle: spin(), frequency: 1, phase: 9, ramp: 1 },
      },
      { shape: ball(0.7, 0.2), keyframes: [{ time: 1, ...pose() }] },
    ],
    forces: [
      { type: 'uniform', acceleration: v(1, 0, 0), center: v(0, 0, 0), radius: 1 },
      { type: 'vortex', strength: 1 },
      { type: 'drag', velocity: v(1, 0, 0), rate: 1 },
    ],
    pins: [{ name: 'pin', shape: ball(0.1, 0.55) }],
    emitters: [{ material: 'water', shape: ball(0.5, 0.8), velocity: v(0, -1, 0), rate: 0.001, start: 0, stop: 1 }],
    sinks: [{ shape: ball(0.9, 0.9), material: 'water' }],
    probes: [{ name: 'gauge', shape: ball(0.1, 0.1), material: 'water', collider: 'tank' }],
  };
}

const between = (min: number, max: number) =>
  fc.integer({ min: 1000 * min, max: 1000 * max }).map((thousandths) => thousandths / 1000);

/** Small scenes in a tank of a metre, with any mix of materials, moving colliders, emitters and sinks. */
export const anyScene = fc.constantFrom(2, 3).chain((dim) => {
  const vector = (min: number, max: number) => fc.array(between(min, max), { minLength: dim, maxLength: dim });
  const size = between(0.1, 0.16);
  const shape = fc.oneof(
    fc.record({ type: fc.constant('sphere'), center: vector(0.2, 0.8), radius: size }),
    fc.record({ type: fc.constantFrom('cylinder', 'cone'), center: vector(0.2, 0.8), radius: size, height: size }),
    vector(0, 0.7).map((min) => ({ type: 'box', min, max: min.map((low) => low + 0.2) })),
  );
  const types = ['fluid', 'elastic', 'sand', 'snow', 'plastic'];
  const body = fc.record({ material: fc.constantFrom(...types), shape, velocity: vector(-2, 2) });
  const motion = fc.oneof(
    fc.record({ velocity: vector(-1, 1) }),
    fc.record({ density: between(200, 3000) }),
    fc.record({ oscillation: fc.record({ amplitude: vector(0, 0.05), frequency: between(1, 5) }) }),
  );
  const obstacle = fc.tuple(shape, motion).map(([shape, moves]) => ({ shape, ...moves }));
  const tank = { shape: { type: 'box', min: Array(dim).fill(0), max: Array(dim).fill(1) }, container: true };
  const tap = { type: 'sphere', center: [0.5, 0.95, 0.5].slice(0, dim), radius: 0.045 };
  return fc.record({
    dim: fc.constant(dim),
    cellSize: fc.constant(0.1),
    seed: fc.nat(),
    gravity: vector(-10, 10),
    materials: fc.constant(Object.fromEntries(types.map((type) => [type, { type }]))),
    bodies: fc.array(body, { maxLength: 3 }),
    colliders: fc.array(obstacle, { maxLength: 1 }).map((obstacles) => [tank, ...obstacles]),
    emitters: fc.array(fc.record({ material: fc.constant('fluid'), shape: fc.constant(tap), rate: between(0, 0.5) }), {
      maxLength: 1,
    }),
    sinks: fc.array(fc.record({ shape }), { maxLength: 1 }),
  });
}) as fc.Arbitrary<Scene>;
