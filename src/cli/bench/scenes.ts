import type { MaterialInput } from '../../materials/index.ts';
import type { Dim } from '../../math/vectors.ts';
import type { Scene } from '../../scene/schema.ts';

/** Seconds after which the dam break has hit the far wall and is in the air. */
export const MID_SPLASH = 0.9;

/** A 1 m cube (or square) of about `particles` particles, let go in one end of a tank 2.5 m long. */
export function damBreak(dim: Dim, particles: number, material: MaterialInput): Scene {
  const cells = Math.round(particles ** (1 / dim) / 2);
  const box = (...max: number[]): { type: 'box'; min: number[]; max: number[] } => ({
    type: 'box',
    min: [0, 0, 0].slice(0, dim),
    max: max.slice(0, dim),
  });
  return {
    dim,
    cellSize: 1 / cells,
    materials: { stuff: material },
    bodies: [{ material: 'stuff', shape: box(1, 1, 1) }],
    colliders: [{ shape: box(2.5, 2.5, 1.5), container: true }],
  };
}
