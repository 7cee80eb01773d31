import type { WithTypedArrays } from '../arguments.ts';
import type { MaterialInput } from '../materials/index.ts';
import type { ForceInput } from '../scene/forces.ts';
import type {
  BodyInput,
  ColliderInput,
  EmitterInput,
  PinInput,
  ProbeInput,
  RegionInput,
  SinkInput,
} from '../scene/schema.ts';
import type { ColliderMove } from './commands.ts';
import type { Ray, RayHit, Sample, SamplePoints } from './answers.ts';
import type { ColliderDeformation } from '../scene/deformation.ts';

/** The name of anything that `read` can give for each particle. */
export type ParticleField =
  | 'ids'
  | 'positions'
  | 'velocities'
  | 'materials'
  | 'pressures'
  | 'volumeRatios'
  | 'vonMises'
  | 'damages'
  | 'attributes'
  | 'stresses'
  | 'plasticStrains'
  | 'displacements';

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
  /** Present volume over the volume that the particle was made with. */
  volumeRatios: Float32Array | Float64Array;
  /** Von Mises stress, in pascals. */
  vonMises: Float32Array | Float64Array;
  /** From 0 in a sound solid to 1 where it has cracked. */
  damages: Float32Array | Float64Array;
  /** The scene's own, by name. One of several numbers has them together for each particle. */
  attributes: Record<string, Float32Array | Float64Array>;
  /** The Cauchy stress in pascals, positive in tension. Six numbers each, also in 2D: xx, yy, zz, xy, yz and xz. */
  stresses: Float32Array | Float64Array;
  /** The equivalent plastic strain since time zero, of `plastic`, `sand` and `snow`. Zero for the others. */
  plasticStrains: Float32Array | Float64Array;
  /** Metres from where it was at time zero, or from where it was made. */
  displacements: Float32Array | Float64Array;
}

/** The fields that `read` always gives. */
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
  /** If there are any: times that a collider which does not yield has crushed a particle against another. */
  crushed?: number;
  /** With inlets or outlets: the m³ that have come in and gone out, or m² in 2D. */
  inflow?: number;
  outflow?: number;
  /** The same for each of them, by its name. */
  passed?: Record<string, number>;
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
  /** With `reportTouches`: one for each material that touched it in the last frame, or was about to. */
  touches?: Touch[];
}

/** How much of one material touches a collider, and how hard it struck. */
export interface Touch {
  material: string;
  /** Kilograms in the layer of particles next to the collider, averaged over the frame. */
  mass: number;
  /** The fastest that any of it came at the collider, in metres a second. */
  speed: number;
}

/** A named body, as if it were rigid. In 2D, the rotation is in degrees and the spin is a number. */
export interface BodyState {
  name: string;
  /** Its particles that are left. With none, the mass, position and velocities are zero. */
  count: number;
  /** Kilograms; per metre of depth in 2D. */
  mass: number;
  /** Of its centre of mass. */
  position: number[];
  /** The one that fits best, since it was made. */
  rotation: number | number[];
  velocity: number[];
  angularVelocity: number | number[];
}

/** A blow to a named body. */
export interface PushInput {
  /** Newton-seconds; per metre of depth in 2D. */
  impulse: readonly number[];
  /** Where it acts. By default, at the centre of mass. */
  point?: readonly number[];
}

/** The particles that a new origin does not reach. */
export interface LeftBehind {
  count: number;
  /** For `putParticles`, if there are any. */
  chunk?: Uint8Array;
}

/** The options of `restore`. */
export interface RestoreOptions {
  /** Takes a checkpoint of a scene that has changed since, and matches what it holds by name. */
  acceptChanges?: boolean;
}

