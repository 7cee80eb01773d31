// What `bodies()` tells of a body, from the sums over its particles.
import { quat } from 'gl-matrix';
import { bestRotation } from '../math/svd.ts';
import { mapAxes, type Quat } from '../math/vectors.ts';
import { spinFrom, type BodySums } from '../mpm/body-sums.ts';
import { fromGrid } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { NamedBody } from './named-bodies.ts';
import { rotationIn } from './readings.ts';
import type { BodyState } from './simulator.ts';

export function bodyState(scene: ResolvedScene, { name }: NamedBody, sums: BodySums): BodyState {
  const { dim, cellSize, particleVolume } = scene;
  const { count, density, position, velocity, angularMomentum, spread, fit } = sums;
  const spin = spinFrom(spread, angularMomentum, cellSize);
  const rotation = quat.fromMat3([0, 0, 0, 1], bestRotation(fit, dim));
  return {
    name,
    count,
    mass: density * particleVolume,
    position: mapAxes((axis) => count && fromGrid(scene, position[axis], axis)).slice(0, dim),
    rotation: rotationIn(dim, rotation as Quat),
    velocity: velocity.slice(0, dim),
    angularVelocity: dim === 2 ? spin[2] : spin,
  };
}
