import type * as z from 'zod/mini';
import type { Constants } from '../gpu/constants.ts';
import type { Mat3 } from '../math/vectors.ts';

export const MAX_HISTORY = 4;
export const MAX_PARAMETERS = 16;

export const INELASTIC_VOLUMES = ['no volume', 'log volume', 'volume change'] as const;

/** What a particle remembers. It starts as the identity and zeros. */
export interface MaterialState {
  /** The elastic deformation gradient. 2D is plane strain. */
  deformation: Mat3;
  history: Float64Array;
  /** @internal */
  plasticStrain?: number;
}

/** Adds to the equivalent plastic strain, √(2/3 ε : ε), a plastic strain ε of this norm. */
export function addPlasticStrain(state: MaterialState, norm: number): void {
  state.plasticStrain = (state.plasticStrain ?? 0) + Math.sqrt(2 / 3) * norm;
}

/**
 * Advances `state` by `dt` under a velocity gradient and writes the Kirchhoff stress.
 * With a `dt` of 0 it gives the stress of the state as it is.
 */
export type MaterialUpdate<Parameters> = (
  parameters: Parameters,
  state: MaterialState,
  gradient: Mat3,
  dt: number,
  stress: Mat3,
) => void;

export type Twin = MaterialUpdate<Record<string, number>>;

export interface CommonMaterialInput {
  /** kg/m³. */
  density?: number;
  /** `#rrggbb`, for pictures. */
  color?: string;
}

/** What the defaults of a material may depend on. */
export interface MaterialContext {
  dim: number;
  /** Whether the solver finds a fluid's pressure, so that it needs no modulus. */
  incompressible: boolean;
  cellSize: number;
  /** The greatest pressure over density that the scene can build up, g H + v² / 2. */
  head: number;
  hasGravity: boolean;
  /** Of the eddies in a liquid, in metres. Zero for none. */
  mixingLength: number;
  /** How many times lower default stiffnesses are: to fit `maxSubsteps`, or while material has yet to fall. */
  softening: number;
}

/** A material's behaviour, with every default filled in. */
export interface Behaviour<Parameters = Record<string, number>> {
  density: number;
  /** Its input fields, as given or as worked out. `resolveMaterial` adds the density. */
  settings: Record<string, number | string>;
  /** The module under `shaders/materials/` that has its `update`. */
  shader: string;
  /** That module's code, if the user wrote it. */
  source?: { wgsl: string; file?: string };
  /** In the order of that module's `Parameters` struct. */
  parameters: Parameters;
  /** The user's own. `twinOf` finds those of the built-in models. */
  twin?: Twin;
  /** The fastest wave, in m/s. */
  waveSpeed: number;
  /** How fast momentum diffuses, in m²/s. */
  diffusivity: number;
  /** Per second: how fast its integrated volume is drawn to the one that its neighbours show. */
  relaxation: number;
  /** Words of history that it keeps. A material that keeps no deformation has its log volume ratio in the first. */
  history: number;
  /** What the first word says of the volume ratio beyond det F: nothing, its logarithm, or it less one. */
  inelasticVolume: (typeof INELASTIC_VOLUMES)[number];
  /** Whether its modulus is the default that follows the scene's pressure. */
  adapts?: boolean;
  /** Whether it has a strength, and so a damage. */
  cracks?: boolean;
  /** Whether it is a solid that needs F-bar. */
  locks: boolean;
  /** Whether it adds to a plastic strain. */
  yields?: boolean;
  deforms: boolean;
  /** Pa. Only a viscoplastic fluid has it, if only as 0. Such a fluid keeps its shear stress where a solid keeps F. */
  yieldStress?: number;
  /** N/m. Only a fluid that was given one has it. */
  surfaceTension?: number;
  /** Poured rather than made: sampled with jitter, and only into room that nothing else fills. */
  loose: boolean;
}

export function keepsDeformation({ deforms, yieldStress }: Behaviour): boolean {
  return deforms || yieldStress !== undefined;
}

/** Whether it can bear no shear stress at rest. */
export function alwaysFlows({ deforms, yieldStress }: Behaviour): boolean {
  return !deforms && !yieldStress;
}

export interface MaterialModel<Input extends { type: string }, Parameters = Record<string, number>> {
  type: Input['type'];
  /** The schema of its fields, less `type` and the common ones. */
  fields: z.core.$ZodShape;
  /** The field to lower when its waves are too fast. */
  stiffnessField: string;
  /** What its shader shares with its twin. */
  constants?: Constants;
  resolve(input: Input, context: MaterialContext, name: string): Behaviour<Parameters>;
}
