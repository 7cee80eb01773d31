// What the shaders of several velocity fields share with their twins.
import { floats, unsigned, type Constants } from '../../gpu/constants.ts';
import type { Material } from '../../materials/index.ts';
import { FRAGMENT_NUMBERS, FRICTION_BITS, FRICTION_STEPS, PIECE_FRICTION, RUBBLE } from '../../scene/fragments.ts';
import { isFirm, type ResolvedScene } from '../../scene/resolved.ts';
import { SIDE_BITS } from './keys.ts';

/** In cells: how near a wall a particle has a side, and how near it needs its exact distance. */
export const [SIDE_RANGE, EXACT_SIDE_RANGE] = [2, 0.5];
/** In cells: the width of a cell that is marked, and how far into the wall the marks are centred. */
export const [MARK_CELL, MARK_DEPTH] = [4, 1.25];
export const MARKS = 2 ** 16;
/** To a cell, in the order of the walls that are near. */
export const DISTANCE_STEPS = 1024;
/** Unequal, so that a wall at 45° is not where two axes tie. */
export const AXIS_WEIGHTS = [1, 1.07, 1.15];
/** Cells by which a particle is taken to lie off its place. One in a corner rests equally far from both walls. */
export const CORNER_TIE = [0.003, 0.0017, 0.0007];

/** A smoothed fill under this is taken for none, since it would be mostly rounding in the shader. */
export const LEAST_FILL = 1e-5;
/** The fill is smoothed with weights of 1, this, 1 along each axis. With this weight, normals are true to a degree. */
export const MIDDLE_WEIGHT = 2.8;
/** Things too thin to fill a node touch when their centroids seem this many cells apart, which is 0.57 of the truth. */
export const LEAST_SEPARATION = 0.45;
/** This many times the way to a field's centroid ends most of a cell inside its material, from any node that it reaches. */
export const PIN_DEPTH = 2.5;

/** The particles of two cells. A piece of fewer is rubble. */
export const leastPiece = ({ particlesPerCell }: ResolvedScene): number => 2 * particlesPerCell;

/** A bit for each material. */
function maskOf({ materials }: ResolvedScene, has: (material: Material) => unknown): string {
  const words = [0, 0];
  materials.forEach((material, at) => (words[at >> 5] += has(material) ? 2 ** (at % 32) : 0));
  return `vec2u(${words})`;
}

export function multifieldConstants(scene: ResolvedScene): Constants {
  return {
    ...floats({ SIDE_RANGE, EXACT_SIDE_RANGE, MARK_CELL, MARK_DEPTH, DISTANCE_STEPS, FRICTION_STEPS }),
    ...floats({ LEAST_FILL, MIDDLE_WEIGHT, LEAST_SEPARATION, PIN_DEPTH }),
    ...unsigned({ MARKS, SIDE_BITS, FRICTION_BITS, FRAGMENT_NUMBERS, RUBBLE }),
    ...unsigned({ LEAST_PIECE: leastPiece(scene), PIECE_FRICTION_STEPS: FRICTION_STEPS * PIECE_FRICTION }),
    AXIS_WEIGHTS: `vec3f(${AXIS_WEIGHTS})`,
    CORNER_TIE: `vec3f(${CORNER_TIE})`,
    FIRM_MATERIALS: maskOf(scene, isFirm),
    CRACKING_MATERIALS: maskOf(scene, ({ cracks }) => cracks),
  };
}
