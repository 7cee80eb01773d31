import type { Mat3 } from '../../math/vectors.ts';
import type { Behaviour, MaterialState } from '../model.ts';
import { viscousStress } from './viscous.ts';

/** Only for what `read` gives: the solver takes no stress from particles. */
export function update(
  { viscosity }: Behaviour['parameters'],
  { history }: MaterialState,
  gradient: Mat3,
  _: number,
  stress: Mat3,
): void {
  viscousStress(stress, viscosity, gradient);
  for (let axis = 0; axis < 9; axis += 4) stress[axis] -= history[0];
}
