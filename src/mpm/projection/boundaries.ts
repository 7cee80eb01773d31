// How much of each face the colliders leave open (after Batty, Bertails and Bridson 2007). Each piece is blurred as P2G
// blurs the liquid: its open share is the integral of the B-spline up to the signed distance. So liquid that lies
// against a wall fills just what is open, wherever the grid's lines fall. A face's weight w is the mean of the shares at
// the centres on either side, multiplied over the pieces. A collider that moves at u pushes u · ∇w into a cell.
import { vec3 } from 'gl-matrix';
import { lift, type Dim, type Vec3 } from '../../math/vectors.ts';
import { CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface, type Surface } from '../../shapes/surface.ts';
import { colliderSurface, colliderVelocity, nearPieces, type NearPiece } from '../colliders/geometry.ts';
import { BLOCK_NODES, blockSide } from '../grid/blocks.ts';
import type { Twin } from '../twin.ts';
import { BLUR, type BodyShare, type Cells } from './cells.ts';
import { BODIES_PER_CELL } from './limits.ts';

/** A centre with less open than this closes its faces. */
export const LEAST_OPEN = 0.01;
/** Normals with a lower dot product than this are on opposite sides of a wall. */
export const OPPOSED = -0.5;

export function openShare(distance: number): number {
  const size = Math.min(Math.abs(distance), BLUR);
  const beyond = size > 0.5 ? (BLUR - size) ** 3 / 6 : 0.5 - 0.75 * size + size ** 3 / 3;
  return distance > 0 ? 1 - beyond : beyond;
}

const [here, there] = [createSurface(), createSurface()];
const point: Vec3 = [0.5, 0.5, 0.5];
const probe: Vec3 = [0.5, 0.5, 0.5];
const velocity: Vec3 = [0.5, 0.5, 0.5];

export function surfaceAt(near: NearPiece, at: Vec3, out: Surface): Surface {
  colliderSurface(near, at, out, CONTACT, BLUR);
  return out;
}

/** One piece's part in a cell, along each axis: the low face's weight, the mean of both, and their difference over that. */
export const closing = { low: lift(), mean: lift(), slope: lift() };

/** Sets `closing`. False if the piece is too far off to matter. */
export function closeFaces(near: NearPiece, center: Vec3, dim: Dim): boolean {
  const { distance, normal } = surfaceAt(near, center, here);
  if (distance >= BLUR + 1) return false;
  const own = openShare(distance);
  const weight = (axis: number, side: number): number => {
    if (own <= LEAST_OPEN) return 0;
    vec3.copy(probe, center)[axis] += side;
    const other = openShare(surfaceAt(near, probe, there).distance);
    // Each centre lies behind the other's side of a thin wall.
    const behind = distance + side * normal[axis] < 0 && there.distance - side * there.normal[axis] < 0;
    return other <= LEAST_OPEN || (behind && vec3.dot(normal, there.normal) < OPPOSED) ? 0 : (own + other) / 2;
  };
  for (let axis = 0; axis < 3; axis++) {
    const [low, high] = axis < dim ? [weight(axis, -1), weight(axis, 1)] : [1, 1];
    closing.low[axis] = low;
    closing.mean[axis] = (low + high) / 2;
    closing.slope[axis] = low + high > 0 ? (high - low) / closing.mean[axis] : 0;
  }
  return true;
}

/** To a stick piece. One that is thinner than a cell counts as thicker, or it could pass between the nodes. */
export function stickDistance(near: NearPiece, node: Vec3, { distance, normal }: Surface): number {
  if (distance >= BLUR || distance < -0.5) return distance;
  const thin = surfaceAt(near, vec3.scaleAndAdd(probe, node, normal, -distance - 1) as Vec3, there).distance > 0;
  return thin ? distance - 0.5 : distance;
}

function measureNode(cells: Cells, node: number, pieces: readonly NearPiece[], cellSize: number): void {
  cells.grid.point(point, node);
  for (const near of pieces) {
    cells.nodeOpen[node] *= openShare(surfaceAt(near, point, here).distance);
    const distance = near.collider.boundary === 'stick' ? stickDistance(near, point, here) : Infinity;
    if (distance >= cells.wallDistances[node]) continue;
    cells.wallDistances[node] = distance;
    colliderVelocity(velocity, near.collider, point, cellSize);
    cells.wallVelocities.set(velocity, 3 * node);
  }
}

const flux: Vec3 = [0.5, 0.5, 0.5];

function measureCell(cells: Cells, cell: number, pieces: readonly NearPiece[], cellSize: number): void {
  const { grid, weights, meanWeights } = cells;
  const bodies: BodyShare[] = [];
  grid.point(point, cell, 0.5);
  vec3.zero(flux);
  for (const near of pieces) {
    if (!closeFaces(near, point, grid.dim)) continue;
    const { collider } = near;
    colliderVelocity(velocity, collider, point, cellSize);
    for (let axis = 0; axis < 3; axis++) {
      weights[3 * cell + axis] *= closing.low[axis];
      meanWeights[3 * cell + axis] *= closing.mean[axis];
      flux[axis] += closing.slope[axis] * velocity[axis];
    }
    if (!collider.body || !closing.slope.some(Boolean)) continue;
    const share = bodies.find((each) => each.collider === collider);
    if (share) vec3.add(share.gradient, share.gradient, closing.slope);
    else if (bodies.length < BODIES_PER_CELL) bodies.push({ cell, collider, gradient: [...closing.slope] });
  }
  for (let axis = 0; axis < 3; axis++) {
    cells.sources[cell] += meanWeights[3 * cell + axis] * flux[axis];
    for (const { gradient } of bodies) gradient[axis] *= meanWeights[3 * cell + axis];
  }
  cells.bodies.push(...bodies);
}

export function measureBoundaries({ scene: { dim, cellSize }, colliders }: Twin, cells: Cells): void {
  const { grid } = cells;
  const half = blockSide(dim) / 2;
  for (const faces of [cells.weights, cells.meanWeights]) faces.fill(1, 0, 3 * grid.cells);
  cells.nodeOpen.fill(1);
  cells.wallDistances.fill(BLUR);
  for (let first = 0; first < grid.cells; first += BLOCK_NODES) {
    const pieces = nearPieces(colliders, grid.point(point, first, half), half * Math.sqrt(dim), 0);
    cells.near.push(pieces);
    for (let cell = first; pieces.length > 0 && cell < first + BLOCK_NODES; cell++) {
      measureNode(cells, cell, pieces, cellSize);
      measureCell(cells, cell, pieces, cellSize);
    }
  }
}
