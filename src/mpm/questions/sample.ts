// The fill and the weighted means at a point, and the height at which the fill of its column falls through a half.
import { pointOn, type Ray } from '../../math/ray.ts';
import { mapAxes, type Vec3 } from '../../math/vectors.ts';
import { GRID_CELLS } from '../../scene/lattice.ts';
import { BLURRED } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import { colliderSurface, type NearPiece } from '../colliders/geometry.ts';
import type { Neighbors } from './neighbors.ts';
import {
  BURIED_DEPTH,
  columnUp,
  CROSSING_STEPS,
  LEAST_FILL,
  LEAST_STRIDE,
  MOST_CROSSINGS,
  NOWHERE,
  SHARE_CUBIC,
  SHARE_LINEAR,
  STRIDE_GAIN,
} from './weights.ts';

/** A place in a column, with its fill less a half. */
interface Level {
  height: number;
  excess: number;
  buried: boolean;
}

type LevelAt = (height: number, inCollider: boolean) => Level;

interface Sampled {
  fill: number;
  /** One for each of the columns that were given. */
  means: number[];
  material: number;
  /** From the point. */
  surface: number;
}

const surface = createSurface();

/** The fill is of the space that colliders leave open. */
function levelsAlong(neighbors: Neighbors, walls: readonly NearPiece[], column: Ray): LevelAt {
  return (height, inCollider) => {
    const place = pointOn(column, height);
    const onGrid = mapAxes((axis) => place[axis] * neighbors.radius + GRID_CELLS / 2);
    let fill = neighbors.unitFill * neighbors.weigh(place).weight;
    let buried = false;
    for (const wall of fill > 0 || inCollider ? walls : []) {
      colliderSurface(wall, onGrid, surface, BLURRED);
      const distance = surface.distance / neighbors.radius;
      const z = Math.max(distance, 0);
      fill *= 1 + Math.exp(-z * (SHARE_LINEAR + SHARE_CUBIC * z * z));
      buried ||= distance < -BURIED_DEPTH;
    }
    return { height, excess: Math.min(fill, 1) - 0.5, buried };
  };
}

function between(near: Level, far: Level): number {
  return near.height + ((far.height - near.height) * near.excess) / (near.excess - far.excess);
}

/** Strides until the fill crosses a half, and closes in by false position. Gives the levels on either side, in its order. */
function cross(levelAt: LevelAt, near: Level, way: number, end: number, inCollider: boolean): Level[] | undefined {
  let far = near;
  for (let steps = 0; steps < CROSSING_STEPS;) {
    if (steps === 0 && (way * near.height > way * end || (inCollider && !near.buried))) return undefined;
    const stride = way * Math.max(LEAST_STRIDE, STRIDE_GAIN * Math.abs(near.excess));
    const level = levelAt(steps > 0 ? between(near, far) : near.height + stride, inCollider);
    const crossed = level.excess < 0 !== near.excess < 0;
    if (crossed || steps > 0) steps++;
    if (crossed) far = level;
    else near = level;
  }
  return [near, far];
}

/**
 * From material it goes up to the top. From air it goes down to the first top, and failing that up. A top that lies against
 * a collider counts only if no material lies on that collider.
 */
function topFrom(levelAt: LevelAt, start: Level, lowest: number, highest: number): number {
  let top = -NOWHERE;
  let level = start;
  let way = start.excess >= 0 ? 1 : -1;
  for (let crossing = 0; crossing < MOST_CROSSINGS; crossing++, way = 1) {
    const sides = cross(levelAt, level, way, way > 0 ? highest : lowest, top > -NOWHERE && level.excess < 0);
    if (!sides && way > 0) break;
    if (!sides) continue;
    level = sides[way > 0 ? 1 : 0];
    if (level.excess >= 0) continue;
    top = between(sides[0], sides[1]);
    if (!level.buried) break;
  }
  return top;
}

export function sampleNear(
  neighbors: Neighbors,
  walls: readonly NearPiece[],
  columns: readonly ArrayLike<number>[],
  point: Vec3,
): Sampled {
  const up = columnUp(neighbors.scene);
  const sums = columns.map(() => 0);
  const [enter, leave] = neighbors.clip(point, up);
  if (enter > leave) return { fill: 0, means: sums, material: -1, surface: -NOWHERE };
  const lift = Math.min(Math.max(0, enter), leave);
  const levelAt = levelsAlong(neighbors, walls, {
    start: pointOn({ start: point, direction: up }, lift),
    direction: up,
  });
  const start = levelAt(0, false);
  const fill = start.excess + 0.5;
  const top = lift + topFrom(levelAt, start, enter - lift, leave - lift);
  if (fill <= LEAST_FILL) return { fill: 0, means: sums, material: -1, surface: top };
  const { weight, material } = neighbors.weigh(point, 1, (share, row) =>
    columns.forEach((column, at) => (sums[at] += share * column[row])),
  );
  return { fill, means: sums.map((sum) => sum / weight), material, surface: top };
}
