// The drag of a smooth wall on a liquid. Its boundary layer is far thinner than a cell, so the shear stress comes from
// the law of the wall, as Werner and Wengle (1991) fit it: u⁺ = y⁺ in the viscous sublayer, and 8.3 y⁺^(1/7) beyond.
import { TURBULENT_DRAG } from './constants.ts';

/**
 * The share of its speed that a particle loses in a second. `height` is that of the first layer of particles, in m, and
 * `gap` is the particle's own, in those heights. The drag fades to nothing at the second layer.
 */
export function wallDrag(speed: number, diffusivity: number, height: number, gap: number): number {
  const viscous = diffusivity / height;
  return (Math.max(viscous, TURBULENT_DRAG * viscous ** 0.25 * speed ** 0.75) * (3 - gap)) / (4 * height);
}
