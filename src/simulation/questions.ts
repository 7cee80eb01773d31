import type { Backend } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import type { ResolvedScene } from '../scene/resolved.ts';

export interface Ray {
  origin: readonly number[];
}
export interface RayHit {
  distance: number;
}
export interface Sample {
  fill: number;
}

export function askRays(_scene: ResolvedScene, _rays: unknown): (backend: Backend) => Promise<(RayHit | null)[]> {
  throw new SiltError('unsupported', 'raycast is not built yet.');
}

export function askPoints(_scene: ResolvedScene, _points: unknown): (backend: Backend) => Promise<Sample[]> {
  throw new SiltError('unsupported', 'sample is not built yet.');
}
