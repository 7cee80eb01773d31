// All that the game asks the simulation. The answers come some frames later, and the rules use the latest that they have.
import type { Simulation } from 'silt-mpm';
import type { Vector3 } from 'three';
import { BANK, ROBOT } from './level.ts';

export async function sense(sim: Simulation, { x, z }: Vector3) {
  // Under a hull there is no surface, so look on both sides of it.
  const points = [-1.6, 1.6].map((side) => [x, BANK / 3, z + side * ROBOT.radius]);
  const [beside, [jelly], [robot], [intake]] = await Promise.all([
    sim.sample(points),
    sim.bodies(),
    sim.colliders(),
    sim.probes(),
    // This lets Silt grow its tables as the material spreads.
    sim.stats(),
  ]);
  const lava = robot.touches?.find(({ material }) => material === 'lava');
  return { beside, jelly, water: intake.mass, burning: (lava?.mass ?? 0) > 0 };
}

export type Senses = Awaited<ReturnType<typeof sense>>;
