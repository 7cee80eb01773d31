export { CpuSimulation } from './cpu/simulation.ts';
export { SiltError } from './errors.ts';
export type { Scene } from './scene/schema.ts';
export type { Particles, Simulator, Stats } from './scene/simulator.ts';
export { Simulation } from './solver/simulation.ts';
