// The player: a collider that walks, swims, sprays, pumps and shoots.
import type { Simulation } from 'silt-mpm';
import { MathUtils, Vector3 } from 'three';
import { BANK, BANKS, END, ROBOT, SIDE } from './level.ts';
import type { Senses } from './senses.ts';
import type { Controls, State } from './state.ts';

const { radius } = ROBOT;
/** Metres a second. A collider that jumped would throw what it meets. */
const [SPEED, CLIMB] = [1.2, 0.8];

export function walk(sim: Simulation, { robot }: State, controls: Controls, { beside }: Senses, dt: number): void {
  const step = controls.walk
    .clone()
    .clampLength(0, 1)
    .multiplyScalar(SPEED * dt);
  robot.x = MathUtils.clamp(robot.x + step.x, radius, END - radius);
  robot.z = MathUtils.clamp(robot.z + step.z, radius - SIDE, SIDE - radius);

  const onBank = BANKS.some(([from, to]) => robot.x > from - 1.5 * radius && robot.x < to + 1.5 * radius);
  const ground = (onBank ? BANK : 0) + 1.2 * radius;
  // It swims in liquids, and rides over all else. The lower side counts, so that a splash does not lift it.
  const levels = beside.map(({ surface, material }) => {
    const swims = material === 'water' || material === 'lava';
    return (surface ?? 0) + (swims ? 0.3 : 1) * radius;
  });
  robot.y += MathUtils.clamp(Math.max(ground, Math.min(...levels)) - robot.y, -CLIMB * dt, CLIMB * dt);
  sim.moveCollider('robot', { position: robot.toArray() });
}

/** Where the nozzle's tip is, and the velocity with which water from there lands on `target`. */
export function jetTo(robot: Vector3, target: Vector3) {
  const way = target.clone().sub(robot).clampLength(0.4, 1.4);
  const seconds = 0.15 + way.length() / 4;
  const velocity = way.divideScalar(seconds);
  velocity.y += (9.81 * seconds) / 2 - radius / seconds;
  const tip = velocity
    .clone()
    .setLength(1.2 * radius)
    .add(robot);
  tip.y += radius;
  return { tip, velocity };
}

export function spray(sim: Simulation, state: State, controls: Controls, width: number, dt: number): void {
  if (!controls.spray || state.tank === 0) return sim.setEmitters([]);
  state.tank = Math.max(0, state.tank - dt / 5);
  const { tip, velocity } = jetTo(state.robot, controls.target);
  const shape = { type: 'sphere', center: tip.toArray(), radius: width / 2 } as const;
  sim.setEmitters([{ name: 'hose', material: 'water', shape, velocity: velocity.toArray() }]);
}

/** The water around the robot. It is drawn where the robot starts, and rides on it from there. */
export const intake = (reach: number) =>
  ({
    name: 'intake',
    collider: 'robot',
    material: 'water',
    shape: { type: 'sphere', ...ROBOT, radius: reach },
  }) as const;

export function pump(sim: Simulation, state: State, senses: Senses, dt: number): void {
  const pumping = senses.water > 1 && state.tank < 1;
  if (pumping) state.tank = Math.min(1, state.tank + dt);
  sim.setSinks(pumping ? [intake(1.4 * radius)] : []);
}

/** Fires at the jelly, unless it is too far or other material is in the way. Gives where the shot ended. */
export async function shoot(sim: Simulation, { robot }: State, { jelly }: Senses): Promise<Vector3> {
  const origin = robot.clone().setY(robot.y + radius);
  const direction = new Vector3(...jelly.position).sub(origin).normalize();
  const [hit] = await sim.raycast([{ origin: origin.toArray(), direction: direction.toArray(), maxDistance: 1 }]);
  const end = origin.addScaledVector(direction, hit?.distance ?? 1);
  if (hit?.material === 'jelly') {
    const impulse = direction.setY(0).setLength(1.4).setY(2.2).multiplyScalar(jelly.mass);
    sim.push('jelly', { impulse: impulse.toArray() });
  }
  return end;
}
