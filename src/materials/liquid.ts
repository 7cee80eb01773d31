// A fluid as the incompressible solver has it. The solver finds its pressure, and leaves that in its history.
import type { Mat3 } from '../math/vectors.ts';
import type { Behaviour, MaterialContext, MaterialState } from './model.ts';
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

/** The history is the pressure, and then its change across a cell along each axis. */
export function liquid(density: number, viscosity: number, context: MaterialContext): Behaviour {
  const mixing = (context.mixingLength / context.cellSize) ** 2;
  return {
    density,
    settings: { viscosity },
    shader: 'liquid',
    parameters: { viscosity, mixing },
    waveSpeed: 0,
    diffusivity: viscosity / density,
    relaxation: 0,
    history: 1 + context.dim,
    inelasticVolume: 'no volume',
    locks: false,
    deforms: false,
    loose: true,
  };
}
