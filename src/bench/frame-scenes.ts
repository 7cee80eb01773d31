// Scenes like users' own, for timing whole runs. Each takes the particle count of the full dam break, and scales by it.
import type { MaterialInput } from '../materials/index.ts';
import type { ColliderInput, Scene } from '../scene/schema.ts';
import { box, damBreak } from './scenes.ts';

export interface FrameCase {
  name: string;
  scene: (particles: number) => Scene;
  /** The first frame that is timed, and the one after the last. */
  frames: [number, number];
  rapier?: boolean;
  /** Whether it is also timed on the incompressible solver. */
  liquid?: boolean;
}

const grid = <T>(count: number, valueAt: (row: number, column: number) => T[]): T[] =>
  Array.from({ length: count * count }, (_, at) => valueAt(Math.floor(at / count), at % count)).flat();

function cube(min: number[], side: number): ReturnType<typeof box> {
  const max = min.map((low) => low + side);
  return box(min, max);
}

function dam(particles: number, ...obstacles: ColliderInput[]): Scene {
  const scene = damBreak(3, particles, { type: 'fluid' });
  return { ...scene, colliders: [...scene.colliders!, ...obstacles] };
}

/** A ring that lies on the floor, of 2 × count² triangles. */
function torus(count: number): ColliderInput {
  const vertices = grid(count, (row, column) => {
    const [around, across] = [row, column].map((step) => (2 * Math.PI * step) / count);
    const radius = 0.3 + 0.12 * Math.cos(across);
    return [1.7 + radius * Math.cos(around), 0.12 + 0.12 * Math.sin(across), 0.75 + radius * Math.sin(around)];
  });
  const indices = grid(count, (row, column) => {
    const at = (down: number, right: number): number => ((row + down) % count) * count + ((column + right) % count);
    return [at(0, 0), at(0, 1), at(1, 1), at(0, 0), at(1, 1), at(1, 0)];
  });
  return { shape: { type: 'mesh', vertices, indices } };
}

function hills(columns: number): ColliderInput {
  const wave = (step: number, hills: number): number => Math.sin((2 * Math.PI * hills * step) / (columns - 1));
  const heights = grid(columns, (row, column) => [0.5 + 0.5 * wave(row, 3) * wave(column, 5)]);
  return { shape: { ...box([0, 0, 0], [2.5, 0.15, 1.5]), type: 'heightfield', heights, columns } };
}

const CRATES = [0, 1, 2, 3, 4, 5].map((at): ColliderInput => {
  const min = [1.3 + 0.45 * (at % 2), 0, 0.2 + 0.425 * (at % 3)];
  return { shape: cube(min, 0.25), density: 400, friction: 0.5 };
});

/** A tenth of the particles, 0.1 m deep. */
function puddle(particles: number, height: number): Scene {
  return {
    dim: 3,
    cellSize: dam(particles).cellSize,
    realTime: true,
    materials: { water: { type: 'fluid' } },
    bodies: [{ material: 'water', shape: box([0, height, 0], [1, height + 0.1, 1]) }],
    colliders: [
      { shape: { ...box([-0.04, height - 0.04, -0.04], [1.04, height + 0.3, 1.04]), thickness: 0.04 } },
      { shape: { type: 'plane', point: [0, -0.04, 0], normal: [0, 1, 0] } },
    ],
  };
}

function sandpit(particles: number, ...tools: ColliderInput[]): Scene {
  return {
    dim: 3,
    cellSize: dam(particles).cellSize,
    realTime: true,
    materials: { sand: { type: 'sand' } },
    bodies: [{ material: 'sand', shape: box([0, 0, 0], [2, 0.25, 2]) }],
    colliders: [{ shape: box([0, 0, 0], [2, 1, 2]), container: true, friction: 0.6 }, ...tools],
  };
}

const SPADE: ColliderInput = {
  shape: box([0.29, 0.1, 0.2], [0.31, 0.4, 0.4]),
  friction: 0.4,
  oscillation: { amplitude: [0.1, 0.03, 0], frequency: 0.5, ramp: 0.5 },
};

function thrownCube(particles: number, stuff: MaterialInput): Scene {
  return {
    dim: 3,
    cellSize: dam(particles).cellSize,
    materials: { stuff },
    bodies: [{ material: 'stuff', shape: box([0, 0.2, 0], [1, 1.2, 1]), velocity: [1, 0, 0.5] }],
    colliders: [
      { shape: box([0, 0, 0], [2.7, 3, 1.9]), container: true, friction: 0.1 },
      { shape: { type: 'sphere', center: [1.7, 0.35, 1.1], radius: 0.35 } },
    ],
  };
}

