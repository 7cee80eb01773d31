// Keeps a free body's two copies together across a delay. Silt moves its own through the material, so floating needs no
// reading. Rapier's is drawn toward a forecast of Silt's, and whatever else Rapier does to it is done to Silt's too.
import { quat, vec3 } from 'gl-matrix';
import { lift, mapAxes, type Quat, type Vec3 } from '../../math/vectors.ts';
import { speedAlong, type Stop } from '../../mpm/colliders/stops.ts';
import { angularMomentum, loadBetween, NO_LOAD, toward, type Load, type Mass, type Motion } from './exchange.ts';
import {
  advance,
  applyStops,
  forecast,
  LEAST_ACCELERATION,
  noCommand,
  sweepBetween,
  type Sweep,
  type Track,
} from './forecast.ts';

/** In delays: the time in which a body's pose comes to Silt's, and its velocity. */
const FREE = { pose: 0.5, velocity: 0 };
/** What a contact resists goes back to Silt, and returns one delay later. Drawn as fast, such a body would swing. */
const TOUCHING = { pose: 3, velocity: 0.5 };
/** A body that touches something is drawn as if the delay were at least this many steps. */
const LEAST_DELAY = 3;
/** The weight of a new reading of such a body. A late answer to each would feed its rocking on sand. */
const TRUST = { pose: 1 / 3, velocity: 1 / 6, load: 1 / 3 };
/** The share of its velocity relative to Rapier's that such a body loses in Silt in a step. */
const DAMPING = 0.125;
/** In delays: the time over which loads are smoothed, a gap at a stop closes, and a contact's effect comes back. */
const SETTLING = 2;

/** One step of one body. `delay` is in steps. */
export interface BodyStep {
  mass: Mass;
  gravity: Vec3;
  dt: number;
  delay: number;
}

function stepsIn(delays: number, { touching }: Track, delay: number): number {
  return 1 + delays * (touching > 0 ? Math.max(delay, LEAST_DELAY) : delay);
}

/** Takes in the motion and the material's load that the oldest command has led to. */
export function noteReading(track: Track, read: Motion, load: Load, { mass, gravity, delay }: BodyStep): void {
  const expected = forecast(mass, { ...track, commands: track.commands.splice(0, 1) }, gravity);
  const trust = track.touching > 0 ? TRUST : { pose: 1, velocity: 1, load: 1 };
  const mix = (part: 'position' | 'velocity' | 'spin', share: number): Vec3 =>
    vec3.lerp(lift(), expected[part], read[part], share) as Vec3;
  track.known = {
    position: mix('position', trust.pose),
    rotation: quat.slerp([0, 0, 0, 1], expected.rotation, read.rotation, trust.pose) as Quat,
    velocity: mix('velocity', trust.velocity),
    spin: mix('spin', trust.velocity),
  };
  const force = vec3.length(load.force);
  track.borne = force && Math.min(force / (mass.mass * vec3.length(gravity)), 1);
  track.recent = toward(track.recent, load, trust.load);
  track.load = toward(track.load, track.recent, 1 / stepsIn(SETTLING, track, delay));
  if (force === 0 && vec3.length(track.load.force) < LEAST_ACCELERATION * mass.mass) track.load = NO_LOAD;
}

/** Whether material has left a body alone of late. Rapier's is then right, and Silt's is made to follow it. */
export function isClear({ load }: Track): boolean {
  return load.force.every((value) => value === 0);
}

export function noteTouch(track: Track, touches: boolean, delay: number): void {
  track.touching = touches ? 1 + SETTLING * delay : Math.max(track.touching - 1, 0);
}

/**
 * A dashpot from Silt's body to Rapier's, which has the motion `to`: its rate, and `load` with its pull on a body at rest.
 * It acts at once, so it takes out what a late contact force puts into the body's rocking.
 */
export function dashpot(track: Track, load: Load, to: Motion, { mass, dt }: BodyStep): { rate: number; pulled: Load } {
  const rate = track.touching > 0 && !isClear(track) ? DAMPING / dt : 0;
  const force = vec3.scaleAndAdd(lift(), load.force, to.velocity, rate * mass.mass) as Vec3;
  const torque = vec3.scaleAndAdd(lift(), load.torque, angularMomentum(mass, to.rotation, to.spin), rate) as Vec3;
  return { rate, pulled: { force, torque } };
}

/** The material's load on Rapier's body, with what takes that from its own motion toward `goal`. */
export function drawingLoad(track: Track, from: Motion, goal: Motion, { mass, gravity, dt, delay }: BodyStep): Load {
  const times = track.touching > 0 ? TOUCHING : FREE;
  const { slide, twist } = sweepBetween(from, goal, dt * stepsIn(times.pose, track, delay));
  const share = 1 / stepsIn(times.velocity, track, delay);
  const drawn = (part: 'velocity' | 'spin', closing: Vec3): Vec3 =>
    mapAxes((at) => from[part][at] + share * (goal[part][at] + closing[at] - from[part][at]));
  const start = { ...from, velocity: drawn('velocity', slide), spin: drawn('spin', twist) };
  return loadBetween(mass, from, advance(mass, start, noCommand(dt), gravity, track.load), dt, gravity, NO_LOAD);
}

/**
 * What Silt's body needs besides a load, as Rapier's has gone from `from` to `to` and met `stops`. `goal` is
 * where Silt's was taken to be at the start, and `share` is the body's `meanVelocityShare`.
 */
export function guidance(
  stops: readonly Stop[],
  { from, to, goal }: Record<'from' | 'to' | 'goal', Motion>,
  share: number,
  taut: boolean,
  { mass, dt, delay }: BodyStep,
): Sweep & { stops: Stop[] } {
  // The slide is the part of Rapier's path that a steady load does not explain. In Silt, a stop acts at once.
  const velocity = lift(from.velocity);
  const spin = lift(from.spin);
  applyStops(mass, stops, from.rotation, velocity, spin);
  const { slide, twist } = sweepBetween(from, to, dt);
  vec3.subtract(slide, slide, vec3.lerp(velocity, velocity, to.velocity, share));
  vec3.subtract(twist, twist, vec3.lerp(spin, spin, to.spin, share));
  // A body that went into a wall before Rapier knew of it slides out, and one that is still short of it may go on.
  const back = sweepBetween(goal, from, dt * (1 + SETTLING * delay));
  const out = (stop: Stop): number => speedAlong(stop, back.slide, back.twist);
  const outward = stops.map((stop) => ({ ...stop, least: speedAlong(stop, slide, twist) + Math.max(out(stop), 0) }));
  // A stop is flat, so only Rapier's body is swung back by its joint.
  if (taut) vec3.add(slide, slide, back.slide);
  applyStops(mass, outward, to.rotation, slide, twist);
  return { slide, twist, stops: stops.map((stop) => ({ ...stop, least: stop.least + Math.min(out(stop), 0) })) };
}
