// The twin of each shader's `update`. They have files of their own, so that a page with only the GPU fetches none.
import type { Behaviour, Twin } from '../model.ts';
import { crack } from './cracking.ts';
import { update as elastic } from './elastic.ts';
import { update as fluid } from './fluid.ts';
import { update as liquid } from './liquid.ts';
import { update as plastic } from './plastic.ts';
import { update as sand } from './sand.ts';
import { update as snow } from './snow.ts';
import { updateFluid, updateLiquid } from './viscoplastic.ts';

const cracking =
  (solid: Twin): Twin =>
  (parameters, state, gradient, dt, stress) => {
    solid(parameters, state, gradient, dt, stress);
    crack(parameters, state, dt, stress);
  };

const PLAIN = { fluid, liquid, elastic, sand, snow, plastic } as unknown as Record<string, Twin>;
const TWINS = new Map(
  Object.entries({
    ...PLAIN,
    cracking_elastic: cracking(PLAIN.elastic),
    cracking_plastic: cracking(PLAIN.plastic),
    viscoplastic: updateFluid(PLAIN.fluid),
  }),
);

export function twinOf({ shader, twin, inelasticVolume }: Behaviour): Twin {
  // One shader serves viscoplastic fluids on both solvers. On the incompressible one they keep no volume.
  if (shader === 'viscoplastic' && inelasticVolume === 'no volume') return updateLiquid;
  return twin ?? TWINS.get(shader)!;
}
