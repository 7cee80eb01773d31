// P2G (Hu et al. 2018, equation 29). Each particle p adds to each node i around it
//   m_i += w_ip m_p,    (m v)_i += w_ip m_p (v_p + Q_p (x_i − x_p) / Δx),    Q = Δx C − 4 Δt τ / (ρ Δx).
// C is the APIC matrix, and τ the Kirchhoff stress. Masses are in units of a particle's volume.
import { createMat3, type Mat3, type Vec3 } from '../math/vectors.ts';
import type { Tile } from './grid/nodes.ts';
import { forEachNode, NODE, type Stencil } from './stencil.ts';
import type { Twin } from './twin.ts';

/** For a value that is the same across the stencil. */
export const NO_SLOPES = createMat3().fill(0);

const q = createMat3();
const pushed: Vec3 = [0.5, 0.5, 0.5];

export function particleToGrid({ scene, timing: { dt }, particle, contact, stencil, grid }: Twin, tile: Tile): void {
  const { cellSize } = scene;
  const { affine, stress, material } = particle;
  const stressScale = (4 * dt) / (material.density * cellSize);
  let { velocity } = particle;
  for (let i = 0; i < 9; i += 3) {
    q[i] = cellSize * affine[i] - stressScale * stress[i];
    q[i + 1] = cellSize * affine[i + 1] - stressScale * stress[i + 1];
    q[i + 2] = cellSize * affine[i + 2] - stressScale * stress[i + 2];
  }
  if (contact.touching) {
    for (let i = 0; i < 9; i++) q[i] += 4 * dt * contact.moment[i];
    for (let axis = 0; axis < 3; axis++) pushed[axis] = velocity[axis] + dt * contact.acceleration[axis];
    velocity = pushed;
  }
  // The stress along z moves nothing in 2D.
  q[8] *= scene.dim - 2;
  stencil.place(particle.position, tile.origin);
  addToNodes(stencil, grid.tileSums, material.density, velocity, q);
}

function add(sums: Float64Array, at: number, mass: number, x: number, y: number, z: number): void {
  sums[at] += mass * x;
  sums[at + 1] += mass * y;
  sums[at + 2] += mass * z;
  sums[at + 3] += mass;
}

/** The sum over the stencil, with the loop along x written out. */
export function addToNodes(stencil: Stencil, sums: Float64Array, mass: number, velocity: Vec3, q: Mat3): void {
  const { weights, offset, first, depth, rowStride, layerStride } = stencil;
  const w0 = weights[0],
    w1 = weights[1],
    w2 = weights[2];
  const xx = q[0],
    yx = q[1],
    zx = q[2],
    xy = q[3],
    yy = q[4],
    zy = q[5];
  const dx = -offset[0],
    dy = -offset[1];
  for (let k = 0; k < depth; k++) {
    const dz = k - offset[2];
    const layerWeight = mass * weights[6 + k];
    let x = velocity[0] + xx * dx + xy * dy + q[6] * dz;
    let y = velocity[1] + yx * dx + yy * dy + q[7] * dz;
    let z = velocity[2] + zx * dx + zy * dy + q[8] * dz;
    for (let j = 0; j < 3; j++, x += xy, y += yy, z += zy) {
      const at = first + k * layerStride + j * rowStride;
      const weight = layerWeight * weights[3 + j];
      add(sums, at, weight * w0, x, y, z);
      add(sums, at + NODE, weight * w1, x + xx, y + yx, z + zx);
      add(sums, at + 2 * NODE, weight * w2, x + 2 * xx, y + 2 * yx, z + 2 * zx);
    }
  }
}

/** Like `addToNodes`, but it leaves out the nodes whose bits are set in `beyond`, which lie behind a thin wall. */
export function addToOwnNodes(
  stencil: Stencil,
  beyond: number | undefined,
  sums: Float64Array,
  mass: number,
  value: Vec3,
  q: Mat3,
): void {
  if (!beyond) return addToNodes(stencil, sums, mass, value, q);
  forEachNode(stencil, (bit, at, weight, [x, y, z]) => {
    if (beyond & bit) return;
    for (let c = 0; c < 3; c++) sums[at + c] += weight * mass * (value[c] + q[c] * x + q[3 + c] * y + q[6 + c] * z);
    sums[at + 3] += weight * mass;
  });
}
