// The transfers of a particle beside a thin wall. G2P is a least-squares fit of a linear field to the nodes on its own side,
// which for a whole stencil is APIC's. One layer of nodes cannot show the change across it. That part is taken from what
// holds at a wall: no shear, no divergence, and the pressure of the liquid's weight.
import { mat3, vec3 } from 'gl-matrix';
import { createMat3, type Vec3 } from '../../math/vectors.ts';
import { pieceVelocity } from '../colliders/geometry.ts';
import { forEachNode, NODE, type Stencil } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { FIT_SOFTNESS, FLAT_WALL_WEIGHT, RETURN_RATE } from './constants.ts';
import type { Side } from './sides.ts';

const [spread, inverse, unseen, slopes, turned] = [0, 1, 2, 3, 4].map(() => createMat3());
const [centroid, point, wall] = [0, 1, 2].map((): Vec3 => [0.5, 0.5, 0.5]);
const IDENTITY = createMat3();

/** Sets the own nodes' `centroid`, the `inverse` of their spread, and the projector on what is `unseen`. Gives their weight. */
function measureNodes(stencil: Stencil, beyond: number): number {
  let total = 0;
  vec3.zero(centroid);
  spread.fill(0);
  forEachNode(stencil, (bit, _, weight, lever) => {
    if (beyond & bit) return;
    total += weight;
    vec3.scaleAndAdd(centroid, centroid, lever, weight);
    for (let entry = 0; entry < 9; entry++) spread[entry] += weight * lever[entry % 3] * lever[(entry / 3) | 0];
  });
  vec3.scale(centroid, centroid, 1 / total);
  for (let entry = 0; entry < 9; entry++) spread[entry] -= total * centroid[entry % 3] * centroid[(entry / 3) | 0];
  if (stencil.dim === 2) spread[8] = 1 / 4;
  mat3.multiplyScalar(inverse, spread, 1 - FIT_SOFTNESS);
  mat3.invert(inverse, mat3.multiplyScalarAndAdd(inverse, inverse, IDENTITY, FIT_SOFTNESS / 4));
  mat3.subtract(unseen, IDENTITY, mat3.multiply(unseen, spread, inverse));
  return total;
}

/** Sets `slope` to the change across a cell, as far as the nodes show it. Gives the value at their centroid. */
function fit(stencil: Stencil, beyond: number, total: number, valueAt: (at: number) => number, slope: Vec3): number {
  let sum = 0;
  vec3.zero(slope);
  forEachNode(stencil, (bit, at, weight, lever) => {
    const share = beyond & bit ? 0 : weight * valueAt(at);
    sum += share;
    vec3.scaleAndAdd(slope, slope, lever, share);
  });
  vec3.transformMat3(slope, vec3.scaleAndAdd(slope, slope, centroid, -sum), inverse);
  return sum / total;
}

/** A wall that liquid sticks to stands in for the nodes beyond it. */
function interpolateWithWall({ scene, stencil, grid, particle }: Twin, { beyond, sticky }: Side): void {
  const { position, velocity } = particle;
  vec3.zero(velocity);
  slopes.fill(0);
  forEachNode(stencil, (bit, at, weight, lever) => {
    pieceVelocity(wall, sticky!, vec3.add(point, position, lever) as Vec3, scene.cellSize);
    for (let c = 0; c < 3; c++) {
      const share = weight * (beyond & bit ? wall[c] : grid.tileNodes[at + c]);
      velocity[c] += share;
      for (let axis = 0; axis < 3; axis++) slopes[3 * axis + c] += 4 * share * lever[axis];
    }
  });
}

function fitVelocity({ stencil, grid, particle: { velocity } }: Twin, beyond: number, total: number): void {
  for (let c = 0; c < 3; c++) {
    velocity[c] = fit(stencil, beyond, total, (at) => grid.tileNodes[at + c], point);
    for (let axis = 0; axis < 3; axis++) slopes[3 * axis + c] = point[axis];
  }
  mat3.subtract(slopes, slopes, mat3.multiply(turned, mat3.transpose(turned, slopes), unseen));
  const divergence = (slopes[0] + slopes[4] + slopes[8]) / Math.max(unseen[0] + unseen[4] + unseen[8], 1);
  mat3.multiplyScalarAndAdd(slopes, slopes, unseen, -divergence);
  vec3.subtract(velocity, velocity, vec3.transformMat3(point, centroid, slopes));
}

/** Sets the particle's v, C and pressure, and `shift`. `pushOf` gives how hard a node of some fill pushes it away. */
export function fitOwnNodes(twin: Twin, side: Side, shift: Vec3, pushOf: (fill: number) => number): void {
  const { scene, stencil, particle } = twin;
  const { tileNodes, tileSums: moves } = twin.grid;
  const { beyond } = side;
  const total = measureNodes(stencil, beyond);
  if (side.sticky) interpolateWithWall(twin, side);
  else fitVelocity(twin, beyond, total);
  mat3.multiplyScalar(particle.affine, slopes, 1 / scene.cellSize);
  for (let c = 0; c < 3; c++) shift[c] = fit(stencil, beyond, total, (at) => moves[at + c], point);
  fit(stencil, beyond, total, (at) => pushOf(tileNodes[at + NODE - 1]), point);
  vec3.subtract(shift, shift, point);
  vec3.scaleAndAdd(shift, shift, centroid, RETURN_RATE * Math.max(1 - total / FLAT_WALL_WEIGHT, 0));
  const pressure = fit(stencil, beyond, total, (at) => moves[at + 3], point);
  vec3.scaleAndAdd(
    point,
    point,
    vec3.transformMat3(wall, scene.gravity, unseen),
    particle.material.density * scene.cellSize,
  );
  particle.history[0] = pressure - vec3.dot(point, centroid);
  particle.history.set(point, 1);
}
