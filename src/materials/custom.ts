import * as z from 'zod/mini';
import { SiltError } from '../errors.ts';
import { hash } from '../math/hash.ts';
import { nonNegative, positive } from '../math/vectors.ts';
import { volumeRelaxation } from './fluid.ts';
import {
  MAX_HISTORY,
  MAX_PARAMETERS,
  type CommonMaterialInput,
  type MaterialModel,
  type MaterialUpdate,
} from './model.ts';

const PHASES = ['solid', 'granular', 'fluid'] as const;
const MAX_SOURCE_LENGTH = 100_000;

export interface CustomInput extends CommonMaterialInput {
  type: 'custom';
  /** Defines `fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f`. */
  wgsl?: string;
  /** What errors call the WGSL. `loadScene` reads it from there. */
  file?: string;
  /** The members of `Parameters`. */
  parameters?: Record<string, number>;
  /** m/s. The fastest wave that it can ever carry, which sets the time step. */
  waveSpeed: number;
  /** Pa·s. The most that it can ever have, which also sets the time step. */
  maxViscosity?: number;
  /** A fluid keeps no deformation, and its log volume ratio in the first word of history. */
  phase?: (typeof PHASES)[number];
  /** The same `update` for the CPU backend. */
  twin?: MaterialUpdate<Record<string, number>>;
}

const parametersSchema = z.record(z.string(), z.number()).check(
  z.refine((given) => Object.keys(given).length <= MAX_PARAMETERS, `may have up to ${MAX_PARAMETERS} entries`),
  z.refine(
    (given) => Object.keys(given).every((name) => /^[a-z]\w*$/i.test(name)),
    'must have names that start with a letter and hold only letters, digits and "_"',
  ),
);

function missingTwin(name: string): MaterialUpdate<unknown> {
  return () => {
    throw new SiltError('unsupported', `materials.${name}: has no "twin", so it runs only on the GPU backend`);
  };
}

function hashText(text: string): number {
  return Array.from(text).reduce((value, letter) => hash(value + letter.charCodeAt(0)), 0);
}

export const custom: MaterialModel<CustomInput> = {
  type: 'custom',
  fields: {
    wgsl: z.optional(
      z
        .string()
        .check(z.refine(({ length }) => length <= MAX_SOURCE_LENGTH, `is over ${MAX_SOURCE_LENGTH} characters`)),
    ),
    file: z.optional(z.string()),
    parameters: z.optional(parametersSchema),
    waveSpeed: positive,
    maxViscosity: z.optional(nonNegative),
    phase: z.optional(z.enum(PHASES)),
    twin: z.optional(z.unknown().check(z.refine((twin) => typeof twin === 'function', 'must be a function'))),
  },
  stiffnessField: 'waveSpeed',
  resolve({ density = 1000, wgsl, file, waveSpeed, maxViscosity = 0, phase = 'solid', ...input }, context, name) {
    if (wgsl === undefined) {
      const mend = 'give its source as text, or a "file" in a scene that loadScene reads';
      throw new SiltError('invalid-scene', `materials.${name}.wgsl: is missing; ${mend}`);
    }
    // Sorted, so that the shader does not depend on the order in which they were written.
    const parameters = Object.fromEntries(Object.entries(input.parameters ?? {}).sort(([a], [b]) => (a < b ? -1 : 1)));
    return {
      density,
      settings: { waveSpeed, maxViscosity, phase },
      shader: `custom_${hashText(`${Object.keys(parameters)} ${wgsl}`)}`,
      source: { wgsl, file },
      parameters,
      twin: input.twin ?? missingTwin(name),
      waveSpeed,
      diffusivity: maxViscosity / density,
      relaxation: phase === 'fluid' ? volumeRelaxation(waveSpeed, context) : 0,
      history: MAX_HISTORY,
      locks: false,
      inelasticVolume: phase === 'fluid' ? 'log volume' : 'no volume',
      deforms: phase !== 'fluid',
      loose: phase !== 'solid',
    };
  },
};
