export { CpuSimulation } from './simulation/cpu.ts';
export { SiltError } from './errors.ts';
export type { Scene } from './scene/schema.ts';
export type { Cost, Particles, Simulator, Stats } from './simulation/simulator.ts';
export { Simulation } from './simulation/gpu.ts';
