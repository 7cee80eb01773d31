import type { Vec3 } from '../math/vectors.ts';
import { FRESH_SOURCE, particleRoom, sourcesOf, type Source, type SourceState } from './emitters.ts';
import type { STRESS_FIELDS } from './fields.ts';
import type { FramePlan } from './plan.ts';
import type { Region } from './regions.ts';
import type { ResolvedScene } from './resolve.ts';
import { countParticles, sampleScene, type Batch } from './sample.ts';
import type { Particles, Stats } from './simulator.ts';
import type { Ticks } from './ticks.ts';
import { startingState, type WallState } from './walls.ts';

export type Counts = Omit<Stats, 'time' | 'particles' | 'droppedTime' | 'speedLimit'> & {
  time: Ticks;
  /** The particles that there have ever been, and so the next id. */
  created: number;
};

/** All that a backend keeps between frames, but for the particles. */
export interface World {
  counts: Counts;
  /** In the order of the scene's colliders. */
  walls: WallState[];
  sources: SourceState[];
  /** Times that the GPU's block table has doubled. */
  growths?: number;
}

export type Column = Uint32Array<ArrayBuffer> | Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;
export const COLUMN_FIELDS = [
  'ids',
  'materials',
  'positions',
  'velocities',
  'gradients',
  'grips',
  'history',
  'deformations',
] as const;

/**
 * The live particles in ascending id, a column for each word that the scene keeps, in the backend's own precision.
 * Positions are in 2^-20 of a cell. In float32 the deformation is less the identity.
 */
export type ParticleColumns = Record<(typeof COLUMN_FIELDS)[number], Column[]>;

/** Over the particles in a probe. Positions are grid coordinates; the sums are weighted by density. */
export interface ProbeSums {
  count: number;
  density: number;
  position: Vec3;
  velocity: Vec3;
  pressure: number;
  min: Vec3;
  max: Vec3;
}

/** What a scene starts with. */
export interface Start {
  batches: Batch[];
  sources: Source[];
  /** The most particles at one time. */
  room: number;
  world: World;
}

/** Carries out frame plans on the scene as it stands. It knows nothing of speed bounds or of users' input. */
export interface Backend {
  /** Whether a particle came close to the speed limit. */
  run(plan: FramePlan): Promise<boolean>;
  read(stressFields: readonly (typeof STRESS_FIELDS)[number][]): Promise<Particles>;
  counts(): Promise<Counts>;
  walls(): Promise<WallState[]>;
  probe(): Promise<{ time: Ticks; sums: ProbeSums[] }>;
  /** Follows the scene's list of colliders after it has changed. */
  syncWalls(): void;
  /** False, with nothing added, if they do not all fit. */
  append(batch: Batch): Promise<boolean>;
  remove(region: Region): Promise<void>;
  save(): Promise<{ particles: ParticleColumns; world: World }>;
  load(particles: ParticleColumns | Batch[], world: World): Promise<void>;
  destroy(): void;
}

export function startOf(scene: ResolvedScene): Start {
  const batches = sampleScene(scene);
  const sources = sourcesOf(scene);
  const created = countParticles(batches);
  const lost = { escaped: 0, nonFinite: 0, removed: 0 };
  const warnings = { withheld: 0, clampedSpeeds: 0, overflows: 0, tableFull: 0 };
  const world = {
    counts: { time: [0, 0, 0], substeps: 0, created, ...lost, ...warnings },
    walls: scene.colliders.map((collider) => startingState(scene, collider)),
    sources: sources.map(() => FRESH_SOURCE),
  };
  return { batches, sources, room: particleRoom(scene, created, sources), world };
}

export function liveCount({ created, escaped, nonFinite, removed }: Counts): number {
  // Counters wrap at 2^32 on the GPU.
  return (created - escaped - nonFinite - removed) >>> 0;
}
