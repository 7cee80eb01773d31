// What the colliders mean for each node and cell (after Batty, Bertails and Bridson 2007): the open share O, the faces'
// weights w, and the nearest stick collider. A collider that moves at u pushes u · ∇w into a cell, for its own part of ∇w.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import { GRID_CELLS } from '../../scene/lattice.ts';
import { createSurface } from '../../shapes/surface.ts';
import { nearPieces, pieceVelocity, type NearPiece } from '../colliders/geometry.ts';
import { BLOCK_NODES, blockSide, keyAxis } from '../grid/blocks.ts';
import type { Twin } from '../twin.ts';
import type { BodyShare, Cells } from './cells.ts';
import { BLUR } from './constants.ts';
import { BODIES_PER_CELL } from './limits.ts';
import { wallVelocity } from './motion.ts';
import { Faces, Opening, stickDistance } from './openings.ts';
import { surfaceAt } from './thin-walls.ts';

const [here, opening, faces] = [createSurface(), new Opening(), new Faces()];
const [point, velocity, flux] = [0, 1, 2].map((): Vec3 => [0.5, 0.5, 0.5]);

function measureNode(twin: Twin, cells: Cells, node: number, pieces: readonly NearPiece[]): void {
  cells.grid.point(point, node);
  opening.reset();
  for (const near of pieces) {
    opening.add(surfaceAt(near, point, here));
    const distance = near.collider.boundary === 'stick' ? stickDistance(near, point, here) : Infinity;
    if (distance >= cells.wallDistances[node]) continue;
    cells.wallDistances[node] = distance;
    wallVelocity(twin, velocity, near, point);
    cells.wallVelocities.set(velocity, 3 * node);
  }
  cells.nodeOpen[node] = opening.share;
}

function measureCell(cells: Cells, cell: number, pieces: readonly NearPiece[], cellSize: number): void {
  const { grid, weights, meanWeights } = cells;
  const bodies: BodyShare[] = [];
  grid.point(point, cell, 0.5);
  vec3.zero(flux);
  faces.reset(pieces);
  for (const near of pieces) {
    if (!faces.close(near, point, grid.dim)) continue;
    faces.hideCorners(near, point, grid.dim);
    const { collider } = near;
    pieceVelocity(velocity, near, point, cellSize);
    for (let axis = 0; axis < 3; axis++) {
      meanWeights[3 * cell + axis] *= faces.mean[axis];
      flux[axis] += faces.slope[axis] * velocity[axis];
    }
    if (!collider.body || !faces.slope.some(Boolean)) continue;
    const share = bodies.find((each) => each.collider === collider);
    if (share) vec3.add(share.gradient, share.gradient, faces.slope);
    else if (bodies.length < BODIES_PER_CELL) bodies.push({ cell, collider, gradient: [...faces.slope] });
  }
  for (let axis = 0; axis < 3; axis++) {
    weights[3 * cell + axis] = faces.weights[2 * axis];
    cells.sources[cell] += meanWeights[3 * cell + axis] * flux[axis];
    for (const { gradient } of bodies) gradient[axis] *= meanWeights[3 * cell + axis];
  }
  // In a gap so narrow that it has no corner, the cell would be a sink for liquid.
  const inGap =
    faces.hidden === (1 << grid.layout.corners.length) - 1 && faces.weights.subarray(0, 2 * grid.dim).some(Boolean);
  cells.hidden[cell] = inGap ? 0 : faces.hidden;
  cells.divided[cell] = inGap ? 0 : faces.divided;
  cells.isDivided ||= faces.divided !== 0;
  for (const share of bodies) cells.bodies.push(share);
}

export function measureBoundaries(twin: Twin, cells: Cells): void {
  const { dim, cellSize } = twin.scene;
  const { colliders } = twin;
  const { grid } = cells;
  const half = blockSide(dim) / 2;
  for (const weights of [cells.weights, cells.meanWeights]) weights.fill(1, 0, 3 * grid.cells);
  cells.nodeOpen.fill(1);
  cells.wallDistances.fill(BLUR);
  for (let first = 0; first < grid.cells; first += BLOCK_NODES) {
    // The first block of a period has nodes at both its ends.
    const atSeam = grid.period.some(
      (cells, axis) => cells > 0 && keyAxis(grid.keys[first >> 6], axis) === GRID_CELLS / 4 / half,
    );
    const pieces = nearPieces(
      colliders,
      grid.point(point, first, half),
      atSeam ? GRID_CELLS : half * Math.sqrt(dim),
      0,
    );
    cells.near.push(pieces);
    for (let cell = first; pieces.length > 0 && cell < first + BLOCK_NODES; cell++) {
      measureNode(twin, cells, cell, pieces);
      measureCell(cells, cell, pieces, cellSize);
    }
  }
}
