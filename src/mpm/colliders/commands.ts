// Starts a frame for each collider: applies what is new in its command.
import { rotated, turnBetween } from '../../math/turns.ts';
import { lift, mapAxes } from '../../math/vectors.ts';
import { toGrid } from '../../scene/lattice.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { startPlayback } from '../../shapes/deforming/playback.ts';
import type { Timing } from '../cfl.ts';
import type { GridCollider } from './collider.ts';
import type { ColliderCommand, Numbered } from './command-fields.ts';

export function applyCommand(
  collider: GridCollider,
  command: ColliderCommand | undefined,
  scene: ResolvedScene,
  { frameTime }: Timing,
): void {
  if (frameTime > 0) {
    Object.assign(collider, { force: lift(), torque: lift(), sweepVelocity: lift(), sweepSpin: lift() });
    Object.assign(collider, { stops: [], damping: 0 });
  }
  if (!command) return;
  const due = <T>(field?: Numbered<T>): T | undefined =>
    field && field.serial > collider.lastCommand ? structuredClone(field.value) : undefined;
  const jumpPosition = due(command.jumpPosition);
  const position = due(command.position);
  const jumpRotation = due(command.jumpRotation);
  const rotation = due(command.rotation);
  collider.ownVelocity = due(command.velocity) ?? collider.ownVelocity;
  collider.ownSpin = due(command.spin) ?? collider.ownSpin;
  if (jumpPosition) collider.position = toGrid(scene, jumpPosition);
  if (jumpRotation) collider.rotation = jumpRotation;
  if (jumpPosition || jumpRotation) collider.justPlaced = true;
  if (jumpPosition || jumpRotation || position || rotation) collider.prescribed = false;
  collider.moves = true;
  [collider.appliedForce, collider.appliedTorque] = [command.force?.value ?? lift(), command.torque?.value ?? lift()];
  // A frame of no time leaves the command pending: a jump can be made twice, and a sweep needs time.
  if (frameTime === 0) return;
  const guide = due(command.guide);
  if (due(command.reshape) !== undefined) {
    Object.assign(collider.playback, startPlayback(1 / frameTime), { after: [1, 0], stepRate: 1 / frameTime });
  }
  collider.lastCommand = command.serial;
  const { body, ownVelocity, ownSpin } = collider;
  if (guide) {
    const { slide, twist, stops, damping } = guide;
    Object.assign(collider, { sweepVelocity: slide, sweepSpin: twist, stops, damping });
  }
  if (position) {
    const pivot = body?.pivot ?? lift();
    const from = rotated(pivot, collider.rotation);
    const to = rotated(pivot, rotation ?? collider.rotation);
    const goal = toGrid(scene, position);
    const shift = (axis: number): number =>
      scene.cellSize * (goal[axis] + to[axis] - collider.position[axis] - from[axis]);
    collider.sweepVelocity = mapAxes((axis) => shift(axis) / frameTime - (body ? 0 : ownVelocity[axis]));
  }
  if (rotation) {
    const turn = turnBetween(collider.rotation, rotation);
    collider.sweepSpin = mapAxes((axis) => turn[axis] / frameTime - (body ? 0 : ownSpin[axis]));
  }
}
