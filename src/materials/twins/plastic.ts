import type { Mat3 } from '../../math/vectors.ts';
import type { MaterialState } from '../model.ts';
import type { Parameters } from '../plastic.ts';
import { deform } from './deform.ts';
import { HenckyStrain } from './hencky.ts';

const strain = new HenckyStrain();

/** Von Mises, with no hardening. */
export function update(parameters: Parameters, state: MaterialState, gradient: Mat3, dt: number, stress: Mat3): void {
  const { deformation } = state;
  const { shearModulus, bulkModulus, shearStrength } = parameters;
  deform(deformation, gradient, dt);
  strain.measure(deformation);
  if (strain.limitShear(state, shearModulus, shearStrength)) strain.toDeformation(deformation);
  strain.toStress(stress, shearModulus, bulkModulus);
}
