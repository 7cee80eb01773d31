// The level, as a Silt scene. It is a lane along x, of stretches that each have a pond, a dune and a pit of lava.
import type { BodyInput, ColliderInput, Scene } from 'silt-mpm';

/** Lengths are in metres. The lane reaches this far to either side of z = 0. */
export const SIDE = 0.55;
/** The height of the banks over the floor of the pits. */
export const BANK = 0.16;
export const STRETCH = 3;
export const STARTS = [0, STRETCH, 2 * STRETCH];
export const FLAG = STARTS.length * STRETCH + 0.2;
export const END = FLAG + 0.6;

export const ROBOT = { center: [0.15, BANK + 0.12, 0] as const, radius: 0.1 };
export const JELLY = { center: [0.52, BANK + 0.13, 0] as const, radius: 0.12 };

type Span = [from: number, to: number];
const PONDS = STARTS.map((x): Span => [x + 0.7, x + 1.35]);
const PITS = STARTS.map((x, index): Span => [x + 2.1 - 0.1 * index, x + 2.75 + 0.05 * index]);
const edges = [0, ...PONDS.flat(), ...PITS.flat(), END].sort((a, b) => a - b);
export const BANKS = edges.flatMap((x, index): Span[] => (index % 2 ? [] : [[x, edges[index + 1]]]));

/** The whole width of the lane, from the floor up. */
export const slab = ([from, to]: Span, height: number) => ({
  type: 'box' as const,
  min: [from, 0, -SIDE],
  max: [to, height, SIDE],
});

const dune = (x: number, index: number): BodyInput => ({
  material: 'sand',
  shape: { type: 'cone', center: [x + 1.68, BANK + 0.09, index % 2 ? 0.25 : -0.25], radius: 0.3, height: 0.18 },
  attributes: { color: [0.87, 0.72, 0.46] },
});

export function level(cellSize: number, crates: ColliderInput[]): Scene {
  return {
    dim: 3,
    cellSize,
    realTime: true,
    maxSpeed: 5,
    maxFrameTime: 0.1,
    // A cubic metre: the level's own material, and room for the hose's.
    maxParticles: Math.ceil(8 / cellSize ** 3),
    materials: {
      water: { type: 'fluid', bulkModulus: 3e4 },
      lava: { type: 'fluid', density: 1600, bulkModulus: 5e4, viscosity: 20 },
      rock: { type: 'sand', density: 1400, youngModulus: 4e4, frictionAngle: 40, cohesion: 1500 },
      sand: { type: 'sand', youngModulus: 4e4 },
      jelly: { type: 'elastic', density: 600, youngModulus: 1.5e4 },
    },
    attributes: { heat: 20, color: [1, 1, 1] },
    diffusion: { heat: 0.001 },
    reactions: [
      { material: 'lava', touching: 'water', becomes: 'rock', rate: 10 },
      { material: 'lava', attribute: 'heat', below: 600, becomes: 'rock' },
      { material: 'water', attribute: 'heat', above: 100, becomes: null, rate: 1 },
      { material: 'jelly', touching: 'lava', becomes: null, rate: 2 },
    ],
    bodies: [
      { name: 'jelly', material: 'jelly', shape: { type: 'sphere', ...JELLY } },
      ...PONDS.map((span) => ({ material: 'water', shape: slab(span, 0.13) })),
      ...PITS.map((span) => ({ material: 'lava', shape: slab(span, 0.13), attributes: { heat: 1100 } })),
      ...STARTS.map(dune),
    ],
    colliders: [
      { name: 'robot', shape: { type: 'sphere', ...ROBOT }, reportTouches: true },
      { name: 'lane', shape: slab([0, END], 1.5), container: true, friction: 0.3 },
      ...BANKS.map((span, index) => ({ name: `bank${index}`, shape: slab(span, BANK), friction: 0.8 })),
      ...crates,
    ],
  };
}
