// One view of Rapier's 2D and 3D packages. Both are typed as the 3D one, and these helpers bridge where they differ.
import type * as Rapier from '@dimforge/rapier3d-compat';
import { glMatrix } from 'gl-matrix';
import { lift, type Dim, type Quat, type Vec3 } from '../../math/vectors.ts';
import { resolvePose, type PoseInput } from '../../shapes/pose.ts';
import type { Pose } from '../../shapes/shape.ts';

export type { Rapier };
export type RapierModule = typeof Rapier;

/** A `World` of any of Rapier's packages, in 2D or 3D. */
export interface RapierWorld {
  gravity: { x: number; y: number; z?: number };
  timestep: number;
  forEachCollider(visit: (collider: { handle: number }) => void): void;
}

/** The type of a Rapier world's colliders. */
export type ColliderOf<World extends RapierWorld> = Parameters<Parameters<World['forEachCollider']>[0]>[0];

export const IDENTITY: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };

export async function loadRapier(dim: Dim): Promise<RapierModule> {
  const rapier = await (dim === 2 ? import('@dimforge/rapier2d-compat') : import('@dimforge/rapier3d-compat'));
  await rapier.init();
  return rapier as unknown as RapierModule;
}

export function dimOf({ gravity }: RapierWorld): Dim {
  return gravity.z === undefined ? 2 : 3;
}

/** The 2D package ignores z. */
export function toVector([x, y, z]: readonly number[]): Rapier.Vector {
  return { x, y, z };
}

/** A number is a spin or a torque about z. */
export function fromVector(vector: Rapier.Vector | number): Vec3 {
  return typeof vector === 'number' ? [0, 0, vector] : lift([vector.x, vector.y, vector.z]);
}

export function toSpin(spin: Vec3, dim: Dim): Rapier.Vector {
  return dim === 2 ? (spin[2] as never) : toVector(spin);
}

export function toRotation([x, y, z, w]: Quat, dim: Dim): Rapier.Rotation {
  return dim === 2 ? ((2 * Math.atan2(z, w)) as never) : { x, y, z, w };
}

export function fromPose(translation: Rapier.Vector, turn: Rapier.Rotation | number): Pose {
  const rotation = typeof turn === 'number' ? turn / glMatrix.toRadian(1) : [turn.x, turn.y, turn.z, turn.w];
  return resolvePose({ position: fromVector(translation), rotation });
}

export function poseOf(thing: Rapier.RigidBody | Rapier.Collider): Pose {
  return fromPose(thing.translation(), thing.rotation());
}

/** In the form that scenes and `moveCollider` take. */
export function poseInput({ position, rotation }: Pose, dim: Dim): Required<PoseInput> {
  const degrees = (2 * Math.atan2(rotation[2], rotation[3])) / glMatrix.toRadian(1);
  return { position: position.slice(0, dim), rotation: dim === 2 ? degrees : rotation };
}

export function spinInput(spin: Vec3, dim: Dim): number | Vec3 {
  return dim === 2 ? spin[2] : spin;
}
