import type { WithTypedArrays } from '../arguments.ts';
import type { MaterialInput } from '../materials/index.ts';
import type { ForceInput } from '../scene/forces.ts';
import type { BodyInput, ColliderInput, RegionInput } from '../scene/schema.ts';
import type { ColliderMove } from './commands.ts';
import type { Ray, RayHit, Sample } from './questions.ts';

export type ParticleField =
  'ids' | 'positions' | 'velocities' | 'materials' | 'pressures' | 'volumeRatios' | 'vonMises' | 'attributes';

/** Live particles in ascending id. Vectors have `dim` numbers each. */
export interface ParticleFields {
  ids: Uint32Array;
  /** Metres. */
  positions: Float64Array;
  /** Metres a second. */
  velocities: Float32Array | Float64Array;
  /** Indices into the scene's `materials`, in the order written. */
  materials: Uint32Array;
  /** Pascals; positive in compression. */
  pressures: Float32Array | Float64Array;
  /** Present volume over unstressed volume. */
  volumeRatios: Float32Array | Float64Array;
  /** Von Mises stress, in pascals. */
  vonMises: Float32Array | Float64Array;
  /** The scene's own, by name. One of several numbers has them together for each particle. */
  attributes: Record<string, Float32Array | Float64Array>;
}

export type DefaultField = 'ids' | 'positions' | 'velocities' | 'materials';

/** What `read` gives: the four default fields, and the others that were asked for. */
export type Particles<Field extends ParticleField = DefaultField> = { count: number } & Pick<
  ParticleFields,
  DefaultField | Field
>;

/** Counts are totals since the start. */
export interface Stats {
  /** Simulated seconds. */
  time: number;
  substeps: number;
  /** Live particles. */
  particles: number;
  /** Of those, the ones that sleep now. */
  asleep: number;
  /** Particles retired because they left the grid's reach. */
  escaped: number;
  /** Particles retired because their state turned NaN or infinite. */
  nonFinite: number;
  /** Particles taken by sinks and by `removeParticles`. */
  removed: number;
  /** Particles that emitters did not make because the scene was at `maxParticles`. */
  withheld: number;
  /** Particle-substeps in which a speed was cut to `speedLimit`. */
  clampedSpeeds: number;
  /** Particle-substeps in which an impulse was cut to fit the fixed-point range. `step` rescales first. */
  overflows: number;
  /** Times that the block table was full. No particle is lost: time waits until the table has grown. */
  tableFull: number;
  /** Only with the incompressible solver: solves that were still far off after their last iteration. */
  shortSolves?: number;
  /** With `reactions`, or once a dispatch has changed a material: the particles that have changed theirs. */
  converted?: number;
  /** Kilograms that those changes have added. A particle keeps its volume, and takes the new density. */
  massChange?: number;
  /** If there are any: materials that a dispatch wrote but the scene does not use, and attributes that were not finite. */
  refusedChanges?: number;
  /** Seconds that `record` dropped to keep to `maxFrameTime` and `maxSubsteps`. */
  droppedTime: number;
  /** The speed bound of the time step, in metres a second. */
  speedLimit: number;
}

/** What a frame of 1/60 s would take now. */
export interface Cost {
  substeps: number;
  /** The path in the scene of what asks for most of them, such as `materials.water.bulkModulus` or `maxSpeed`. */
  limitedBy: string;
  solver: 'explicit' | 'incompressible';
  /** Why the scene has that solver, in a few words. */
  solverReason: string;
}

/** In 2D, rotations are degrees, spins and torques are numbers, and loads are per metre of depth. */
export interface ColliderState {
  name: string;
  /** Of the shape's centre. */
  position: number[];
  rotation: number | number[];
  /** Of the centre; of the centre of mass of a free body. */
  velocity: number[];
  angularVelocity: number | number[];
  /** From the material, averaged over the last frame, in world axes. The torque is about the shape's centre. */
  force: number[];
  torque: number | number[];
}

/** Means are weighted by mass. With no particle inside, all are zero. */
export interface ProbeReading {
  name: string;
  time: number;
  count: number;
  /** Kilograms; per metre of depth in 2D. */
  mass: number;
  centroid: number[];
  velocity: number[];
  pressure: number;
  /** The corners of the box around the particles. */
  min: number[];
  max: number[];
}

export interface ReadOptions<Field extends ParticleField> {
  /** Fields to read beside the default ones. */
  fields?: readonly Field[];
}

/** What `Simulation` and `CpuSimulation` share. Calls take effect in the order in which they are made, awaited or not. */
export interface Simulator {
  /** Advances by `dt` seconds, in as many substeps as that takes. */
  step(dt: number): Promise<void>;
  read<Field extends ParticleField = DefaultField>(options?: ReadOptions<Field>): Promise<Particles<Field>>;
  stats(): Promise<Stats>;
  /** It does not wait, so it knows nothing of the speeds in frames that have yet to finish. */
  cost(): Cost;
  colliders(): Promise<ColliderState[]>;
  probes(): Promise<ProbeReading[]>;
  /** Where each ray first meets material, or `null`. It passes through colliders. */
  raycast(rays: WithTypedArrays<readonly Ray[]>): Promise<(RayHit | null)[]>;
  /** The material at each point. */
  sample(points: WithTypedArrays<readonly (readonly number[])[]>): Promise<Sample[]>;
  /** The middle of the grid's reach. */
  readonly origin: number[];
  setGravity(gravity: WithTypedArrays<readonly number[]>): void;
  /** Changes a material's numbers. Its model stays. */
  setMaterial(name: string, changes: Partial<MaterialInput>): void;
  /** Replaces the force fields, those of the scene too. */
  setForces(forces: WithTypedArrays<readonly ForceInput[]>): void;
  /** Gives its name. Particles inside it are moved out, with no force. */
  addCollider(collider: WithTypedArrays<Omit<ColliderInput, 'keyframes'>>): string;
  /**
   * Bakes a mesh or a heightfield between frames, and compiles the kernels for it. Gives the collider with a `shape` that
   * `addCollider` then takes with no such work, as often as you like. Do not change that shape.
   */
  prepareCollider(collider: WithTypedArrays<Omit<ColliderInput, 'keyframes'>>): Promise<ColliderInput>;
  removeCollider(name: string): void;
  /** Takes effect with the next frame. A pose ends the motion that the scene gave the collider. */
  moveCollider(name: string, move: WithTypedArrays<ColliderMove>): void;
  /** Gives how many were added. If `maxParticles` leaves no room for them all, it adds none and rejects. */
  addParticles(body: WithTypedArrays<BodyInput>): Promise<number>;
  removeParticles(region: WithTypedArrays<RegionInput>): Promise<void>;
  /** Back to time zero, and to the scene as it was given. */
  reset(): Promise<void>;
  /** The whole state, with every change that code has made. */
  checkpoint(): Promise<Uint8Array>;
  /** Takes a checkpoint of the same scene, from either backend. */
  restore(checkpoint: Uint8Array): Promise<void>;
  destroy(): void;
}
