import { quat, vec3 } from 'gl-matrix';
import { lift, mapAxes, type Quat, type Vec3 } from './vectors.ts';

const turn: Quat = [0.5, 0.5, 0.5, 0.5];
const axis: Vec3 = [0.5, 0.5, 0.5];

/** `rotation` after `time` at `spin` rad/s, in world axes. */
export function turned(out: Quat, rotation: Quat, spin: Vec3, time: number): Quat {
  quat.setAxisAngle(turn, vec3.normalize(axis, spin), vec3.length(spin) * time);
  return quat.normalize(out, quat.multiply(turn, turn, rotation)) as Quat;
}

/** The shortest turn from one rotation to another: its axis times its angle. */
export function turnBetween(from: Quat, to: Quat): Vec3 {
  quat.multiply(turn, to, quat.conjugate(turn, from));
  const sine = Math.hypot(turn[0], turn[1], turn[2]);
  const scale = sine > 0 ? (2 * Math.atan(sine / turn[3])) / sine : 0;
  return mapAxes((at) => scale * turn[at]);
}

export function rotated(vector: Vec3, rotation: Quat): Vec3 {
  return vec3.transformQuat(lift(), vector, rotation) as Vec3;
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return vec3.cross(lift(), a, b) as Vec3;
}
