// A fluid as the incompressible solver has it. The solver finds its pressure, and leaves that in its history.
import type { Behaviour, MaterialContext } from './model.ts';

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
