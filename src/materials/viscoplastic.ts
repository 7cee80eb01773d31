// A Herschel-Bulkley fluid: it flows with the shear stress τ = τ_y + K γ̇ⁿ, and under τ_y it is a damped elastic solid
// (after Saramito 2009). So it stops altogether, which no viscosity would do, however high. The particle remembers the
// spring's stress, in pascals, in place of F − I.
import { floats, unsigned } from '../gpu/constants.ts';
import { flowSpeed } from './elasticity.ts';
import type { Behaviour, MaterialContext } from './model.ts';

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
export const TORN_VOLUME = 0.1;
/** Keeps logarithms and powers finite. */
export const LEAST_FLOW = 1e-12;
export const RETURN_STEPS = 3;

export const VISCOPLASTIC_CONSTANTS = { ...floats({ TORN_VOLUME, LEAST_FLOW }), ...unsigned({ RETURN_STEPS }) };

/** K γ̇ⁿ⁻¹. */
export function apparentViscosity({ viscosity, flowIndex }: Behaviour['parameters'], rate: number): number {
  return viscosity * Math.max(rate, LEAST_FLOW) ** (flowIndex - 1);
}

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
