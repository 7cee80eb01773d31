import { vec3 } from 'gl-matrix';
import { clamp } from '../math/scalars.ts';
import type { Vec3 } from '../math/vectors.ts';
import type { Force } from '../scene/forces.ts';

const outward: Vec3 = [0.5, 0.5, 0.5];
const around: Vec3 = [0.5, 0.5, 0.5];

/** The share of the way through an absorber at which `outward` ends; 0 outside it. */
function wayInto({ axes, end }: NonNullable<Force['box']>): number {
  const along = vec3.dot(axes[0], outward);
  const beside = Math.max(Math.abs(vec3.dot(axes[1], outward)), Math.abs(vec3.dot(axes[2], outward)));
  return beside < 1 && along < end ? clamp((along + 1) / 2, 0, 1) : 0;
}

/** The drag is implicit, so that no rate is too high for the substep. Gives what it has divided the velocity by. */
export function applyForces(forces: readonly Force[], velocity: Vec3, point: Vec3, dt: number): number {
  let resistance = 1;
  for (const { center, radius, acceleration, radial, swirl, drag, box } of forces) {
    const distance = vec3.length(vec3.subtract(outward, point, center));
    const strength = dt * (box ? wayInto(box) : Math.max(1 - (distance / radius) ** 2, 0)) ** 2;
    // Within a cell of the centre or the axis the direction is lost, and the force fades.
    vec3.cross(around, swirl, outward);
    const swirling = vec3.length(swirl) / Math.max(vec3.length(around), vec3.length(swirl), 1e-30);
    for (let axis = 0; axis < 3; axis++) {
      const pull = (radial * outward[axis]) / Math.max(distance, 1) + swirling * around[axis];
      velocity[axis] += strength * (acceleration[axis] + pull);
    }
    resistance += strength * drag;
  }
  vec3.scale(velocity, velocity, 1 / resistance);
  return resistance;
}
