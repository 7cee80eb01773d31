// The grid update (Hu et al. 2018, section 4): v_i = (m v)_i / m_i + Δt g, and then the force fields.
import { addTicks, toTicks } from '../math/ticks.ts';
import { forcesInCells } from './force-constants.ts';
import { applyForces } from './forces.ts';
import { holdSleepersNodes } from './sleep/sleepers.ts';
import { coupleFields } from './slip.ts';
import { NODE } from './stencil.ts';
import type { Twin } from './twin.ts';
import { measureFill } from './volume.ts';

export function gridUpdate(twin: Twin): void {
  const { scene, grid, counters } = twin;
  const { dt, settling } = twin.timing;
  const { sums, nodes } = grid;
  const { gravity } = scene;
  if (grid.fields > 1 || twin.fields?.divided.length) measureFill(twin);
  if (grid.fields > 1) coupleFields(twin);
  twin.multifield?.weighFields(twin);
  for (let at = 0; at < grid.length; at += NODE) {
    const mass = sums[at + 3];
    for (let c = 0; c < 3; c++) nodes[at + c] = mass > 0 ? sums[at + c] / mass + dt * gravity[c] : 0;
  }
  const forces = forcesInCells(scene, settling);
  const hasMass = (at: number): boolean => sums[at + 3] > 0;
  if (forces.length > 0) grid.changeVelocities(hasMass, (velocity, point) => applyForces(forces, velocity, point, dt));
  holdSleepersNodes(twin);
  twin.multifield?.couple(twin);
  sums.fill(0, 0, grid.length);
  counters.time = addTicks(counters.time, toTicks(dt));
  counters.substeps++;
}
