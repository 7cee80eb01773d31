// The twin's stages of the incompressible solver. This module is loaded only for a scene that needs it.
import type { ProjectionStage } from '../schedule.ts';
import { NODE } from '../stencil.ts';
import { applyTension } from '../tension/tension.ts';
import type { Twin } from '../twin.ts';
import { measureBoundaries } from './boundaries.ts';
import { Cells } from './cells.ts';
import { correctNodes } from './correction.ts';
import { measureDivergence } from './divergence.ts';
import { g2p } from './g2p.ts';
import { takeGradient } from './gradient.ts';
import { gridUpdate } from './grid-update.ts';
import { gripBodies } from './grip.ts';
import { buildLevels } from './levels.ts';
import { levelCount } from './limits.ts';
import { exchangeLoads } from './loads.ts';
import { finishCollider } from './motion.ts';
import { p2g, type Sums } from './p2g.ts';
import { closePins, movePinned } from './pins.ts';
import { solvePressure } from './pressure.ts';
import { findSides, type Sides } from './sides.ts';
import { applyStresses } from './stresses.ts';
import { findSurface } from './surface.ts';
import { solveViscosity } from './viscosity.ts';

export function projectionStages(twin: Twin, room: number): Record<ProjectionStage | 'pin' | 'tension', () => void> {
  const { scene } = twin;
  let cells: Cells;
  let sums: Sums;
  let sides: Sides;
  return {
    levels() {
      // Liquid that sleeps needs no grid.
      const keys = twin.sleepers.length > 0 ? [] : twin.grid.keys;
      cells = new Cells(buildLevels(scene, keys, levelCount(scene, room)));
      sums = [cells.grid.array(NODE), cells.grid.array(NODE)];
    },
    P2G: () => p2g(twin, sums, (sides = findSides(twin))),
    'grid update': () => gridUpdate(twin, cells, sums),
    tension: () => applyTension(twin, cells, sides),
    stresses: () => applyStresses(twin, cells, sides),
    boundaries: () => measureBoundaries(twin, cells),
    'close pins': () => closePins(twin, cells),
    viscosity: () => solveViscosity(twin, cells),
    grip: () => gripBodies(twin, cells),
    surface: () => findSurface(twin, cells),
    divergence: () => measureDivergence(twin, cells),
    pressure: () => solvePressure(twin, cells),
    gradient: () => takeGradient(twin, cells),
    correction: () => correctNodes(twin, cells),
    loads: () => exchangeLoads(twin, cells),
    pin: () => movePinned(twin, cells),
    'collider motion': () => twin.colliders.forEach((collider) => finishCollider(twin, collider)),
    G2P: () => g2p(twin, cells, sides),
  };
}