/** What `restore` tells of a checkpoint from a scene that has changed. */
export interface Restored {
  /** A sentence for each thing that could not be carried over. */
  lost: string[];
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

/** What a gauge shows. */
export interface GaugeReading {
  name: string;
  time: number;
  /** The height of the material's top over or under the point, against gravity. Null if there is none. */
  surface: number | null;
  /** Metres of material in the point's column. */
  depth: number;
  /** At the point, in m/s and Pa. They are zero in air. */
  velocity: number[];
  pressure: number;
  /** m³/s along the gauge's `normal`, or m²/s in 2D. Null if it has none. */
  discharge: number | null;
}

/** Joules; per metre of depth in 2D. */
export interface Energy {
  kinetic: number;
  /** Of gravity, and zero at the world's origin. */
  potential: number;
}

/** The options of `read`. */
export interface ReadOptions<Field extends ParticleField> {
  /** Fields to read beside the default ones. */
  fields?: readonly Field[];
}

/** What `Simulation` and `CpuSimulation` share. Calls take effect in the order in which they are made, awaited or not. */
export interface Simulator {
  /** Advances by `dt` seconds, in as many substeps as that takes. */
  step(dt: number): Promise<void>;
  /** The live particles, in ascending id. */
  read<Field extends ParticleField = DefaultField>(options?: ReadOptions<Field>): Promise<Particles<Field>>;
  /** The time, the number of particles, and counts of all that was lost or limited. */
  stats(): Promise<Stats>;
  /** It does not wait, so it knows nothing of the speeds in frames that have yet to finish. */
  cost(): Cost;
  /** Each collider's pose and velocity, and the material's load on it over the last frame. */
  colliders(): Promise<ColliderState[]>;
  /** What lies inside each probe. */
  probes(): Promise<ProbeReading[]>;
  /** One for each of the scene's `gauges`. */
  gauges(): Promise<GaugeReading[]>;
  /** Of all the particles. */
  energy(): Promise<Energy>;
  /** Where each ray first meets material, or `null`. It passes through colliders. */
  raycast(rays: WithTypedArrays<readonly Ray[]>): Promise<(RayHit | null)[]>;
  /** The material at each point. */
  sample(points: SamplePoints): Promise<Sample[]>;
  /** The middle of the grid's reach. */
  readonly origin: number[];
  /** In m/s², from the next frame on. */
  setGravity(gravity: WithTypedArrays<readonly number[]>): void;
  /** Changes a material's numbers. Its model stays. */
  setMaterial(name: string, changes: Partial<MaterialInput>): void;
  /** Replaces the force fields, those of the scene too. */
  setForces(forces: WithTypedArrays<readonly ForceInput[]>): void;
  /** Each replaces its whole list, that of the scene too. An emitter that keeps its name goes on with its jet. */
  setEmitters(emitters: WithTypedArrays<readonly EmitterInput[]>): void;
  /** Replaces the whole list, as `setEmitters` does. */
  setSinks(sinks: WithTypedArrays<readonly SinkInput[]>): void;
  /** Replaces the whole list, as `setEmitters` does. */
  setProbes(probes: WithTypedArrays<readonly ProbeInput[]>): void;
  /** Replaces the whole list, as `setEmitters` does. */
  setPins(pins: WithTypedArrays<readonly PinInput[]>): void;
  /** Moves the grid's reach to within 16 cells of a point. World coordinates stay as they are. */
  setOrigin(point: WithTypedArrays<readonly number[]>): Promise<LeftBehind>;
  /** Gives its name. Particles inside it are moved out, with no force. */
  addCollider(collider: WithTypedArrays<Omit<ColliderInput, 'keyframes'>>): string;
  /**
   * Bakes a mesh or a heightfield between frames, and compiles the kernels for it. Gives the collider with a `shape` that
   * `addCollider` then takes with no such work, as often as you like. Do not change that shape.
   */
  prepareCollider(collider: WithTypedArrays<Omit<ColliderInput, 'keyframes'>>): Promise<ColliderInput>;
  /** From the next frame on. */
  removeCollider(name: string): void;
  /** Takes effect with the next frame. A pose ends the motion that the scene gave the collider. */
  moveCollider(name: string, move: WithTypedArrays<ColliderMove>): void;
  /** Gives a mesh or polygon new vertices, or a heightfield new heights. Its surface goes there steadily over the next frame. */
  deformCollider(name: string, shape: ColliderDeformation): void;
  /** Gives how many were added. If `maxParticles` leaves no room for them all, it adds none and rejects. */
  addParticles(body: WithTypedArrays<BodyInput>): Promise<number>;
  /** Removes those in the region. They count as `removed`. */
  removeParticles(region: WithTypedArrays<RegionInput>): Promise<void>;
  /** Removes them too, and gives all that they hold as bytes. */
  takeParticles(region: WithTypedArrays<RegionInput>): Promise<Uint8Array>;
  /** Puts them back where they were, and gives how many. If any does not fit, it puts none back and rejects. */
  putParticles(chunk: Uint8Array): Promise<number>;
  /** Those that have a `name`, in the order in which they were made. */
  bodies(): Promise<BodyState[]>;
  /** Gives a named body an impulse, which it takes as a rigid body would. */
  push(name: string, push: WithTypedArrays<PushInput>): void;
  /** Back to time zero, and to the scene as it was given. */
  reset(): Promise<void>;
  /** The whole state, with every change that code has made. */
  checkpoint(): Promise<Uint8Array>;
  /** Takes a checkpoint of the same scene, from either backend. */
  restore(checkpoint: Uint8Array): Promise<void>;
  restore(checkpoint: Uint8Array, options: RestoreOptions): Promise<Restored>;
  /** Frees all that it holds. Later calls fail with `destroyed`. */
  destroy(): void;
}
