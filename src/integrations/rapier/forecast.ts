// Where a free body is in Silt by now, from a reading that is some steps old and the commands that it has had since.
// Every motion here is of the centre of mass.
import { vec3 } from 'gl-matrix';
import { turnBetween, turned } from '../../math/turns.ts';
import { lift, mapAxes, scaled, type Quat, type Vec3 } from '../../math/vectors.ts';
import { applyStop, turnFrom, type Stop } from '../../mpm/colliders/stops.ts';
import type { Pose } from '../../shapes/shape.ts';
import { angularMomentum, NO_LOAD, type Load, type Mass, type Motion } from './exchange.ts';

/** Sweeps of Gauss-Seidel. Silt makes one in each substep. */
const SWEEPS = 8;
/** In its own masses: the material that is taken to move with a body that it bears. */
const ADDED_MASS = 3;
/** m/s². A load that gives a body less is as good as none. */
export const LEAST_ACCELERATION = 0.1;

/** A velocity and a spin that last for one step. */
export interface Sweep {
  slide: Vec3;
  twist: Vec3;
}

/** What Silt was told to do with a body in one step. */
export interface StepCommand extends Sweep {
  dt: number;
  /** What was set outright before it. */
  start?: Partial<Motion>;
  load: Load;
  stops: Stop[];
}

/** What the coupling knows of a free body in Silt. */
export interface Track {
  /** At the last reading. */
  known: Motion;
  /** The share of its weight that material bore then, up to 1. */
  borne: number;
  /** The material's load, smoothed over a few steps and over a few delays. */
  recent: Load;
  load: Load;
  /** The steps for which it still counts as touching something in Rapier. */
  touching: number;
  /** Those that have no reading yet, oldest first. */
  commands: StepCommand[];
}

export function noCommand(dt: number): StepCommand {
  return { dt, load: NO_LOAD, slide: lift(), twist: lift(), stops: [] };
}

/** Changes `velocity` and `spin`. Gives each stop's push. */
export function applyStops(body: Mass, stops: readonly Stop[], rotation: Quat, velocity: Vec3, spin: Vec3): number[] {
  const turns = stops.map(({ lever }) => turnFrom(lever, rotation, body.inertia, body.mass));
  const pushes = stops.map(() => 0);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    stops.forEach((stop, at) => (pushes[at] += applyStop(stop, turns[at], velocity, spin)));
  }
  return pushes;
}

/** One step under a command, gravity and the material's load, for a body that moves `massFactor` times its own mass. */
export function advance(
  body: Mass,
  before: Motion,
  command: StepCommand,
  gravity: Vec3,
  material: Load,
  massFactor = 1,
): Motion {
  const { dt, load, slide, twist, stops } = command;
  const from = { ...before, ...command.start };
  const first = lift(from.velocity);
  const firstSpin = lift(from.spin);
  applyStops(body, stops, from.rotation, first, firstSpin);
  const acceleration = mapAxes((at) => gravity[at] + (load.force[at] + material.force[at]) / body.mass);
  const velocity = vec3.scaleAndAdd(lift(), first, acceleration, dt / massFactor) as Vec3;
  const momentum = angularMomentum(body, from.rotation, firstSpin);
  for (const { torque } of [load, material]) vec3.scaleAndAdd(momentum, momentum, torque, dt / massFactor);
  const spin = turnFrom(momentum, turned([0, 0, 0, 1], from.rotation, firstSpin, dt), body.inertia, 1);
  applyStops(body, stops, from.rotation, velocity, spin);
  const meanSpin = mapAxes((at) => (firstSpin[at] + spin[at]) / 2 + twist[at]);
  return {
    position: mapAxes((at) => from.position[at] + dt * ((first[at] + velocity[at]) / 2 + slide[at])),
    rotation: turned([0, 0, 0, 1], from.rotation, meanSpin, dt),
    velocity,
    spin,
  };
}

export function forecast(body: Mass, { known, borne, load, commands }: Track, gravity: Vec3): Motion {
  return commands.reduce(
    (motion, command) => advance(body, motion, command, gravity, load, 1 + ADDED_MASS * borne),
    known,
  );
}

export function sweepBetween(from: Pose, to: Pose, time: number): Sweep {
  const shift = vec3.subtract(lift(), to.position, from.position) as Vec3;
  return { slide: scaled(shift, 1 / time), twist: scaled(turnBetween(from.rotation, to.rotation), 1 / time) };
}
