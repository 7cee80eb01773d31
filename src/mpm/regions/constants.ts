// What the regions' shaders share with their twins.
import type { ResolvedScene } from '../../scene/resolved.ts';

/** A pin holds the nodes this many cells around it, so that on average the last one lies on its surface. */
export const PIN_MARGIN = 0.499;

/** Of the spacing, each way: two particles from one site never coincide. */
const JITTER = 0.05;

/** In cells, from end to end. */
export function emitterJitter({ spacing, cellSize }: ResolvedScene): number {
  return (2 * JITTER * spacing) / cellSize;
}
