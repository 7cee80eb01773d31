import type { ResolvedScene } from '../scene/resolved.ts';
import type { SampledBody } from '../scene/sample.ts';
import { seedingWarnings } from '../scene/seeding-warnings.ts';
import { budgetWarnings } from './budget.ts';

/** Hears what happens while a simulation is made. The command line has its own; other callers get this one. */
export interface Observer {
  warn(message: string): void;
  seeded?(scene: ResolvedScene, bodies: SampledBody[]): void;
  /** `share` of this round of settling is done. */
  settling?(round: number, share: number): void;
}

export const observerFor = (warn: Observer['warn']): Observer => ({
  warn,
  seeded: (scene, bodies) => [...seedingWarnings(scene, bodies), ...budgetWarnings(scene)].forEach(warn),
});

export const CONSOLE = observerFor((message) => console.error(`warning: ${message}`));
