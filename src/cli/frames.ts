import type { ResolvedScene } from '../scene/resolved.ts';

/** A run is whole frames, so that a longer one begins with exactly the frames of a shorter one. */
export function lastFrameOf({ duration, fps }: Pick<ResolvedScene, 'duration' | 'fps'>): number {
  return Math.ceil(duration * fps * (1 - 1e-9));
}
