import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../math/vectors.ts';
import { forcesInCells, type Force } from '../scene/forces.ts';
import type { FramePlan } from '../scene/plan.ts';
import { PIN_MARGIN, toZone } from '../scene/regions.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { inZone } from './regions.ts';

const outward: Vec3 = [0.5, 0.5, 0.5];
const around: Vec3 = [0.5, 0.5, 0.5];

/** The drag is implicit, so that no rate is too high for the substep. */
function applyForces(forces: readonly Force[], velocity: Vec3, point: Vec3, dt: number): void {
  let resistance = 1;
  for (const { center, radius, acceleration, radial, swirl, drag } of forces) {
    const distance = vec3.length(vec3.subtract(outward, point, center));
    const strength = dt * Math.max(1 - (distance / radius) ** 2, 0) ** 2;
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
}

/** What fields, damping and pins do to a node in each substep of a frame, if the scene has any. */
export function nodeAction(scene: ResolvedScene, plan: FramePlan): ((velocity: Vec3, point: Vec3) => void) | undefined {
  const forces = forcesInCells(scene, plan.settling);
  const pins = scene.pins.map((pin) => toZone(scene, pin));
  if (forces.length + pins.length === 0) return undefined;
  return (velocity, point) => {
    applyForces(forces, velocity, point, plan.dt);
    for (const pin of pins) if (inZone(pin, point, PIN_MARGIN)) vec3.zero(velocity);
  };
}
