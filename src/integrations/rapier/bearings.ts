// Splits what Rapier did to a body into stops, for what is borne by things that do not yield, and a load for the rest.
// A load alone would be right only for the material's force of some steps ago, and would let the body into walls.
import { vec3 } from 'gl-matrix';
import { cross } from '../../math/turns.ts';
import { lift, scaled, type Vec3 } from '../../math/vectors.ts';
import { MOST_STOPS, speedAlong, turnFrom, type Stop } from '../../mpm/colliders/stops.ts';
import { fromVector, type Rapier } from './api.ts';
import { angularMomentum, type Load, type Mass, type Motion } from './exchange.ts';
import { applyStops, LEAST_ACCELERATION, type StepCommand } from './forecast.ts';

const yields = (body: Rapier.RigidBody | null): boolean => body?.isDynamic() ?? false;

/**
 * Whether a body has contacts or joints, and a stop for each that is with something that does not yield. `own` is what
 * Rapier has just put on it. `taut` is whether such a joint bears a load.
 */
export function bearingsOf(
  world: Rapier.World,
  body: Rapier.RigidBody,
  own: Load,
): { touches: boolean; taut: boolean; stops: Stop[] } {
  const center = fromVector(body.worldCom());
  const stops: Stop[] = [];
  let [touches, tied] = [false, false];
  for (let at = 0; at < body.numColliders(); at++) {
    const collider = body.collider(at);
    world.contactPairsWith(collider, (other) =>
      world.contactPair(collider, other, (manifold, flipped) => {
        const count = manifold.numSolverContacts();
        touches ||= count > 0;
        if (yields(other.parent())) return;
        const normal = scaled(fromVector(manifold.normal()), flipped ? 1 : -1);
        for (let point = 0; point < count; point++) {
          const arm = vec3.subtract(lift(), fromVector(manifold.solverContactPoint(point)!), center) as Vec3;
          stops.push({ normal, lever: cross(arm, normal), least: 0 });
        }
      }),
    );
  }
  world.impulseJoints.forEachJointHandleAttachedToRigidBody(body.handle, (handle) => {
    const joint = world.getImpulseJoint(handle);
    touches = true;
    tied ||= !yields(joint.body1()) || !yields(joint.body2());
  });
  // Rapier does not give a joint's force, so it is taken to be all that the user has not applied.
  const pull = vec3.subtract(lift(), own.force, fromVector(body.userForce())) as Vec3;
  const torque = vec3.subtract(lift(), own.torque, fromVector(body.userTorque())) as Vec3;
  const size = vec3.length(pull);
  const taut = tied && size > LEAST_ACCELERATION * body.mass();
  if (taut) stops.push({ normal: scaled(pull, 1 / size), lever: scaled(torque, 1 / size), least: 0 });
  return { touches, taut, stops };
}

/** `now` is the body's motion at the end of the step in which Rapier put `own` on it. */
export function bear(body: Mass, own: Load, near: Stop[], now: Motion): Pick<StepCommand, 'load' | 'stops'> {
  if (near.length === 0) return { load: own, stops: [] };
  const { rotation } = now;
  // Without Rapier's load the body would move against it. The stops take up what they can of that.
  const resist = (stops: Stop[]): { pushes: number[]; load: Load } => {
    const velocity = scaled(own.force, -1 / body.mass);
    const spin = turnFrom(own.torque, rotation, body.inertia, -1);
    const pushes = applyStops(body, stops, rotation, velocity, spin);
    const load = { force: scaled(velocity, -body.mass), torque: angularMomentum(body, rotation, scaled(spin, -1)) };
    return { pushes, load };
  };
  const all = resist(near).pushes;
  const ranks = [...near.keys()].sort((a, b) => all[b] - all[a]);
  const kept = ranks.slice(0, MOST_STOPS).map((at) => near[at]);
  const { pushes, load } = resist(kept);
  const stops = kept.map((stop, at) => {
    const speed = speedAlong(stop, now.velocity, now.spin);
    return { ...stop, least: pushes[at] > 0 ? speed : Math.min(speed, 0) };
  });
  return { load, stops };
}
