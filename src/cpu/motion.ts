import { mat3, quat, vec3 } from 'gl-matrix';
import { turnBetween, turned } from '../math/turns.ts';
import { createMat3, lift, mapAxes, type Quat, type Vec3 } from '../math/vectors.ts';
import { toGrid } from '../scene/lattice.ts';
import type { Order } from '../scene/orders.ts';
import type { FramePlan } from '../scene/plan.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { addTicks, fromTicks, toTicks } from '../scene/ticks.ts';
import type { Wall } from '../scene/walls.ts';

/** A free body counts as at least this share of the mass that touches it, which keeps the contact springs stable. */
const TOUCHING_SHARE = 0.5;

/** What particles put on a wall in one substep. Arms are in cells. */
interface Ledger {
  force: Vec3;
  torque: Vec3;
  /** Of the particles that touch a free body, and their inertia about its pivot. */
  mass: number;
  inertia: number;
}

export interface CpuWall extends Wall {
  ledger: Ledger;
}

type Body = NonNullable<Wall['body']>;

const arm: Vec3 = [0.5, 0.5, 0.5];
const scratch: Vec3 = [0.5, 0.5, 0.5];

function emptyLedger(): Ledger {
  return { force: lift(), torque: lift(), mass: 0, inertia: 0 };
}

export function toCpuWall(wall: Wall): CpuWall {
  const position = mapAxes((axis) => wall.position[axis] + wall.fraction[axis]);
  return { ...wall, position, fraction: lift(), ledger: emptyLedger() };
}

function rotated(vector: Vec3, rotation: Quat): Vec3 {
  return vec3.transformQuat(lift(), vector, rotation) as Vec3;
}

function cross(a: Vec3, b: Vec3): Vec3 {
  return vec3.cross(lift(), a, b) as Vec3;
}

/** Books a force of `mass` × `scale` × `direction` at a point. */
export function book(
  { ledger, position, rotation, body }: CpuWall,
  at: Vec3,
  direction: Vec3,
  scale: number,
  mass: number,
): void {
  vec3.subtract(arm, at, position);
  vec3.scaleAndAdd(ledger.force, ledger.force, direction, mass * scale);
  vec3.scaleAndAdd(ledger.torque, ledger.torque, vec3.cross(scratch, arm, direction), mass * scale);
  if (!body) return;
  ledger.mass += mass;
  ledger.inertia += mass * vec3.squaredDistance(arm, vec3.transformQuat(scratch, body.pivot, rotation));
}

/** Starts a frame: carries out what is new in the wall's order. */
export function beginWall(wall: Wall, order: Order | undefined, scene: ResolvedScene, { frameTime }: FramePlan): void {
  if (frameTime > 0) Object.assign(wall, { force: lift(), torque: lift(), drift: lift(), driftSpin: lift() });
  if (!order) return;
  const due = <T>(part?: { value: T; serial: number }): T | undefined =>
    part && part.serial > wall.obeyed ? structuredClone(part.value) : undefined;
  const [jumpPosition, position] = [due(order.jumpPosition), due(order.position)];
  const [jumpRotation, rotation] = [due(order.jumpRotation), due(order.rotation)];
  wall.ownVelocity = due(order.velocity) ?? wall.ownVelocity;
  wall.ownSpin = due(order.spin) ?? wall.ownSpin;
  if (jumpPosition) wall.position = toGrid(scene, jumpPosition);
  if (jumpRotation) wall.rotation = jumpRotation;
  if (jumpPosition || jumpRotation) wall.fresh = true;
  if (jumpPosition || jumpRotation || position || rotation) wall.scripted = false;
  Object.assign(wall, { moves: true, push: order.force?.value ?? lift(), twist: order.torque?.value ?? lift() });
  // A frame of no time leaves the order standing: a jump can be made twice, and a sweep needs time.
  if (frameTime === 0) return;
  wall.obeyed = order.serial;
  const { body, ownVelocity, ownSpin } = wall;
  if (position) {
    const [from, to] = [wall.rotation, rotation ?? wall.rotation].map((turn) => rotated(body?.pivot ?? lift(), turn));
    const goal = toGrid(scene, position);
    const shift = (axis: number): number => scene.cellSize * (goal[axis] + to[axis] - wall.position[axis] - from[axis]);
    wall.drift = mapAxes((axis) => shift(axis) / frameTime - (body ? 0 : ownVelocity[axis]));
  }
  if (rotation) {
    const turn = turnBetween(wall.rotation, rotation);
    wall.driftSpin = mapAxes((axis) => turn[axis] / frameTime - (body ? 0 : ownSpin[axis]));
  }
}

