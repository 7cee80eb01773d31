import { clamp } from '../../math/scalars.ts';
import { shearRate } from '../../math/stretch.ts';
import type { Mat3 } from '../../math/vectors.ts';
import type { MaterialState } from '../model.ts';
import { BOND_REACH, type Parameters } from '../sand.ts';
import { deform } from './deform.ts';
import { HenckyStrain } from './hencky.ts';

const strain = new HenckyStrain();

/**
 * Drucker-Prager (Klár et al. 2016). `history[0]` is the log volume of the gaps that have opened between grains, which
 * must close before it bears load again (Tampubolon et al. 2017). Friction rises with the inertial number,
 * μ(I) (Dunatunga and Kamrin 2015): without that, a finer grid gives an ever thinner and faster flow.
 */
export function update(parameters: Parameters, state: MaterialState, gradient: Mat3, dt: number, stress: Mat3): void {
  const { shearModulus, bulkModulus, friction, shearStrength, tensileStrength, frictionRise, inertia } = parameters;
  const { deformation, history } = state;
  deform(deformation, gradient, dt);
  strain.measure(deformation);
  const gaps = history[0];
  const bond = clamp(1 - gaps / BOND_REACH, 0, 1);
  const volume = strain.volume + gaps;
  strain.volume = Math.min(volume, (bond * tensileStrength) / bulkModulus);
  history[0] = volume - strain.volume;
  const pressure = -bulkModulus * strain.volume;
  // I / I₀ = agitation / √p.
  const agitation = inertia * shearRate(gradient);
  const rise = agitation > 0 && pressure > 0 ? (frictionRise * agitation) / (agitation + Math.sqrt(pressure)) : 0;
  const strength = Math.max(bond * shearStrength + (friction + rise) * pressure, 0);
  if (strain.limitShear(state, shearModulus, strength) || gaps !== history[0]) strain.toDeformation(deformation);
  strain.toStress(stress, shearModulus, bulkModulus);
}
