// The volume that a cloud of points describes: all that a ball cannot reach from outside without touching a point. That is
// an alpha hull (Edelsbrunner et al. 1983) with its cavities filled, so it suits a surface scan and a solid cloud alike.
import { vec3 } from 'gl-matrix';
import { mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';
import { pointAt, spreadOver } from '../sampled/faces.ts';
import { nearestIn, nearestPoints } from './nearest-point.ts';
import { neighbourDistances, quantile } from './neighbours.ts';
import { affordableStep, voxelsAround, type Field, type Voxels } from './voxels.ts';

const STEPS_TO_RADIUS = 3;
/** The ball grows by this until it no longer falls through the gaps. */
const GROWTH = 1.5;
const PROBES = 500;
/** Of the points: so many have the solid behind them once the ball stays out. */
const BACKED = 0.6;
/** Of the points: so many lie well under the surface of a solid cloud, and not of a scan. */
const BURIED = 0.1;

interface Enclosed {
  contains(point: Vec3): boolean;
  /** The index of the point that is nearest, or about. */
  nearest(point: Vec3): number;
  /** The same, more exactly. */
  nearer(point: Vec3): number;
  /** How far the volume reaches past the points. */
  padding: number;
}

interface Hull {
  points: Field;
  /** How far a point is from where the ball can reach; negative within that. */
  depth(point: Vec3): number;
}

const other: Vec3 = [0.5, 0.5, 0.5];

function hullOf(positions: Float64Array, voxels: Voxels, radius: number): Hull {
  const points = nearestPoints(positions, voxels);
  // Each node that the ball's middle can reach stands for the largest empty ball about it.
  const balls = voxels.emptyField();
  const pending: number[] = [];
  const reach = (node: number): void => {
    if (balls.items[node] >= 0 || points.distances[node] < radius) return;
    balls.items[node] = node;
    balls.distances[node] = -points.distances[node];
    pending.push(node);
  };
  reach(0);
  while (pending.length > 0) voxels.eachBeside(pending.pop()!, reach);
  const fromBall = (from: Vec3, ball: number): number =>
    vec3.distance(from, voxels.placeOf(other, ball)) - points.distances[ball];
  voxels.spread(balls, fromBall);
  const depth = (point: Vec3): number => {
    const node = voxels.nodeAt(point);
    let least = fromBall(point, balls.items[node]);
    voxels.eachBeside(node, (beside) => (least = Math.min(least, fromBall(point, balls.items[beside]))));
    return least;
  };
  return { points, depth };
}

/** Undefined if the points enclose nothing. They are centred on the origin. */
export function enclosedBy(
  positions: Float64Array,
  halfExtents: Vec3,
  dim: Dim,
  cellSize: number,
): Enclosed | undefined {
  const count = positions.length / 3;
  const size = 2 * Math.max(...halfExtents);
  if (count <= 2 * dim || !(size > 0 && size < Infinity)) return undefined;
  const distancesTo = (rank: number): Float64Array =>
    neighbourDistances(positions, rank, size / count ** (1 / dim) / 8, 2 * size);
  const spacing = quantile(distancesTo(dim), 0.5);
  const least = Math.max(2 * quantile(distancesTo(2 * dim), 0.9), cellSize / 2);
  const probes = spreadOver(count, PROBES).map((item) => pointAt([0, 0, 0], positions, 3 * item));
  const shareOf = (test: (probe: Vec3) => boolean): number => probes.filter(test).length / probes.length;

  for (let radius = least; radius <= Math.max(least, size / 2); radius *= GROWTH) {
    const step = affordableStep(halfExtents, radius, least / STEPS_TO_RADIUS, dim);
    // A smaller ball could pass between the points from one node to the next.
    radius = Math.max(radius, 2 * step);
    const voxels = voxelsAround(halfExtents, radius, step, dim);
    const { points, depth } = hullOf(positions, voxels, radius);
    // Where the ball has got in, it touches the points from both sides and leaves only a film.
    const film = Math.min(least / 4, Math.max(size / 8, cellSize / 8));
    const isBacked = (probe: Vec3): boolean =>
      [0, 1, 2]
        .slice(0, dim)
        .some((along) =>
          [-2, 2].some((way) => depth(mapAxes((axis) => probe[axis] + (axis === along ? way * film : 0))) > film),
        );
    if (shareOf(isBacked) < BACKED) continue;
    // A point of a solid cloud stands for the space round it. One of a scan lies on the surface.
    const padding = shareOf((probe) => depth(probe) > 0.7 * spacing) > BURIED ? spacing / 2 : 0;
    return {
      contains: (point) => depth(point) > -padding,
      nearest: (point) => points.items[voxels.nodeAt(point)],
      nearer: nearestIn(positions, voxels, points),
      padding,
    };
  }
  return undefined;
}
