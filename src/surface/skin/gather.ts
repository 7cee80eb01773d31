// Picks the particles that a skin follows out of all the live ones, by their ids.
import type { Vec3 } from '../../math/vectors.ts';
import type { Particles } from '../../simulation/simulator.ts';
import { UNBOUND, type Binding } from './bind.ts';

/** Eight numbers to a slot, as `fit` takes them. Positions count from `origin`. */
export function gather({ dim, firstId, slots, anchors }: Binding, particles: Particles, origin: Vec3): Float64Array {
  const moved = new Float64Array(2 * anchors.length);
  for (let row = 0; row < particles.count; row++) {
    const index = particles.ids[row] - firstId;
    if (index < 0 || index >= slots.length || slots[index] === UNBOUND) continue;
    moved[8 * slots[index] + 3] = 1;
    for (let axis = 0; axis < dim; axis++) {
      moved[8 * slots[index] + axis] = particles.positions[dim * row + axis] - origin[axis];
      moved[8 * slots[index] + 4 + axis] = particles.velocities[dim * row + axis];
    }
  }
  return moved;
}
