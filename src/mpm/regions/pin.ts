import type { Vec3 } from '../../math/vectors.ts';
import { placeOf } from '../colliders/collider.ts';
import { colliderVelocity } from '../colliders/geometry.ts';
import type { Twin } from '../twin.ts';
import { inRegion, toGridRegion } from './region.ts';

/** A pin holds the nodes this many cells around it, so that on average the last one lies on its surface. */
export const PIN_MARGIN = 0.499;

/** Gives a function that tells whether a node is pinned, and if so writes the velocity of the first pin that has it. */
export function pinFinder({ scene, colliders }: Twin): (velocity: Vec3, point: Vec3) => boolean {
  const pins = scene.pins.map((each) => [toGridRegion(scene, each), placeOf(each.carrier, colliders)] as const);
  return (velocity, point) => {
    const found = pins.find(([region, carrier]) => inRegion(region, point, PIN_MARGIN, carrier));
    if (found?.[1]) colliderVelocity(velocity, found[1], point, scene.cellSize);
    else if (found) velocity.fill(0);
    return found !== undefined;
  };
}

/** Gives the nodes in pinned regions their pins' velocities. */
export function pin(twin: Twin): void {
  const [{ nodes }, { pins }] = [twin.grid, twin.scene];
  const carried = pins.some(({ carrier }) => carrier);
  const matters = (at: number): boolean => carried || nodes[at] !== 0 || nodes[at + 1] !== 0 || nodes[at + 2] !== 0;
  if (pins.length > 0) twin.grid.changeVelocities(matters, pinFinder(twin));
}
