// What neighbours learn of each other through the nodes: the particles' volume, each number that diffuses, and the volume of
// each material that a reaction waits to touch.
import { SMOOTHING_TIME } from '../../scene/attributes.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';

/** A material that fills this share of the space around a particle touches it. That is 1.3 cells from its bulk. */
export const TOUCHING_FILL = 0.03;

export interface Channels {
  /** Which of a particle's numbers, and the share of the way to its neighbours' mean that it goes in a second. */
  diffusing: { number: number; rate: number }[];
  touched: number[];
}

export function channelsOf({ attributes, reactions, cellSize }: ResolvedScene): Channels {
  const numbers = attributes.flatMap(({ first, defaults, diffusivity }) =>
    defaults.map((_, at) => ({ number: first + at, rate: diffusivity / (SMOOTHING_TIME * cellSize ** 2) })),
  );
  return {
    diffusing: numbers.filter(({ rate }) => rate > 0),
    touched: [...new Set(reactions.flatMap(({ touchedMaterial }) => touchedMaterial ?? []))],
  };
}

/** With one for the particles' volume, or zero if no particle needs to know of its neighbours. */
export function channelCount({ diffusing, touched }: Channels): number {
  const count = diffusing.length + touched.length;
  return count && count + 1;
}
