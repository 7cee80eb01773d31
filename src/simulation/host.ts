import type { Backend } from '../backends/backend.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { LiveScene } from './live-scene.ts';

/** What questions, and the calls on particles, need of a simulation. */
export interface Host {
  live: LiveScene;
  backend: Backend;
  checkAlive(): void;
  inTurn<T>(work: () => T | Promise<T>): Promise<T>;
  /** Makes later calls wait. Only in a turn. */
  holdUntil(work: Promise<unknown>): void;
  /** Makes room in the time step for a speed. Only in a turn. */
  expect(scene: ResolvedScene, speed: number): void;
  allowMaterial(material: number): void;
  allowFragments(): void;
}
