import type { MaterialInput } from '../materials/index.ts';
import type { Dim } from '../math/vectors.ts';
import type { BodyInput, ColliderInput, Scene } from '../scene/schema.ts';

/** Seconds after which the dam break has hit the far wall and is in the air. */
export const MID_SPLASH = 0.9;

type Box = { type: 'box'; min: number[]; max: number[] };

export const box = (min: number[], max: number[]): Box => ({ type: 'box', min, max });

/** A 1 m cube (or square) of about `particles` particles, let go in one end of a tank 2.5 m long. Its solver is the explicit one. */
export function damBreak(dim: Dim, particles: number, material: MaterialInput): Scene {
  const cells = Math.round(particles ** (1 / dim) / 2);
  const fromZero = (...max: number[]): Box => box([0, 0, 0].slice(0, dim), max.slice(0, dim));
  return {
    dim,
    cellSize: 1 / cells,
    solver: 'explicit',
    materials: { stuff: material },
    bodies: [{ material: 'stuff', shape: fromZero(1, 1, 1) }],
    colliders: [{ shape: fromZero(2.5, 2.5, 1.5), container: true }],
  };
}

/** The same scene with 256 balls, each 2 cells across, spread through the lowest half metre of the tank. */
export function withBalls(scene: Scene): Scene {
  const balls = Array.from({ length: 256 }, (_, index): ColliderInput => {
    const x = index % 16;
    const y = (index >> 4) % 2;
    const z = index >> 5;
    const center = [(2.5 * (x + 0.5)) / 16, 0.25 * (y + 0.5), (1.5 * (z + 0.5)) / 8];
    return { shape: { type: 'sphere', center, radius: scene.cellSize } };
  });
  return { ...scene, colliders: [...(scene.colliders ?? []), ...balls] };
}

/** Two cubes of water, 40 cells wide, that collapse on an endless floor with their centres `cells` apart. */
export function twoSplashes(cells: number): Scene {
  const cube = (x: number): BodyInput => ({
    material: 'water',
    shape: box([x - 0.4, 0, -0.4], [x + 0.4, 0.8, 0.4]),
  });
  return {
    dim: 3,
    cellSize: 0.02,
    solver: 'explicit',
    materials: { water: { type: 'fluid' } },
    bodies: [cube(-0.01 * cells), cube(0.01 * cells)],
    colliders: [{ shape: { type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] } }],
  };
}

function drifting(shape: BodyInput['shape'], particlesPerCell: number): Scene {
  return {
    dim: 3,
    cellSize: 0.02,
    gravity: [0, 0, 0],
    particlesPerCell,
    materials: { water: { type: 'fluid', bulkModulus: 1e6 } },
    bodies: [{ material: 'water', shape, velocity: [1, 0.5, 0.25] }],
  };
}

/** A million drops of one particle each, `cells` apart. */
export function spray(cells: number): Scene {
  const positions = new Float32Array(3e6).map((_, at) => 0.02 * cells * (Math.floor(at / 3 / 100 ** (at % 3)) % 100));
  return drifting({ type: 'points', positions }, 8);
}

/** A million particles in a cube 10 cells wide. */
export function crowd(): Scene {
  return drifting(box([0, 0, 0], [0.2, 0.2, 0.2]), 1000);
}
