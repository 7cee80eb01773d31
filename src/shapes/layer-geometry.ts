// The volume of a `layer`.
import { mix } from '../math/scalars.ts';
import { centerOf, lift, mapAxes, type Dim, type Vec3 } from '../math/vectors.ts';
import { columnsOf, type HeightfieldInput } from './heightfield.ts';
import type { Fault } from './kind.ts';
import type { LayerInput } from './layer.ts';
import { flatten } from './numbers.ts';
import type { Geometry } from './shape.ts';

/** Gives the height over a point of the plan, as the collider has it, or NaN off the grid and beside a gap. */
function groundOf(terrain: HeightfieldInput): (x: number, z: number) => number {
  const { min, max, heights, gaps = [] } = terrain;
  const values = Float64Array.from(flatten(heights!), (share) => mix(min[1], max[1], share));
  for (const at of Array.from(flatten(gaps))) values[at] = NaN;
  const columns = columnsOf(terrain);
  const rows = values.length / columns;
  return (x, z) => {
    const u = ((x - min[0]) / (max[0] - min[0])) * (columns - 1);
    const v = rows > 1 ? ((z - min[2]) / (max[2] - min[2])) * (rows - 1) : 0;
    if (!(u >= 0 && v >= 0 && u <= columns - 1 && v <= rows - 1)) return NaN;
    const column = Math.min(Math.floor(u), columns - 2);
    const row = Math.min(Math.floor(v), rows - 2);
    if (rows === 1) return mix(values[column], values[column + 1], u - column);
    const at = row * columns + column;
    const s = u - column;
    const t = v - row;
    const east = values[at + 1];
    const south = values[at + columns];
    return s + t > 1
      ? (s + t - 1) * values[at + columns + 1] + (1 - t) * east + (1 - s) * south
      : (1 - s - t) * values[at] + s * east + t * south;
  };
}

/** By the even-odd rule. */
function isInside(outline: ArrayLike<number>, x: number, z: number): boolean {
  let inside = false;
  for (let at = 0, last = outline.length - 2; at < outline.length; last = at, at += 2) {
    if (outline[at + 1] > z === outline[last + 1] > z) continue;
    if (x < mix(outline[at], outline[last], (z - outline[at + 1]) / (outline[last + 1] - outline[at + 1])))
      inside = !inside;
  }
  return inside;
}

export function layerGeometry(
  { bottom, top, depth = 0, polygon }: LayerInput,
  dim: Dim,
  cellSize: number,
): Geometry | Fault {
  const terrains = [bottom, top].filter((each) => each !== undefined);
  const [lower, upper] = [bottom, top].map((each) => each && groundOf(each));
  const outline = polygon && Array.from(flatten(polygon));
  const [from, to] = (['min', 'max'] as const).map((side) => {
    const [inward, outward] = side === 'min' ? [Math.max, Math.min] : [Math.min, Math.max];
    const ofOutline = (axis: number): number[] =>
      outline ? [outward(...outline.filter((_, at) => dim === 2 || at % 2 === axis / 2))] : [];
    return mapAxes((axis) =>
      axis === 1 || axis >= dim ? 0 : inward(...terrains.map((each) => each[side][axis]), ...ofOutline(axis)),
    );
  });
  let [lastX, lastZ, low, high] = [NaN, NaN, NaN, NaN];
  const measure = (x: number, z: number): void => {
    if (x === lastX && z === lastZ) return;
    [lastX, lastZ] = [x, z];
    low = lower ? lower(x, z) : upper!(x, z) - depth;
    high = upper ? upper(x, z) : low + depth;
    if (high > low && outline && dim === 3 && !isInside(outline, x, z)) high = NaN;
  };
  // Two surveys of a whole valley may differ only at one scar, so the box is drawn round where they do.
  const step = Math.max(cellSize / 2, (to[0] - from[0]) / 2000, (to[2] - from[2]) / 2000);
  const min = lift([Infinity, Infinity, Infinity]);
  const max = lift([-Infinity, -Infinity, -Infinity]);
  for (let x = from[0] + step / 2; x <= to[0]; x += step) {
    for (let z = dim === 2 ? 0 : from[2] + step / 2; z <= to[2]; z += step) {
      measure(x, z);
      if (!(high - low > 1e-3 * cellSize)) continue;
      min[0] = Math.min(min[0], x - step / 2);
      min[1] = Math.min(min[1], low);
      min[2] = Math.min(min[2], z - step / 2);
      max[0] = Math.max(max[0], x + step / 2);
      max[1] = Math.max(max[1], high);
      max[2] = Math.max(max[2], z + step / 2);
    }
  }
  if (min[0] > max[0])
    return ['', `is empty; check that ${polygon ? 'the polygon lies on the terrain' : 'the top lies over the bottom'}`];
  const center = centerOf({ min, max });
  const contains = (point: Vec3): boolean => {
    const [x, y, z] = mapAxes((axis) => point[axis] + center[axis]);
    measure(x, z);
    return y >= low && y < high && x >= from[0] && x <= to[0];
  };
  const halfExtents = mapAxes((axis) => (axis < dim ? max[axis] - center[axis] : 0));
  return { center, halfExtents, pieces: [], contains, depth: () => 0 };
}
