import { mat3 } from 'gl-matrix';
import { leftCauchyGreen, leftStretch, trace } from '../../math/stretch.ts';
import { createMat3, type Mat3 } from '../../math/vectors.ts';
import { CRUSHED, LAWS, LEAST_VOLUME, type Parameters } from '../elastic.ts';
import type { MaterialState } from '../model.ts';
import { deform } from './deform.ts';

const b = createMat3();
const stretch = createMat3();

export function update(parameters: Parameters, state: MaterialState, gradient: Mat3, dt: number, stress: Mat3): void {
  const { deformation } = state;
  const { mu, lambda } = parameters;
  const law = LAWS[parameters.law];
  deform(deformation, gradient, dt);
  leftCauchyGreen(b, deformation);
  const signed = mat3.determinant(deformation);
  // A product of steps can never pass back through zero, so an inverted particle is taken for its mirror image.
  if (signed < 0) for (let row = 0; row < 3; row++) deformation[row] *= -1;
  const volume = Math.abs(signed);
  let mean = volume < CRUSHED ? (lambda + 2 * mu) * Math.log(Math.max(volume, LEAST_VOLUME) / CRUSHED) : 0;
  if (law === 'neo-hookean') {
    // Smith et al. 2018, with their change of constants so that small strains follow Hooke's law.
    mat3.multiplyScalar(stress, b, (4 / 3) * mu * (1 - 1 / (trace(b) + 1)));
    mean += ((lambda + (5 / 6) * mu) * (volume - 1) - mu) * volume;
  } else {
    leftStretch(stretch, deformation, b, volume);
    // Linear is Hooke's law in the frame that turns with the material; corotated (Stomakhin et al. 2012) resists
    // the true change of volume.
    const along = law === 'linear' ? lambda * (trace(stretch) - 3) : 0;
    if (law === 'corotated') mean += lambda * (volume - 1) * volume;
    for (let i = 0; i < 9; i++) stress[i] = 2 * mu * (b[i] - stretch[i]) + along * stretch[i];
  }
  for (let i = 0; i < 9; i += 4) stress[i] += mean;
}