/** Adds the mean motion of the keyframes and the oscillation over the next `dt`. */
function followScript(wall: Wall, dt: number): void {
  const { segments, oscillation } = wall.script;
  const age = fromTicks(wall.age);
  const add = (velocity: Vec3, spin: Vec3, weight: number): void => {
    vec3.scaleAndAdd(wall.velocity, wall.velocity, velocity, weight);
    vec3.scaleAndAdd(wall.spin, wall.spin, spin, weight);
  };
  for (let done = 0; wall.segment < segments.length; wall.segment++) {
    const { end, velocity, spin } = segments[wall.segment];
    const until = Math.min(Math.max((end - age) / dt, done), 1);
    add(velocity, spin, until - done);
    if ((done = until) === 1) break;
  }
  const { amplitude, angle, frequency, ramp } = oscillation;
  const radians = 2 * Math.PI * (wall.phase + (frequency * dt) / 2);
  const ramped = ramp > 0 ? Math.min((age + dt / 2) / ramp, 1) : 1;
  const growth = ramp > 0 ? (6 * ramped * (1 - ramped)) / ramp : 0;
  const size = ramped * ramped * (3 - 2 * ramped);
  add(amplitude, angle, growth * Math.sin(radians) + size * 2 * Math.PI * frequency * Math.cos(radians));
  wall.phase = (wall.phase + frequency * dt) % 1;
  wall.age = addTicks(wall.age, toTicks(dt));
}

/** Newton and Euler, for each kilogram of the body. */
function accelerate(wall: CpuWall, body: Body, { gravity, cellSize }: ResolvedScene, dt: number): void {
  const { ledger, rotation, ownSpin } = wall;
  const [pivot, centroid] = [rotated(body.pivot, rotation), rotated(body.centroid, rotation)];
  const weight = mapAxes((axis) => gravity[axis] + wall.push[axis] / body.mass);
  if (!body.hinge) {
    const share = dt / Math.max(1, (TOUCHING_SHARE * ledger.mass) / body.mass);
    for (let axis = 0; axis < 3; axis++)
      wall.ownVelocity[axis] += share * (weight[axis] + ledger.force[axis] / body.mass);
  }
  const [offCenter, tipping] = [
    cross(pivot, ledger.force),
    cross(vec3.subtract(lift(), centroid, pivot) as Vec3, weight),
  ];
  const torque = mapAxes((axis) => {
    const loads = ledger.torque[axis] - offCenter[axis] + wall.twist[axis] / cellSize;
    return (loads / body.mass + tipping[axis]) / cellSize;
  });
  const undo = quat.conjugate([0, 0, 0, 1], rotation) as Quat;
  const spin = rotated(ownSpin, undo);
  const net = vec3.subtract(
    lift(),
    rotated(torque, undo),
    cross(spin, vec3.transformMat3(lift(), spin, body.gyration) as Vec3),
  );
  const extra = Math.max(0, (TOUCHING_SHARE * ledger.inertia) / body.mass - body.leastGyration);
  const resistance = mat3.multiplyScalarAndAdd(createMat3(), body.gyration, createMat3(), extra);
  const change = rotated(vec3.transformMat3(net, net, mat3.invert(resistance, resistance)!) as Vec3, rotation);
  if (body.hinge) vec3.scale(change, body.hinge, vec3.dot(change, body.hinge));
  vec3.scaleAndAdd(ownSpin, ownSpin, change, dt);
}

/** One substep: takes in what the particles booked, and moves the wall. */
export function advanceWall(wall: CpuWall, scene: ResolvedScene, { dt, frameTime, settling }: FramePlan): void {
  const { body, ledger, velocity, spin, position } = wall;
  const { cellSize } = scene;
  vec3.scaleAndAdd(wall.force, wall.force, ledger.force, dt / frameTime);
  vec3.scaleAndAdd(wall.torque, wall.torque, ledger.torque, (cellSize * dt) / frameTime);
  if (settling) for (const vector of [velocity, spin]) vec3.zero(vector);
  else if (wall.moves) {
    if (body) accelerate(wall, body, scene, dt);
    vec3.add(velocity, wall.ownVelocity, wall.drift);
    vec3.add(spin, wall.ownSpin, wall.driftSpin);
    if (wall.scripted) followScript(wall, dt);
    const before = rotated(body?.pivot ?? lift(), wall.rotation);
    turned(wall.rotation, wall.rotation, spin, dt);
    const after = rotated(body?.pivot ?? lift(), wall.rotation);
    for (let axis = 0; axis < 3; axis++)
      position[axis] += (dt * velocity[axis]) / cellSize + before[axis] - after[axis];
    vec3.scaleAndAdd(velocity, velocity, cross(spin, after), -cellSize);
  }
  wall.fresh = false;
  wall.ledger = emptyLedger();
}
