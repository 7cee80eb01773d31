import type { Material } from '../materials/index.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { Timing } from './cfl.ts';
import type { GridCollider } from './colliders/collider.ts';
import { contactLaw } from './colliders/constants.ts';
import { Contact } from './colliders/contact.ts';
import type { Grid, Tile } from './grid/nodes.ts';
import type { Fields } from './multifield/divide.ts';
import { Particle, type ParticleStore } from './particles.ts';
import { restingOf, type Resting } from './sleep/resting.ts';
import { Stencil } from './stencil.ts';
import type { Counters } from './world.ts';

/** What the other stages call where a node can have several fields. They are handed in, so that a page can fetch them on demand. */
interface MultifieldSteps {
  classify(twin: Twin): Uint32Array;
  weighFields(twin: Twin): void;
  couple(twin: Twin): void;
  shareFills(twin: Twin): void;
}

/** All that the twin's stages work on during one frame. */
export class Twin {
  /** Of the present binning interval. */
  substeps = 0;
  /** Those that are awake, and those that sleep. */
  tiles: Tile[] = [];
  sleepers: Tile[] = [];
  /** Of the present binning, if a node can have several. */
  fields: Fields | undefined;
  /** For each particle, 1 if it cannot touch a collider before the next binning. */
  clear = new Uint8Array(0);
  /** For each particle, the v and C that FLIP gives back in each substep. Empty if the scene has no FLIP. */
  residuals = new Float64Array(0);
  /** Whether a particle has come close to the speed limit. */
  speedWarning = false;
  /** The one that is being worked on, with its stencil and its contact. */
  readonly particle = new Particle();
  readonly stencil: Stencil;
  readonly contact: Contact;
  /** A copy, since V8 is slow to index a frozen array. */
  readonly materials: Material[];
  readonly resting: Resting[];

  constructor(
    readonly scene: ResolvedScene,
    readonly timing: Timing,
    readonly particles: ParticleStore,
    readonly grid: Grid,
    readonly colliders: readonly GridCollider[],
    readonly counters: Counters,
    readonly multifield?: MultifieldSteps,
  ) {
    this.materials = [...scene.materials];
    this.resting = scene.materials.map((material) => restingOf(scene, material));
    this.stencil = new Stencil(scene.dim);
    this.contact = new Contact(contactLaw(scene, timing), scene.cellSize, timing.speedLimit, counters);
  }
}
