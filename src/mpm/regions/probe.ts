import { vec3 } from 'gl-matrix';
import { lift, type Vec3 } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { MATERIAL, POSITION, ROW, VELOCITY, type ParticleStore } from '../particles.ts';

/** Over the particles in a probe. Positions are grid coordinates; the sums are weighted by density. */
export interface ProbeSums {
  count: number;
  density: number;
  position: Vec3;
  velocity: Vec3;
  squaredSpeed: number;
  pressure: number;
  min: Vec3;
  max: Vec3;
}

export function sumParticles(
  { materials }: ResolvedScene,
  { rows }: ParticleStore,
  indices: readonly number[],
  pressures?: Float64Array,
): ProbeSums {
  const bounds: Pick<ProbeSums, 'min' | 'max'> = { min: [Infinity, Infinity, Infinity], max: lift() };
  const sums = {
    count: indices.length,
    density: 0,
    position: lift(),
    velocity: lift(),
    squaredSpeed: 0,
    pressure: 0,
    ...bounds,
  };
  for (const index of indices) {
    const { density } = materials[rows[ROW * index + MATERIAL]];
    const position = rows.subarray(ROW * index + POSITION);
    vec3.scaleAndAdd(sums.position, sums.position, position, density);
    vec3.scaleAndAdd(sums.velocity, sums.velocity, rows.subarray(ROW * index + VELOCITY), density);
    vec3.min(sums.min, sums.min, position);
    vec3.max(sums.max, sums.max, position);
    sums.density += density;
    sums.pressure += density * (pressures?.[index] ?? 0);
    sums.squaredSpeed += density * vec3.squaredLength(rows.subarray(ROW * index + VELOCITY));
  }
  return sums;
}
