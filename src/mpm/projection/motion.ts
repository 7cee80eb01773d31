// The colliders in an incompressible step. The solve needs their velocities while they still stand where the particles
// last met them. So they are steered first, and move once the liquid's load on the free bodies is known.
import { vec3 } from 'gl-matrix';
import { cross, rotated } from '../../math/turns.ts';
import { lift, mapAxes, scaled, type Vec3 } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Timing } from '../cfl.ts';
import type { GridCollider } from '../colliders/collider.ts';
import { accelerate, angularAcceleration, applyStops, moveCollider, setMotion, takeLoad } from '../colliders/motion.ts';

/** A free body gets the motion that it would have with no liquid. */
export function steerCollider(collider: GridCollider, scene: ResolvedScene, { dt, settling }: Timing): void {
  const { body, velocity, spin } = collider;
  if (settling) for (const vector of [velocity, spin]) vec3.zero(vector);
  else if (collider.moves) {
    if (body) accelerate(collider, body, scene, dt);
    setMotion(collider, dt);
    if (body) moveCollider(collider, scene.cellSize, 0);
  }
}

/** What the load in `impulses` adds in a step to the velocity of a free body's pivot, and to its spin. */
export function responseOf(collider: GridCollider, cellSize: number, dt: number): [velocity: Vec3, spin: Vec3] {
  const [{ impulses, rotation }, body] = [collider, collider.body!];
  const offCenter = cross(rotated(body.pivot, rotation), impulses.force);
  const torque = mapAxes((axis) => (dt * (impulses.torque[axis] - offCenter[axis])) / (body.mass * cellSize));
  return [body.hinge ? lift() : scaled(impulses.force, dt / body.mass), angularAcceleration(collider, body, torque)];
}

export function finishCollider(collider: GridCollider, { cellSize }: ResolvedScene, timing: Timing): void {
  const { dt, settling } = timing;
  if (collider.moves && !settling) {
    if (collider.body) {
      const [velocity, spin] = responseOf(collider, cellSize, dt);
      vec3.add(collider.ownVelocity, collider.ownVelocity, velocity);
      vec3.add(collider.ownSpin, collider.ownSpin, spin);
      applyStops(collider, cellSize);
      setMotion(collider, dt);
    }
    moveCollider(collider, cellSize, dt);
  }
  takeLoad(collider, cellSize, timing);
}
