// The grid update: v_i = (m v)_i / m_i + Δt g, and then the force fields. The colliders get their velocities for the step.
import { addTicks, toTicks } from '../../math/ticks.ts';
import { scaled, type Vec3 } from '../../math/vectors.ts';
import { forcesInCells } from '../force-constants.ts';
import { applyForces } from '../forces.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import type { Cells } from './cells.ts';
import { steerCollider } from './motion.ts';
import type { Sums } from './p2g.ts';

const velocity: Vec3 = [0.5, 0.5, 0.5];
const point: Vec3 = [0.5, 0.5, 0.5];

export function gridUpdate({ scene, timing, colliders, counters }: Twin, cells: Cells, [momenta, volumes]: Sums): void {
  const { dt, settling } = timing;
  const { grid, nodes } = cells;
  // Velocities lie half a step behind positions, as in a leapfrog, so gravity's first kick is half.
  const gravity = scaled(scene.gravity, counters.substeps === 0 ? 0.5 : 1);
  const forces = forcesInCells(scene, settling);
  for (let node = 0, at = 0; node < grid.cells; node++, at += NODE) {
    const mass = momenta[at + 3];
    const weight = volumes[at + 3];
    if (!(weight > 0)) continue;
    for (let axis = 0; axis < 3; axis++) velocity[axis] = momenta[at + axis] / mass + dt * gravity[axis];
    const resistance = forces.length > 0 ? applyForces(forces, velocity, grid.point(point, node), dt) : 1;
    for (let axis = 0; axis < 3; axis++) nodes[at + axis] = velocity[axis];
    nodes[at + 3] = weight / scene.particlesPerCell;
    // A drag must resist the pressure as it does gravity, so the node counts as that much denser.
    cells.nodeDensities[node] = (resistance * mass) / weight;
    cells.nodePressures[node] = volumes[at] / weight;
    cells.viscosities[node] = volumes[at + 1] / weight;
  }
  for (const collider of colliders) steerCollider(collider, { ...scene, gravity }, timing);
  counters.time = addTicks(counters.time, toTicks(dt));
  counters.substeps++;
}
