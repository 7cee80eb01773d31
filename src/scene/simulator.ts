export type ParticleField =
  'ids' | 'positions' | 'velocities' | 'materials' | 'pressures' | 'volumeRatios' | 'vonMises';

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
  /** Particles retired because they left the grid's reach. */
  escaped: number;
  /** Particles retired because their state turned NaN or infinite. */
  nonFinite: number;
  /** Particle-substeps in which a speed was cut to `speedLimit`. */
  clampedSpeeds: number;
  /** Particle-substeps in which an impulse was cut to fit the fixed-point range. */
  overflows: number;
  /** Times that the block table was full. No particle is lost: time waits until the table has grown. */
  tableFull: number;
  /** Seconds that `record` dropped by capping its time step at `maxFrameTime`. */
  droppedTime: number;
  /** The speed bound of the substep plan, in metres a second. */
  speedLimit: number;
}

export interface ReadOptions<Field extends ParticleField> {
  /** Fields to read beside the default ones. */
  fields?: readonly Field[];
}

/** What `Simulation` and `CpuSimulation` share. */
export interface Simulator {
  /** Advances by `dt` seconds, in as many substeps as that takes. */
  step(dt: number): Promise<void>;
  read<Field extends ParticleField = DefaultField>(options?: ReadOptions<Field>): Promise<Particles<Field>>;
  stats(): Promise<Stats>;
  destroy(): void;
}
