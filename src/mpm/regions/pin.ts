import type { Twin } from '../twin.ts';
import { inRegion, toGridRegion } from './region.ts';

/** A pin holds the nodes this many cells around it, so that on average the last one lies on its surface. */
export const PIN_MARGIN = 0.499;

/** Stops the nodes in pinned regions. */
export function pin({ scene, grid }: Twin): void {
  const moves = (at: number): boolean => grid.nodes[at] !== 0 || grid.nodes[at + 1] !== 0 || grid.nodes[at + 2] !== 0;
  for (const region of scene.pins.map((each) => toGridRegion(scene, each))) {
    grid.changeVelocities(moves, (velocity, point) => inRegion(region, point, PIN_MARGIN) && velocity.fill(0));
  }
}
