// What `raycast` and `sample` take and give.

/** One question for `raycast`. */
export interface Ray {
  origin: readonly number[];
  /** Of any length but zero. */
  direction: readonly number[];
  /** In metres. By default there is no limit. */
  maxDistance?: number;
  /** The name of the only material to hit. */
  material?: string;
}

/** Where a ray first meets material. */
export interface RayHit {
  /** In metres. It is 0 for a ray that starts inside material, whose normal is then against its direction. */
  distance: number;
  position: number[];
  /** A unit vector, out of the material. */
  normal: number[];
  material: string;
}

/** The material at one point, as `sample` gives it. */
export interface Sample {
  /** About 1 inside material, 0.5 at its surface, and 0 in air. */
  fill: number;
  /** The local means, in m/s and Pa. They are zero in air. */
  velocity: number[];
  pressure: number;
  /** That of the nearest particle, or null in air. */
  material: string | null;
  /** The height of the material's top in the point's column, against gravity. Null if the column holds no bulk. */
  surface: number | null;
}

/** Vectors, or `dim` numbers for each point in one array. */
export type SamplePoints = readonly ArrayLike<number>[] | Float32Array | Float64Array;
