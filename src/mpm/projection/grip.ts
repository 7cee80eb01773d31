// A stick collider that is a free body. The viscosity solve has held the liquid to the motion that the body had before this
// step. Left to answer that force by its own mass, a light body would overshoot without end. So for the rest of the step
// it also has the mass of the liquid's grip: what a change of its velocity would cost that liquid in one step.
import { vec3 } from 'gl-matrix';
import { clamp } from '../../math/scalars.ts';
import { cross, rotated } from '../../math/turns.ts';
import { lift, scaled, type Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import type { GridCollider } from '../colliders/collider.ts';
import { COLLIDER_RANGE } from '../colliders/constants.ts';
import { colliderSurface, type NearPiece } from '../colliders/geometry.ts';
import { addImpulse } from '../colliders/impulses.ts';
import { takeLoad } from '../colliders/motion.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { pushOf } from './bodies.ts';
import type { Cells } from './cells.ts';
import { SAME_DISTANCE } from './constants.ts';
import { answerLoad, steerAlongStops } from './motion.ts';
import { stickDistance } from './openings.ts';

const surface = createSurface();
const [point, sheared] = [0, 1].map((): Vec3 => [0.5, 0.5, 0.5]);

/** Whether a wall holds the node from a side that does not face the piece. */
function isWedged({ grid, wallDistances }: Cells, node: number): boolean {
  for (let face = 0; face < 2 * grid.dim; face++) {
    const outward = (face & 1 ? 1 : -1) * surface.normal[face >> 1];
    if (outward > -SAME_DISTANCE && wallDistances[grid.beyond(node, face)] <= 0) return true;
  }
  return false;
}

/**
 * The cost if the liquid's change fades evenly over `COLLIDER_RANGE`: its inertia, its shear, and the hold of other walls.
 * The true change is the one that costs least, so this is never too little. A mass that is too great only slows the answer.
 */
function gripAt({ scene, timing }: Twin, cells: Cells, node: number, distance: number): number {
  const followed = clamp(1 - distance / COLLIDER_RANGE, 0, 1);
  const fill = cells.nodes[NODE * node + 3];
  const inertia = fill * cells.nodeDensities[node] + (isWedged(cells, node) ? cells.wallCouplings[node] : 0);
  const shear = (fill * cells.viscosities[node] * timing.dt) / scene.cellSize ** 2;
  return followed ** 2 * inertia + (4 * Math.min(followed, 1 - followed) * shear) / COLLIDER_RANGE ** 2;
}

function gripOn(twin: Twin, cells: Cells, node: number, pieces: readonly NearPiece[]): void {
  const { cellSize, dim } = twin.scene;
  cells.grid.point(point, node);
  let held = false;
  for (const near of pieces) {
    if (near.collider.boundary !== 'stick') continue;
    colliderSurface(near, point, surface, CONTACT, COLLIDER_RANGE);
    const distance = stickDistance(near, point, surface);
    const holds: boolean = !held && distance <= cells.wallDistances[node] + SAME_DISTANCE;
    held ||= holds;
    const grip = near.collider.body ? gripAt(twin, cells, node, distance) : 0;
    if (grip === 0) continue;
    pointAt(sheared, cells.wallImpulses, 3 * node);
    addImpulse(near.collider, point, sheared, Number(holds) / (grip * twin.timing.dt), grip * cellSize ** dim);
  }
}

/** Gives the change of its pivot's velocity, and of its spin. */
function answerGrip({ scene: { cellSize }, timing }: Twin, collider: GridCollider): Vec3[] {
  const { impulses, velocity, spin, ownVelocity, ownSpin, earlierVelocity, earlierSpin } = collider;
  const { force, torque, mass, inertia } = impulses;
  const { dt } = timing;
  takeLoad(collider, cellSize, timing);
  if (timing.settling) return [lift(), lift()];
  collider.grip = { mass, inertia };
  // The grip resists what gravity has already given the body.
  const pivot = rotated(collider.body!.pivot, collider.rotation);
  const resisted = scaled(vec3.subtract(lift(), earlierVelocity, ownVelocity) as Vec3, mass / dt);
  vec3.add(force, force, resisted);
  vec3.add(torque, torque, cross(pivot, resisted));
  vec3.scaleAndAdd(torque, torque, vec3.subtract(lift(), earlierSpin, ownSpin), (inertia * cellSize) / dt);
  const before = [lift(velocity), lift(spin)];
  answerLoad(collider, impulses, cellSize, dt);
  steerAlongStops(collider, cellSize);
  const [change, turn] = [velocity, spin].map((now, at) => vec3.subtract(lift(), now, before[at]) as Vec3);
  return [vec3.scaleAndAdd(change, change, cross(turn, pivot), cellSize) as Vec3, turn];
}

export function gripBodies(twin: Twin, cells: Cells): void {
  for (let node = 0; node < cells.grid.cells; node++) {
    if (cells.nodes[NODE * node + 3] > 0) gripOn(twin, cells, node, cells.near[node >> 6]);
  }
  const gripped = twin.colliders.filter(({ body, boundary }) => body && boundary === 'stick');
  const changes = new Map(gripped.map((collider) => [collider, answerGrip(twin, collider)]));
  for (const share of cells.bodies) {
    const change = changes.get(share.collider);
    if (change) cells.sources[share.cell] += pushOf(cells, share, change, twin.scene.cellSize);
  }
}
