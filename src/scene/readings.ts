import { glMatrix, vec3 } from 'gl-matrix';
import { lift, mapAxes, type Vec3 } from '../math/vectors.ts';
import type { ProbeSums } from './backend.ts';
import type { Collider } from './collider.ts';
import { fromGrid } from './lattice.ts';
import type { ResolvedScene } from './resolve.ts';
import type { ColliderState, ProbeReading } from './simulator.ts';
import type { WallState } from './walls.ts';

export function colliderState(scene: ResolvedScene, { name, body }: Collider, wall: WallState): ColliderState {
  const { dim } = scene;
  const { position, fraction, rotation, spin } = wall;
  const about = (vector: Vec3): number | number[] => (dim === 2 ? vector[2] : [...vector]);
  const velocity = lift(body ? wall.ownVelocity : wall.velocity);
  if (body) {
    const arm = vec3.transformQuat(lift(), vec3.subtract(lift(), body.centroid, body.pivot), rotation);
    vec3.add(velocity, velocity, vec3.cross(arm, wall.ownSpin, arm));
  }
  const degrees = (2 * Math.atan(rotation[2] / rotation[3])) / glMatrix.toRadian(1);
  return {
    name,
    position: mapAxes((axis) => fromGrid(scene, position[axis] + fraction[axis], axis)).slice(0, dim),
    rotation: dim === 2 ? degrees : [...rotation],
    velocity: velocity.slice(0, dim),
    angularVelocity: about(body ? wall.ownSpin : spin),
    force: wall.force.slice(0, dim),
    torque: about(wall.torque),
  };
}

export function probeReading(scene: ResolvedScene, name: string, time: number, sums: ProbeSums): ProbeReading {
  const { count, density } = sums;
  const vector = (value: (axis: number) => number): number[] =>
    mapAxes((axis) => count && value(axis)).slice(0, scene.dim);
  return {
    ...{ name, time, count, mass: density * scene.particleVolume },
    centroid: vector((axis) => fromGrid(scene, sums.position[axis] / density, axis)),
    velocity: vector((axis) => sums.velocity[axis] / density),
    pressure: count && sums.pressure / density,
    min: vector((axis) => fromGrid(scene, sums.min[axis], axis)),
    max: vector((axis) => fromGrid(scene, sums.max[axis], axis)),
  };
}
