// A Herschel-Bulkley fluid: it flows with the shear stress τ = τ_y + K γ̇ⁿ, and under τ_y it is a damped elastic solid
// (after Saramito 2009). So it stops altogether, which no viscosity would do, however high. The particle remembers the
// spring's stress, in pascals, in place of F − I.
import { mat3 } from 'gl-matrix';
import { floats, unsigned } from '../gpu/constants.ts';
import { shearRate, trace } from '../math/stretch.ts';
import { createMat3, type Mat3 } from '../math/vectors.ts';
import { flowSpeed } from './elasticity.ts';
import type { Behaviour, MaterialContext, MaterialState, Twin } from './model.ts';
import { viscousStress, viscousTension } from './viscous.ts';

/** The spring and its damping. `viscosity` is K. */
type Flow = Record<'yieldStress' | 'viscosity' | 'flowIndex' | 'shearModulus' | 'damping', number>;

/** The shear strain at which it yields, and the most that this becomes where the scene's pressure is too low to make it. */
const [YIELD_STRAIN, MOST_YIELD_STRAIN] = [0.04, 0.25];
/** Of the bulk modulus. A stiffer spring would only cost substeps. */
const STIFFEST = 0.25;
/** In units of ρ c Δx, where c is the speed of sound, and for the incompressible solver that of shear waves. */
const [DAMPING, LIQUID_DAMPING] = [0.1, 0.25];
/** Of the rate at which the scene's typical flow crosses a cell. The time step allows for the viscosity at this shear rate. */
const SLOW_SHEAR = 1e-3;
/** In log volume. Gaps of this much leave it no cohesion. */
const TORN_VOLUME = 0.1;
/** Keeps logarithms and powers finite. */
export const LEAST_FLOW = 1e-12;
const RETURN_STEPS = 3;

export const VISCOPLASTIC_CONSTANTS = { ...floats({ TORN_VOLUME, LEAST_FLOW }), ...unsigned({ RETURN_STEPS }) };

const IDENTITY = createMat3();
const [spring, spin, turn] = [0, 1, 2].map(() => createMat3());

/** K γ̇ⁿ⁻¹. */
export function apparentViscosity({ viscosity, flowIndex }: Behaviour['parameters'], rate: number): number {
  return viscosity * Math.max(rate, LEAST_FLOW) ** (flowIndex - 1);
}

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

type Law = Pick<Flow, 'yieldStress' | 'viscosity' | 'flowIndex'>;

/** Here the viscous stress passes through the spring too, and so sets no limit on the time step. */
function compressible(plain: Behaviour, law: Law, context: MaterialContext): Partial<Behaviour> & Partial<Flow> {
  const { density, waveSpeed, parameters } = plain;
  const { yieldStress, flowIndex } = law;
  if (yieldStress === 0 && flowIndex === 1) return {};
  const fast = flowSpeed(context) / context.cellSize;
  const load = Math.max(yieldStress + fast * apparentViscosity(law, fast), LEAST_FLOW);
  const shearModulus = Math.min((2 * load) / YIELD_STRAIN, STIFFEST * parameters.bulkModulus);
  const diffusivity = DAMPING * waveSpeed * context.cellSize;
  return {
    shearModulus,
    damping: density * diffusivity,
    diffusivity,
    waveSpeed: Math.sqrt((parameters.bulkModulus + (4 / 3) * shearModulus) / density),
  };
}

/** Here the spring bears only the yield stress, and the solver finds the viscous stress on the grid. */
function incompressible(
  { density }: Behaviour,
  law: Law,
  context: MaterialContext,
): Partial<Behaviour> & Partial<Flow> {
  const { yieldStress, flowIndex } = law;
  const { cellSize } = context;
  const speed = flowSpeed(context);
  const borne = Math.min(yieldStress, density * speed ** 2);
  const shearModulus = Math.max(borne / YIELD_STRAIN, yieldStress / MOST_YIELD_STRAIN);
  const waveSpeed = Math.sqrt(shearModulus / density);
  const diffusivity = apparentViscosity(law, ((flowIndex < 1 ? SLOW_SHEAR : 1) * speed) / cellSize) / density;
  const damping = LIQUID_DAMPING * density * waveSpeed * cellSize;
  return { shearModulus, damping, waveSpeed, diffusivity };
}

/** `plain` is the Newtonian fluid with the same numbers, which it is while it has no yield stress and an index of 1. */
export function viscoplastic(plain: Behaviour, law: Law, context: MaterialContext): Behaviour {
  const {
    shearModulus = 0,
    damping = 0,
    ...own
  } = (context.incompressible ? incompressible : compressible)(plain, law, context);
  const { mixing, bulkModulus = 0, bulkViscosity = 0, mostEddyViscosity = 0 } = plain.parameters;
  const { viscosity, yieldStress, flowIndex } = law;
  return {
    ...plain,
    ...own,
    settings: { ...plain.settings, ...law },
    shader: 'viscoplastic',
    yieldStress,
    parameters: {
      viscosity,
      mixing,
      yieldStress,
      flowIndex,
      shearModulus,
      damping,
      bulkModulus,
      bulkViscosity,
      mostEddyViscosity,
    },
  };
}
