// What passes between the liquid and each collider: the pressure's force −p ∇w, friction and the wall function's drag,
// and the hold of a stick collider on the nodes inside it. Drag comes after the projection, since before it even liquid
// at rest is falling.
import { vec3 } from 'gl-matrix';
import { openShare } from '../../math/scalars.ts';
import { rotated } from '../../math/turns.ts';
import type { Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { createSurface } from '../../shapes/surface.ts';
import type { GridCollider } from '../colliders/collider.ts';
import type { NearPiece } from '../colliders/geometry.ts';
import { addImpulse } from '../colliders/impulses.ts';
import { wallDrag } from '../colliders/wall-function.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { forceUnit } from './bodies.ts';
import type { Cells } from './cells.ts';
import { AREA_SPAN, DRAGGED_DEPTH, SAME_DISTANCE, NORMAL_YIELD, BLUR, LIQUID } from './constants.ts';
import { wallVelocity } from './motion.ts';
import { Faces, stickDistance } from './openings.ts';
import { surfaceAt } from './thin-walls.ts';

const [surface, faces] = [createSurface(), new Faces()];
const [point, velocity, slide, push] = [0, 1, 2, 3].map((): Vec3 => [0.5, 0.5, 0.5]);

function pressOn(twin: Twin, cells: Cells, cell: number, pieces: readonly NearPiece[]): void {
  const { grid, meanWeights, vectors } = cells;
  grid.point(point, cell, 0.5);
  faces.reset(pieces);
  for (const near of pieces) {
    if (!faces.close(near, point, grid.dim)) continue;
    vec3.multiply(push, faces.slope, pointAt(push, meanWeights, 3 * cell));
    addImpulse(near.collider, point, push, -vectors[0][cell], forceUnit(twin));
  }
}

/** A light body would overshoot, and spin to and fro, if it had to take up more than its own momentum at once. */
function mostDrag({ body, position, rotation }: GridCollider, density: number, dim: number): number {
  if (!body) return 1;
  const arm = vec3.subtract(push, vec3.subtract(push, point, position), rotated(body.pivot, rotation));
  const reach = Math.sqrt(vec3.squaredLength(arm));
  // Around a small body, the nodes have a far longer lever than its own mass, and more area than its surface.
  const spread = Math.max(reach / Math.max(reach - surface.distance, 0.5), 1) ** dim;
  const leverage = spread * Math.max((reach * reach) / body.leastGyration, 2);
  return body.massPerArea / (body.massPerArea + DRAGGED_DEPTH * density * leverage);
}

/** The share of `slide`, the node's velocity along the piece, that it loses. */
function dragShare(twin: Twin, cells: Cells, node: number, collider: GridCollider): number {
  const { scene } = twin;
  const { normal } = surface;
  const speed = vec3.length(vec3.scaleAndAdd(slide, slide, normal, -vec3.dot(slide, normal)));
  const density = cells.nodeDensities[node];
  const height = scene.spacing / 2;
  let shear = (collider.friction * Math.max(cells.moves[NODE * node + 3], 0)) / density;
  if (scene.wallFunction) shear += 2 * height * speed * wallDrag(speed, cells.viscosities[node] / density, height, 1);
  return shareLost(twin, collider, density, shear, speed);
}

/** The share of its `speed` that a node loses to a traction of `shear` times the density on the piece's `surface`. */
function shareLost(
  { scene, timing }: Twin,
  collider: GridCollider,
  density: number,
  shear: number,
  speed: number,
): number {
  const inner = openShare(surface.distance - AREA_SPAN);
  const outer = openShare(surface.distance + AREA_SPAN);
  const area = (outer - inner) / (AREA_SPAN * (outer + inner) * scene.cellSize);
  return speed && Math.min((timing.dt * shear * area) / speed, mostDrag(collider, density, scene.dim));
}

function dragOn(twin: Twin, cells: Cells, node: number, pieces: readonly NearPiece[]): void {
  const { wallFunction } = twin.scene;
  const { nodes, wallDistances, wallImpulses } = cells;
  const mass = nodes[NODE * node + 3] * cells.nodeDensities[node];
  cells.grid.point(point, node);
  pointAt(velocity, nodes, NODE * node);
  let held = false;
  for (const near of pieces) {
    if (cells.yieldStresses?.[node]) holdOn(twin, cells, node, near);
    const { boundary, friction } = near.collider;
    const drags = boundary === 'separate' && (friction > 0 || wallFunction);
    if (!(drags || (boundary === 'stick' && !held))) continue;
    const { distance } = surfaceAt(near, point, surface);
    if (drags && Math.abs(distance) >= BLUR) continue;
    if (!drags && stickDistance(near, point, surface) > wallDistances[node] + SAME_DISTANCE) continue;
    wallVelocity(twin, slide, near, point);
    vec3.subtract(slide, velocity, slide);
    const share = drags ? dragShare(twin, cells, node, near.collider) : Number(wallDistances[node] <= 0);
    vec3.scaleAndAdd(velocity, velocity, slide, -share);
    vec3.scale(push, slide, share * mass);
    // The grip stage has already given a free body the viscous impulse.
    if (!drags && !near.collider.body) vec3.add(push, push, pointAt(slide, wallImpulses, 3 * node));
    held ||= !drags;
    addImpulse(near.collider, point, push, 1, forceUnit(twin));
  }
  nodes.set(velocity, NODE * node);
}

/**
 * The particles' stress ends at a wall, and the wall must bear it, or a heap would slide along it and sink into it. So it
 * stops the nodes beside it with up to the yield stress: across itself, and along itself too if liquid sticks to it.
 */
function holdOn(twin: Twin, cells: Cells, node: number, near: NearPiece): void {
  const { nodes } = cells;
  const density = cells.nodeDensities[node];
  const yieldStress = cells.yieldStresses![node];
  const { collider } = near;
  const { distance, normal } = surfaceAt(near, point, surface);
  if (Math.abs(distance) >= BLUR) return;
  wallVelocity(twin, slide, near, point);
  const away = vec3.dot(vec3.subtract(slide, velocity, slide), normal);
  const sticks = collider.boundary === 'stick';
  // Any other wall cannot pull: it only pushes less.
  const across = Math.min(
    NORMAL_YIELD * yieldStress,
    sticks || away < 0 ? Infinity : Math.max(cells.moves[NODE * node + 3], 0),
  );
  const speed = vec3.length(vec3.scaleAndAdd(slide, slide, normal, -away));
  vec3.scale(slide, slide, sticks ? shareLost(twin, collider, density, yieldStress / density, speed) : 0);
  vec3.scaleAndAdd(slide, slide, normal, away * shareLost(twin, collider, density, across / density, Math.abs(away)));
  vec3.subtract(velocity, velocity, slide);
  addImpulse(collider, point, slide, nodes[NODE * node + 3] * density, forceUnit(twin));
}

export function exchangeLoads(twin: Twin, cells: Cells): void {
  for (let cell = 0; cell < cells.grid.cells; cell++) {
    const pieces = cells.near[cell >> 6];
    if (pieces.length === 0) continue;
    if (cells.kinds[cell] === LIQUID) pressOn(twin, cells, cell, pieces);
    if (cells.nodes[NODE * cell + 3] > 0) dragOn(twin, cells, cell, pieces);
  }
}
