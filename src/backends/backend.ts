import type { Ticks } from '../math/ticks.ts';
import type { AttributeName, Columns, NewParticles } from '../mpm/attributes.ts';
import type { BodySums, IdRange, Push } from '../mpm/body-sums.ts';
import type { Candidate } from '../mpm/choose.ts';
import type { GridColliderState } from '../mpm/colliders/collider.ts';
import type { Commands } from '../mpm/colliders/command-fields.ts';
import type { ProbeSums } from '../mpm/regions/probe.ts';
import { startingLevel } from '../mpm/stiffness.ts';
import type { Survey } from '../mpm/survey.ts';
import { startingWorld, type Counters, type World } from '../mpm/world.ts';
import type { Collider } from '../scene/collider.ts';
import { gridEmitters, particleRoom } from '../scene/emitters.ts';
import type { Region } from '../scene/regions.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { countParticles, sampleScene, type SampledBody } from '../scene/sample.ts';

/** What a scene starts with. */
export interface Start {
  samples: SampledBody[];
  /** The most particles at one time. */
  room: number;
  world: World;
}

/** All that a backend needs to run one frame. */
export interface Frame {
  /** The backend chooses one. */
  candidates: readonly Candidate[];
  commands: Commands;
  /** The changes from code so far that wake all material. Without it, nothing sleeps. */
  disturbances?: number;
}

/** How particles come into a running simulation. */
export interface Arrival {
  /** Nobody waits to hear whether they fit. If they do not, they count as withheld. */
  withholds?: boolean;
  /** They keep the ids that they had in this one, and no longer count as removed. */
  returning?: boolean;
  /** The default stiffness that they had, over the scene's full one. */
  softness?: number;
}

/** Particles that have been removed, and the level of stiffness that they had. */
export interface Taken {
  particles: Columns;
  level: number;
}

/** Stores a simulation's state and runs schedules on it. It knows nothing of speed bounds or of users' input. */
export interface Backend {
  /** The latest that the host has seen. */
  readonly survey: Survey;
  /** Takes the scene after a live change. */
  setScene(scene: ResolvedScene): void;
  /** Does ahead of time what `setScene` would have to do for these colliders. */
  prepare?(colliders: readonly Collider[]): Promise<void>;
  /** Brings what renderers read up to date with the scene, between two frames. */
  refresh?(): void;
  /** Replaces the whole state. The particles come in chunks, in ascending id. */
  load(scene: ResolvedScene, particles: Iterable<NewParticles>, world: World): Promise<void>;
  /**
   * Gives whether a particle came close to the last candidate's speed limit. A frame is `hurried` if the next one will not wait for its
   * end, so that it cannot be retried, and its speeds are not looked at.
   */
  run(frame: Frame, hurried?: boolean): Promise<boolean>;
  /** Like every call below, it is of the moment of the call, whatever follows before it resolves. */
  columns<Name extends AttributeName>(names: readonly Name[]): Promise<Columns<Name>>;
  /** Columns as `read` gives them, from a backend that has a faster way than through `columns`. */
  fields?<Name extends AttributeName>(names: readonly Name[]): Promise<Columns<Name>>;
  world(): Promise<World>;
  counters(): Promise<Counters & Pick<Survey, 'asleep'>>;
  colliders(): Promise<GridColliderState[]>;
  /** Over the scene's probes. Or over other `regions`, which have no carrier, and then with no pressure. */
  probe(regions?: readonly Region[]): Promise<{ time: Ticks; sums: ProbeSums[] }>;
  /** Their ids count from the next free one, which it gives. If they do not all fit, it adds none and gives nothing. */
  append(particles: NewParticles, arrival?: Arrival): Promise<number | undefined>;
  remove(region: Region): Promise<void>;
  /** `take`, `measureBodies` and `push` must wait for this, unless it gives nothing. */
  loadPopulation?(): Promise<void> | undefined;
  take(region: Region): Promise<Taken>;
  /** They come in ascending id. */
  measureBodies(bodies: readonly IdRange[]): Promise<BodySums[]>;
  push(body: IdRange, push: Push): void;
  destroy(): void;
}

export function startOf(scene: ResolvedScene): Start {
  const samples = sampleScene(scene);
  const emitters = gridEmitters(scene);
  const created = countParticles(samples);
  const world = { ...startingWorld(scene, created), level: startingLevel(scene) };
  return { samples, room: particleRoom(scene, created, emitters), world };
}
