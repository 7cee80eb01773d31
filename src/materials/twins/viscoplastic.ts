import { mat3 } from 'gl-matrix';
import { shearRate, trace } from '../../math/stretch.ts';
import { createMat3, type Mat3 } from '../../math/vectors.ts';
import type { Behaviour, MaterialState, Twin } from '../model.ts';
import { apparentViscosity, LEAST_FLOW, RETURN_STEPS, TORN_VOLUME } from '../viscoplastic.ts';
import { viscousStress, viscousTension } from './viscous.ts';

const IDENTITY = createMat3();
const [spring, spin, turn] = [0, 1, 2].map(() => createMat3());

/** The share of `excess` that is K γ̇ⁿ, where the rest is `resistance` × γ̇. Newton's method on the logarithms. */
function viscousShare(excess: number, resistance: number, consistency: number, flowIndex: number): number {
  if (flowIndex === 1 || consistency === 0) return consistency / (consistency + resistance);
  const linear = Math.log(resistance / excess);
  const power = Math.log(consistency / excess);
  let rate = Math.min(-linear, -power / flowIndex);
  let share = 0;
  for (let step = 0; step <= RETURN_STEPS; step++) {
    const viscous = Math.exp(power + flowIndex * rate);
    const sum = viscous + Math.exp(linear + rate);
    share = viscous / sum;
    rate -= Math.log(sum) / (1 + (flowIndex - 1) * share);
  }
  return share;
}

/** Turns `spring` with the flow, by the Cayley transform, which is a rotation for a step of any length. */
function turnSpring(gradient: Mat3, dt: number): void {
  mat3.multiplyScalar(spin, mat3.subtract(spin, gradient, mat3.transpose(spin, gradient)), dt / 4);
  const scale = 2 / (1 + spin[1] * spin[1] + spin[2] * spin[2] + spin[5] * spin[5]);
  mat3.multiplyScalarAndAdd(turn, IDENTITY, mat3.add(turn, spin, mat3.multiply(turn, spin, spin)), scale);
  mat3.multiply(spring, turn, spring);
  mat3.multiply(spring, spring, mat3.transpose(turn, turn));
}

/**
 * Advances the spring by backward Euler, writes the deviatoric stress, and gives its √J₂. What flows has the
 * `consistency` K, or none if the solver takes that part.
 */
export function shearStress(
  { yieldStress, flowIndex, shearModulus, damping }: Behaviour['parameters'],
  consistency: number,
  { deformation }: MaterialState,
  gradient: Mat3,
  dt: number,
  stress: Mat3,
): number {
  mat3.subtract(spring, deformation, IDENTITY);
  if (dt > 0) turnSpring(gradient, dt);
  const resistance = Math.max(shearModulus * dt + damping, LEAST_FLOW);
  viscousStress(stress, resistance, gradient);
  mat3.add(stress, stress, spring);
  let squares = 0;
  for (let entry = 0; entry < 9; entry++) squares += stress[entry] * stress[entry];
  const trial = Math.sqrt(squares / 2);
  const excess = trial - yieldStress;
  const size = excess > 0 ? yieldStress + excess * viscousShare(excess, resistance, consistency, flowIndex) : trial;
  if (excess > 0) mat3.multiplyScalar(stress, stress, size / trial);
  // With no modulus, it forgets any stress that it had.
  const taken = shearModulus > 0 ? (shearModulus * dt) / resistance : 1;
  for (let entry = 0; entry < 9; entry++)
    deformation[entry] = IDENTITY[entry] + spring[entry] + taken * (stress[entry] - spring[entry]);
  return size;
}

/** `plain` is the Newtonian fluid's. */
export function updateFluid(plain: Twin): Twin {
  return (parameters, state, gradient, dt, stress) => {
    const { yieldStress, viscosity, shearModulus, bulkModulus, bulkViscosity } = parameters;
    if (shearModulus === 0) {
      state.deformation.set(IDENTITY);
      return plain(parameters, state, gradient, dt, stress);
    }
    const divergence = trace(gradient);
    const rate = Math.max(shearRate(gradient), LEAST_FLOW);
    const volume = (state.history[0] += dt * divergence);
    const size = shearStress(parameters, viscosity, state, gradient, dt, stress);
    const held = Math.min(size, yieldStress);
    const cohesion = Math.SQRT2 * held * Math.max(1 - Math.max(volume, 0) / TORN_VOLUME, 0);
    const tension = cohesion + viscousTension((size - held) / rate, rate, divergence);
    const mean = Math.min(tension, bulkModulus * volume + bulkViscosity * divergence);
    for (let axis = 0; axis < 9; axis += 4) stress[axis] += mean;
  };
}

const viscous = createMat3();

/** Only for what `read` gives. */
export const updateLiquid: Twin = (parameters, state, gradient, dt, stress) => {
  shearStress(parameters, 0, state, gradient, dt, stress);
  viscousStress(viscous, apparentViscosity(parameters, shearRate(gradient)), gradient);
  mat3.multiplyScalarAndAdd(stress, mat3.add(stress, stress, viscous), IDENTITY, -state.history[0]);
};