/** 216 cubes of jelly, which touch on all sides and tumble as their stack leans over. */
function jellies(particles: number, friction?: number): Scene {
  const corners = Array.from({ length: 216 }, (_, at) =>
    [at % 6, Math.floor(at / 36), Math.floor(at / 6) % 6].map((place) => place / 6),
  );
  return {
    dim: 3,
    cellSize: dam(particles).cellSize,
    gravity: [3, -9.3, 1],
    materials: { jelly: JELLY },
    bodies: corners.map((min) => ({ material: 'jelly', shape: cube(min, 1 / 6), friction })),
    colliders: [{ shape: box([0, 0, 0], [1.6, 1.5, 1.3]), container: true, friction: 0.5 }],
  };
}

/** Across the tank, a fifth of a cell thick, with water on both sides of each. */
function baffles(particles: number): ColliderInput[] {
  return [0.2, 0.4, 0.6, 0.8].map((z) => ({ shape: box([0, 0, z], [2.5, 0.6, z + dam(particles).cellSize / 5]) }));
}

/** A 5 cm cube on a no-slip floor. */
function honey(particles: number): Scene {
  return {
    dim: 3,
    cellSize: 0.05 * dam(particles).cellSize,
    materials: { honey: { type: 'fluid', density: 1400, viscosity: 50 } },
    bodies: [{ material: 'honey', shape: box([0, 0, 0], [0.05, 0.05, 0.05]) }],
    colliders: [{ shape: { type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] }, boundary: 'stick' }],
  };
}

const WHOLE: [number, number] = [0, 180];
const AT_REST: [number, number] = [60, 240];
/** Sand starts with no stress, and takes this long to come to rest under its weight. */
const SETTLED: [number, number] = [180, 360];
const JELLY: MaterialInput = { type: 'elastic', youngModulus: 3e4 };

export const FRAME_CASES: FrameCase[] = [
  { name: 'dam', scene: (count) => dam(count), frames: WHOLE, liquid: true },
  { name: 'dam, no high accuracy', scene: (count) => ({ ...dam(count), highAccuracy: false }), frames: WHOLE },
  { name: 'dam, real time', scene: (count) => ({ ...dam(count), realTime: true }), frames: WHOLE, liquid: true },
  { name: 'dam, mesh of 1,152 triangles', scene: (count) => dam(count, torus(24)), frames: WHOLE },
  { name: 'dam, mesh of 100,352 triangles', scene: (count) => dam(count, torus(224)), frames: WHOLE, liquid: true },
  { name: 'dam, 256 × 256 heightfield', scene: (count) => dam(count, hills(256)), frames: WHOLE, liquid: true },
  { name: 'dam, six crates', scene: (count) => dam(count, ...CRATES), frames: WHOLE, rapier: true, liquid: true },
  { name: 'puddle on the ground', scene: (count) => puddle(count, 0), frames: AT_REST, liquid: true },
  { name: 'puddle 30 m up', scene: (count) => puddle(count, 30), frames: AT_REST, liquid: true },
  { name: 'grains at rest', scene: (count) => sandpit(count), frames: SETTLED },
  { name: 'grains and a spade', scene: (count) => sandpit(count, SPADE), frames: SETTLED },
  {
    name: 'grains and a spade, no sleep',
    scene: (count) => ({ ...sandpit(count, SPADE), sleep: false }),
    frames: SETTLED,
  },
  { name: 'thrown cube of jelly', scene: (count) => thrownCube(count, JELLY), frames: [50, 80] },
  { name: 'thrown cube of sand', scene: (count) => thrownCube(count, { type: 'sand' }), frames: [50, 80] },
  {
    name: 'thrown cube of water',
    scene: (count) => thrownCube(8 * count, { type: 'fluid' }),
    frames: [50, 80],
    liquid: true,
  },
  { name: '216 jellies, welded', scene: (count) => jellies(count), frames: [0, 60] },
  { name: '216 jellies, sliding', scene: (count) => jellies(count, 0.3), frames: [0, 60] },
  { name: 'dam, four thin walls', scene: (count) => dam(count, ...baffles(count)), frames: WHOLE, liquid: true },
  { name: 'cube of honey', scene: honey, frames: [0, 30], liquid: true },
];
