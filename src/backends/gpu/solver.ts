import type { Kernel } from '../../gpu/kernel.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import type { ProjectionStage } from '../../mpm/schedule.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Storage } from './storage.ts';

/** Names a kernel: its root under `shaders/`, with the conditions and modules that it has beside the scene's. */
export type Choice = [
  label: string,
  root: string,
  conditions?: Record<string, boolean>,
  modules?: Record<string, string>,
];

export type Compile = (...choice: Choice) => Promise<Kernel>;

/** What the backend knows of the incompressible solver, which it loads on demand. Kernels go by their labels. */
export interface SolverKernels {
  /** Those that the scene needs from the start. */
  kernels: Record<string, Kernel>;
  /** Also gives those that code's changes to the scene come to need. */
  kernel(label: string): Kernel;
  bind(
    kernelOf: (label: string) => Kernel,
    storage: Storage,
    scene: ResolvedScene,
    workgroups: Record<'tiles' | 'blocks' | 'colliders', number>,
  ): Record<ProjectionStage, Stage[]>;
}

/** Likewise, of attributes and reactions. */
export interface ExchangeKernels {
  kernels: Record<string, Kernel>;
  bind(
    kernels: Record<string, Kernel>,
    storage: Storage,
    slotOf: (collider: string) => number | undefined,
    workgroups: number,
  ): Record<'exchange' | 'react', Stage[]>;
}
