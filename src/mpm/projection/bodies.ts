// Free bodies are part of the pressure's operator, as J M⁻¹ Jᵀ (Batty, Bertails and Bridson 2007): a pressure pushes on
// a body, and the body's answer pushes on the liquid. Left outside the solve, a light body would shake itself apart.
import { vec3 } from 'gl-matrix';
import { cross, rotated } from '../../math/turns.ts';
import { lift, type Vec3 } from '../../math/vectors.ts';
import { noImpulses } from '../colliders/collider.ts';
import { addImpulse } from '../colliders/impulses.ts';
import type { Twin } from '../twin.ts';
import type { BodyShare, Cells } from './cells.ts';
import { LIQUID } from './constants.ts';
import { hold, responseOf } from './motion.ts';

const center: Vec3 = [0.5, 0.5, 0.5];

/** The force in newtons of a change of velocity of 1 m/s, in a full cell of 1 kg/m³. */
export function forceUnit({ scene, timing }: Twin): number {
  return scene.cellSize ** scene.dim / timing.dt;
}

/** What a motion of a body about its pivot pushes into a cell. */
export function pushOf({ grid }: Cells, share: BodyShare, [velocity, spin]: Vec3[], cellSize: number): number {
  const { cell, collider, gradient } = share;
  const arm = vec3.subtract(lift(), grid.point(center, cell, 0.5), collider.position) as Vec3;
  vec3.subtract(arm, arm, rotated(collider.body!.pivot, collider.rotation));
  return vec3.dot(gradient, vec3.scaleAndAdd(arm, velocity, cross(spin, arm), cellSize));
}

export function addBodies(twin: Twin, cells: Cells, impulses: Float64Array, products: Float64Array): void {
  const { cellSize } = twin.scene;
  const { dt, settling } = twin.timing;
  const { grid, kinds } = cells;
  const shares = settling ? [] : cells.bodies.filter(({ cell }) => kinds[cell] === LIQUID);
  for (const { cell, collider, gradient } of shares) {
    addImpulse(collider, grid.point(center, cell, 0.5), gradient, -impulses[cell], forceUnit(twin));
  }
  const bodies = [...new Set(shares.map(({ collider }) => collider))];
  const responses = new Map(
    bodies.map((collider) => [collider, responseOf(collider, collider.impulses, cellSize, dt)]),
  );
  responses.forEach((response, collider) => hold(collider, cellSize, response, true));
  for (const share of shares) products[share.cell] -= pushOf(cells, share, responses.get(share.collider)!, cellSize);
  for (const collider of bodies) collider.impulses = noImpulses();
}
