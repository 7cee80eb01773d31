// What the colliders' shaders share with their twins.
import { floats } from '../../gpu/constants.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Timing } from '../cfl.ts';

// In contact radii. A particle never comes nearer than SKIN. A stick or slip collider takes hold of it within CAPTURE,
// and loses it past RELEASE.
export const SKIN = 0.125;
export const CAPTURE = 1.5;
export const RELEASE = 3;

/** A particle that lands within this many of its steps from a collider may have crossed it. */
export const CROSSING = 1.5;

/** In log volume. Fluid that has expanded this much is a film or spray, with no pressure to keep it on a wall. */
export const FILM_VOLUME = 0.1;

// A free body that is lighter than the particles on it meets softer springs, down to this share, so that it stays
// stable with its own mass.
export const SOFTEST = 0.25;

/** The coefficient of Werner and Wengle's power law, solved for the shear stress. */
export const TURBULENT_DRAG = 8.3 ** -1.75;

/** Spring rate times the stable step squared. The sum with the material's own must stay under 4. */
const STIFFNESS = 0.5;
const DAMPING = 0.25;

/** The constants of contact for one frame. Lengths are in cells. */
export interface ContactLaw {
  /** Half the particle spacing: a collider pushes on a particle that is nearer than this. */
  radius: number;
  /** m/s² for each cell of overlap. */
  stiffness: number;
  /** m/s² for each m/s of approach. */
  damping: number;
  wallFunction: boolean;
}

export function contactLaw({ spacing, cellSize, wallFunction }: ResolvedScene, { contactStep }: Timing): ContactLaw {
  return {
    radius: spacing / (2 * cellSize),
    stiffness: (STIFFNESS * cellSize) / contactStep ** 2,
    damping: DAMPING / contactStep,
    wallFunction,
  };
}

/** Cells from a collider within which a particle's neighbourhood holds a share of it. */
export const COLLIDER_RANGE = 2;

/** In cells. The first layer of particles lies at half a spacing from a collider, and the second at one and a half. */
export function touchRange({ spacing, cellSize }: ResolvedScene): number {
  return spacing / cellSize;
}

/** A free body counts as at least this share of the mass that touches it, which keeps the contact springs stable. */
export const TOUCHING_SHARE = 0.5;

/** In cells: liquid this near both the body and another collider is at the rim of the gap between them. */
export const RIM_RANGE = 0.95;

/** The least cosine between gravity and the normal of what a body rests on, or of what rests on it. */
export const LEAST_LEVELNESS = 0.5;

export const COLLIDER_CONSTANTS = /* @__PURE__ */ floats({
  SKIN,
  CAPTURE,
  RELEASE,
  CROSSING,
  FILM_VOLUME,
  SOFTEST,
  COLLIDER_RANGE,
  TOUCHING_SHARE,
  RIM_RANGE,
  LEAST_LEVELNESS,
  TURBULENT_DRAG,
});
