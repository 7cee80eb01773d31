// A fluid as the incompressible solver has it. The solver finds its pressure, and leaves that in its history.
import type { Mat3 } from '../math/vectors.ts';
import type { Behaviour, MaterialContext, MaterialState } from './model.ts';

/** Only for what `read` gives: the solver takes no stress from particles. */
function update(
  { viscosity }: Behaviour['parameters'],
  { history }: MaterialState,
  gradient: Mat3,
  _: number,
  stress: Mat3,
): void {
  const mean = -history[0] - (2 / 3) * viscosity * (gradient[0] + gradient[4] + gradient[8]);
  stress.forEach((_, at) => {
    stress[at] = viscosity * (gradient[at] + gradient[3 * (at % 3) + Math.floor(at / 3)]) + (at % 4 === 0 ? mean : 0);
  });
}

/** The history is the pressure, and then its change across a cell along each axis. */
export function liquid(density: number, viscosity: number, context: MaterialContext): Behaviour {
  const mixing = (context.mixingLength / context.cellSize) ** 2;
  return {
    ...{ density, settings: { viscosity }, shader: 'liquid', parameters: { viscosity, mixing }, update },
    ...{ waveSpeed: 0, diffusivity: viscosity / density, relaxation: 0, history: 1 + context.dim },
    ...{ inelasticVolume: 'no volume', locks: false, deforms: false, loose: true },
  };
}
