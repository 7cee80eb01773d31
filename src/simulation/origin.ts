// Where the origin can move to, and what it then no longer reaches.
import { mapAxes, type Vec3 } from '../math/vectors.ts';
import { REACH } from '../scene/lattice.ts';
import { resolveRegion, type Region } from '../scene/regions.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { sceneError } from '../scene/validate.ts';
import { Shape } from '../shapes/shape.ts';

/** Cells. Nodes and blocks then lie where they did, and a game that sets the origin in every frame seldom moves it. */
const STRIDE = 32;
/** Float32 holds whole cells exactly up to twice this. */
const FURTHEST = 2 ** 23;

/** From the scene's own origin, in cells. */
export function originShiftFor({ origin, cellSize, period }: ResolvedScene, point: Vec3): Vec3 {
  const shift = mapAxes((axis) =>
    period[axis] > 0 ? 0 : STRIDE * Math.round((point[axis] - origin[axis]) / (STRIDE * cellSize)) + 0,
  );
  if (shift.every((cells) => Math.abs(cells) <= FURTHEST)) return shift;
  throw sceneError('point', `is over ${FURTHEST.toLocaleString('en')} cells from the scene's origin`);
}

/** With a cell to spare, for rounding. */
export function beyondReach({ dim, cellSize, origin, input }: ResolvedScene, shift: Vec3): Region {
  const [min, max] = [-1, 1].map((side) =>
    origin.slice(0, dim).map((metres, axis) => metres + (shift[axis] + side * (REACH - 1)) * cellSize),
  );
  const { shape, ...region } = resolveRegion({ shape: { type: 'box', min, max } }, input, [], 'origin');
  return { ...region, shape: new Shape('box', { ...shape.geometry, pieces: shape.solidPieces(true) }, shape.pose) };
}
