import { fromPrincipal, svd } from '../../math/svd.ts';
import { createMat3, type Mat3 } from '../../math/vectors.ts';
import { LEAST_STRETCH } from '../elasticity.ts';
import { addPlasticStrain, type MaterialState } from '../model.ts';

/** U Σ. An isotropic material cannot tell it from U Σ Vᵀ. */
export function withStretches(out: Mat3, u: Mat3, sigma: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    for (let row = 0; row < 3; row++) out[3 * axis + row] = u[3 * axis + row] * sigma[axis];
  }
}

/** The logarithmic strain along its principal axes, in which a plastic return is a straight line. */
export class HenckyStrain {
  /** The log of the volume ratio. */
  volume = 0.5;
  private readonly shear = new Float64Array(3);
  private readonly axes = createMat3();
  private readonly values = new Float64Array(3);

  measure(deformation: Mat3): void {
    const { shear } = this;
    svd(deformation, this.axes, shear);
    for (let axis = 0; axis < 3; axis++) shear[axis] = Math.log(Math.max(shear[axis], LEAST_STRETCH));
    this.volume = shear[0] + shear[1] + shear[2];
    for (let axis = 0; axis < 3; axis++) shear[axis] -= this.volume / 3;
  }

  /** Lets it slip until √J₂ of the stress is at most `strength`. True if it slipped. */
  limitShear(state: MaterialState, shearModulus: number, strength: number): boolean {
    const { shear } = this;
    const load = shearModulus * Math.sqrt(2 * (shear[0] * shear[0] + shear[1] * shear[1] + shear[2] * shear[2]));
    if (load <= strength) return false;
    addPlasticStrain(state, (load - strength) / (Math.SQRT2 * shearModulus));
    for (let axis = 0; axis < 3; axis++) shear[axis] *= strength / load;
    return true;
  }

  toDeformation(out: Mat3): void {
    for (let axis = 0; axis < 3; axis++) this.values[axis] = Math.exp(this.shear[axis] + this.volume / 3);
    withStretches(out, this.axes, this.values);
  }

  toStress(out: Mat3, shearModulus: number, bulkModulus: number): void {
    const { values, shear } = this;
    for (let axis = 0; axis < 3; axis++) values[axis] = 2 * shearModulus * shear[axis] + bulkModulus * this.volume;
    fromPrincipal(out, this.axes, values);
  }
}
