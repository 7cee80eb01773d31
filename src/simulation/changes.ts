import type { MaterialInput } from '../materials/index.ts';
import type { Vec3 } from '../math/vectors.ts';
import type { ForceInput } from '../scene/forces.ts';
import type { ColliderInput, RegionList } from '../scene/schema.ts';
import type { StandingCommand } from './commands.ts';
import type { Entry } from './live-regions.ts';

/** Numbers on their way from one value to another. */
export interface Ramp {
  /** With none, they are gravity's. */
  material?: string;
  from: Record<string, number>;
  to: Record<string, number>;
  start: number;
  duration: number;
  /** Those that have begun. */
  stairs: number;
}

/** How far a scene's events have got. */
export interface EventProgress {
  /** Those up to this time have happened. */
  passed?: number;
  ramps?: Ramp[];
}

/** What code has changed in a scene, as plain data. */
export interface Changes {
  gravity?: readonly number[];
  forces?: readonly ForceInput[];
  materials: [name: string, changes: Partial<MaterialInput>][];
  /** Every collider in order: by name if the scene has it, and whole if code added it. */
  colliders: (string | ColliderInput)[];
  commands: [name: string, command: StandingCommand][];
  /** The numbers from which, and to which, code has last deformed a collider. */
  shapes?: [name: string, from: ArrayLike<number>, to: ArrayLike<number>][];
  added: number;
  /** When code added each collider that moves by itself. */
  addedAt?: [name: string, time: number][];
  /** The materials that only code has made particles of, by index. */
  addedMaterials?: number[];
  disturbances?: number;
  /** The lists that code has set. */
  regions?: Partial<Record<RegionList, Entry[]>>;
  /** The length of the last frame, if the scene has emitters or room for them. */
  lastFrame?: number;
  originShift?: Vec3;
  /** Whether nodes can have several velocity fields. Once they can, they always can. */
  multifield?: boolean;
  /** Bodies with `friction` that code has added. */
  slidingBodies?: number;
}
