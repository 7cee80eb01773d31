// The particles that a scene's bodies start with.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../math/vectors.ts';
import { pointAt } from '../shapes/sampled/faces.ts';
import { toLocal, type Blend } from '../shapes/shape.ts';
import { isMoving } from './collider.ts';
import { placeOnLattice, placePoints, type Placed, type Want } from './place.ts';
import type { Body, ResolvedScene } from './resolved.ts';
import { blended, takenFromShape, type AttributeColumns } from './shape-attributes.ts';
import { sceneError } from './validate.ts';

/** The particles of one body. */
export interface SampledBody extends Placed {
  body: Body;
  attributes?: AttributeColumns;
}

function sample(scene: ResolvedScene, body: Body, index: number, want: Want): SampledBody {
  const { geometry, pose } = body.shape;
  const { points, attributes: given } = geometry;
  const taken = takenFromShape(scene, body, index);
  const sources = taken.length > 0 && want === 'positions' ? ([] as number[]) : undefined;
  const placed = points ? placePoints(scene, body, points, sources) : placeOnLattice(scene, body, index, want);
  if (!sources) return { body, ...placed };
  const point: Vec3 = [0.5, 0.5, 0.5];
  const blendOf = (row: number): Blend =>
    given!.blendAt?.(toLocal(point, pose, pointAt(point, placed.positions, 3 * row))) ?? [[sources[row], 1]];
  return { body, ...placed, attributes: blended(taken, given!, placed.count, blendOf) };
}

/** `index` seeds the jitter. A body that is not one of the scene's own leaves no room for them. */
export function sampleBody(scene: ResolvedScene, body: Body, index: number): SampledBody {
  return sample(scene, body, index, 'positions');
}

/** Samples a body that comes while the scene runs, when only the colliders that never move are where they were drawn. */
export function sampleLater(scene: ResolvedScene, body: Body, salt: number): SampledBody {
  const colliders = scene.colliders.filter((collider) => !isMoving(collider));
  return sampleBody({ ...scene, colliders }, body, salt);
}

/** How many particles `sampleBody` would give. */
export function countBody(scene: ResolvedScene, body: Body, index: number): number {
  return sample(scene, body, index, 'count').count;
}

function refuseOverMaxParticles({ maxParticles = Infinity }: ResolvedScene, samples: readonly SampledBody[]): void {
  const total = countParticles(samples);
  if (total <= maxParticles) return;
  throw sceneError('maxParticles', `is ${maxParticles}, but the bodies hold ${total} particles; raise it`);
}

/** How many particles each body drops. It only looks at sites near colliders, so `count` tells only none from some. */
export function lossesByBody(scene: ResolvedScene): Pick<SampledBody, 'count' | 'dropped'>[] {
  return scene.bodies.map((body, index) => sample(scene, body, index, 'dropped'));
}

/** The particles that each body starts with and drops, found without the memory to hold them. */
export function countByBody(scene: ResolvedScene): Pick<SampledBody, 'count' | 'dropped'>[] {
  const samples = scene.bodies.map((body, index) => sample(scene, body, index, 'count'));
  refuseOverMaxParticles(scene, samples);
  return samples.map(({ count, dropped }) => ({ count, dropped }));
}

/** The scene's particles at time zero. Their ids count up through the bodies. */
export function sampleScene(scene: ResolvedScene): SampledBody[] {
  const samples = scene.bodies.map((body, index) => sampleBody(scene, body, index));
  refuseOverMaxParticles(scene, samples);
  return samples;
}

export function countParticles(samples: readonly SampledBody[]): number {
  return samples.reduce((total, { count }) => total + count, 0);
}

/** The velocity of a sampled particle, which lies at `point`. */
export function velocityAt(out: Vec3, { body, velocities }: SampledBody, index: number, point: Vec3): Vec3 {
  const { shape, velocity, spin } = body;
  vec3.add(out, vec3.cross(out, spin, vec3.subtract(out, point, shape.pose.position)), velocity);
  if (velocities) for (let axis = 0; axis < 3; axis++) out[axis] += velocities[3 * index + axis];
  return out;
}

/** The velocity gradient of a body's rigid motion. */
export function spinGradient({ spin: [x, y, z] }: Body): number[] {
  return [0, z, -y, -z, 0, x, y, -x, 0];
}
