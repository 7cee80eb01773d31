// G2P (Hu et al. 2018, section 4). Each particle p takes from the nodes i around it
//   v_p = Σ w_ip v_i,    C_p = 4 / Δx² Σ w_ip v_i (x_i − x_p)ᵀ,    and then moves: x_p += Δt v_p.
import { vec3 } from 'gl-matrix';
import { alwaysFlows } from '../materials/model.ts';
import type { Mat3, Vec3 } from '../math/vectors.ts';
import { SPEED_WARNING } from './cfl.ts';
import type { Tile } from './grid/nodes.ts';
import type { Stencil } from './stencil.ts';
import type { Twin } from './twin.ts';

export function gridToParticle(twin: Twin, tile: Tile): void {
  const { particle, stencil } = twin;
  stencil.place(particle.position, tile.origin);
  interpolate(stencil, twin.grid.tileNodes, twin.scene.cellSize, particle.velocity, particle.affine);
  limitSpeed(twin, particle.velocity);
}

/** The weights are a product of one for each axis, so the sums are taken one axis at a time. */
export function interpolate(
  stencil: Stencil,
  nodes: Float64Array,
  cellSize: number,
  velocity: Vec3,
  affine: Mat3,
): void {
  const { weights, offset, first, depth, rowStride, layerStride, dim } = stencil;
  const scale = 4 / cellSize;
  const w0 = weights[0],
    w1 = weights[1],
    w2 = weights[2],
    u0 = weights[3],
    u1 = weights[4],
    u2 = weights[5];
  for (let c = 0; c < dim; c++) {
    let sum = 0;
    let alongX = 0;
    let alongY = 0;
    let alongZ = 0;
    for (let k = 0; k < depth; k++) {
      const a = first + k * layerStride + c;
      const b = a + rowStride;
      const d = b + rowStride;
      const a0 = u0 * nodes[a],
        a1 = u0 * nodes[a + 4],
        a2 = u0 * nodes[a + 8];
      const b0 = u1 * nodes[b],
        b1 = u1 * nodes[b + 4],
        b2 = u1 * nodes[b + 8];
      const d0 = u2 * nodes[d],
        d1 = u2 * nodes[d + 4],
        d2 = u2 * nodes[d + 8];
      const second = w1 * (a1 + b1 + d1);
      const third = w2 * (a2 + b2 + d2);
      const weight = weights[6 + k];
      const layer = weight * (w0 * (a0 + b0 + d0) + second + third);
      sum += layer;
      alongX += weight * (second + 2 * third);
      alongY += weight * (w0 * (b0 + 2 * d0) + w1 * (b1 + 2 * d1) + w2 * (b2 + 2 * d2));
      alongZ += k * layer;
    }
    velocity[c] = sum;
    affine[c] = scale * (alongX - offset[0] * sum);
    affine[3 + c] = scale * (alongY - offset[1] * sum);
    affine[6 + c] = scale * (alongZ - offset[2] * sum);
  }
}

export function limitSpeed(twin: Twin, velocity: Vec3): void {
  const { speedLimit } = twin.timing;
  const speed = Math.sqrt(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2]);
  if (speed > SPEED_WARNING * speedLimit) twin.speedWarning = true;
  if (!(speed > speedLimit)) return;
  vec3.scale(velocity, velocity, speedLimit / speed);
  twin.counters.clampedSpeeds++;
}

const step: Vec3 = [0.5, 0.5, 0.5];

/** Moves the particle as far as the colliders let it. They feel its force only if a P2G follows. */
export function advect(
  { scene, timing, particle, contact, clear }: Twin,
  tile: Tile,
  dt: number,
  reacts: boolean,
): void {
  const { position, velocity, material } = particle;
  const travel = dt / scene.cellSize;
  if (clear[particle.index]) {
    contact.release(particle);
    position[0] += travel * velocity[0];
    position[1] += travel * velocity[1];
    position[2] += travel * velocity[2];
    return;
  }
  for (let axis = 0; axis < 3; axis++) step[axis] = travel * velocity[axis];
  contact.density = material.density;
  contact.mass = reacts ? material.density * scene.particleVolume : 0;
  contact.resolve(tile.near, particle, step, dt, alwaysFlows(material));
  const farthest = timing.speedLimit * travel;
  for (let axis = 0; axis < 3; axis++) position[axis] += Math.min(Math.max(step[axis], -farthest), farthest);
}
