import { vec3 } from 'gl-matrix';
import { lift, type Vec3 } from '../math/vectors.ts';
import type { ProbeSums } from '../scene/backend.ts';
import { toZone, type Region, type Zone } from '../scene/regions.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { createSurface, partSurface } from '../shapes/primitives.ts';
import { toLocal, type Pose } from '../shapes/shape.ts';
import { MATERIAL, POSITION, ROW, VELOCITY, type ParticleStore } from './particles.ts';

const local: Vec3 = [0.5, 0.5, 0.5];
const surface = createSurface();

export function inZone(zone: Zone, point: Vec3, margin: number, carrier?: Pose): boolean {
  toLocal(local, zone, carrier ? toLocal(local, carrier, point) : point);
  for (const part of zone.parts) {
    partSurface(part, local, surface);
    if (surface.distance <= margin) return true;
  }
  return false;
}

/** The indices of the live particles in a region. */
export function particlesIn(scene: ResolvedScene, store: ParticleStore, region: Region, carrier?: Pose): number[] {
  const zone = toZone(scene, region);
  const point: Vec3 = [0.5, 0.5, 0.5];
  const found = [];
  for (let index = 0; index < store.count; index++) {
    const material = store.rows[ROW * index + MATERIAL];
    if (store.isRetired(index) || material !== (region.material ?? material)) continue;
    for (let axis = 0; axis < 3; axis++) point[axis] = store.rows[ROW * index + POSITION + axis];
    if (inZone(zone, point, 0, carrier)) found.push(index);
  }
  return found;
}

export function sumParticles(
  { materials }: ResolvedScene,
  { rows }: ParticleStore,
  indices: readonly number[],
  pressures: Float64Array,
): ProbeSums {
  const bounds: Pick<ProbeSums, 'min' | 'max'> = { min: [Infinity, Infinity, Infinity], max: lift() };
  const sums = { count: indices.length, density: 0, position: lift(), velocity: lift(), pressure: 0, ...bounds };
  for (const index of indices) {
    const { density } = materials[rows[ROW * index + MATERIAL]];
    const position = rows.subarray(ROW * index + POSITION);
    vec3.scaleAndAdd(sums.position, sums.position, position, density);
    vec3.scaleAndAdd(sums.velocity, sums.velocity, rows.subarray(ROW * index + VELOCITY), density);
    vec3.min(sums.min, sums.min, position);
    vec3.max(sums.max, sums.max, position);
    sums.density += density;
    sums.pressure += density * pressures[index];
  }
  return sums;
}
