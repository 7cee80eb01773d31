import { shearRate } from '../../math/stretch.ts';
import type { Mat3 } from '../../math/vectors.ts';
import type { MaterialState } from '../model.ts';
import { viscousStress, viscousTension } from './viscous.ts';

type Parameters = Record<'bulkModulus' | 'viscosity' | 'bulkViscosity' | 'mixing' | 'mostEddyViscosity', number>;

export function update(
  parameters: Parameters,
  { history }: MaterialState,
  gradient: Mat3,
  dt: number,
  stress: Mat3,
): void {
  const divergence = gradient[0] + gradient[4] + gradient[8];
  history[0] += dt * divergence;
  const elastic = parameters.bulkModulus * history[0];
  const { viscosity } = parameters;
  const rate = shearRate(gradient);
  // Prandtl's mixing length l gives an eddy viscosity of ρ l² γ̇.
  const total = viscosity + Math.min(parameters.mixing * rate, parameters.mostEddyViscosity);
  viscousStress(stress, total, gradient);
  const tension = viscousTension(viscosity, rate, divergence);
  const mean = Math.min(tension, elastic + parameters.bulkViscosity * divergence);
  for (let axis = 0; axis < 9; axis += 4) stress[axis] += mean;
}
