// The volume correction. A fluid that only integrates J = det F drifts, so once a binning J is relaxed toward 1 / fill:
// the share of the particle's neighbourhood that particles and colliders take up.
import { vec3 } from 'gl-matrix';
import type { Dim, Vec3 } from '../math/vectors.ts';
import { createSurface } from '../shapes/surface.ts';
import { COLLIDER_RANGE, colliderSurface, type NearPiece } from './colliders/geometry.ts';
import type { Tile } from './grid/nodes.ts';
import { NODE } from './stencil.ts';
import type { Twin } from './twin.ts';

/** In log volume. No more crowding than this is acted on at once, and a neighbourhood this sparse is a free surface. */
export const LARGEST_ERROR = 0.2;

const surface = createSurface();
const beside = createSurface();
const across: Vec3 = [0.5, 0.5, 0.5];
const scratch: Vec3 = [0.5, 0.5, 0.5];

/** The share of a normal distribution that lies beyond `z`, by a logistic fit. */
function tail(z: number): number {
  return 1 / (1 + Math.exp(z * (1.5976 + 0.070566 * z * z)));
}

/**
 * A concave collider fills more of a neighbourhood than a flat one. This gives the distance of the flat one that fills
 * as much: the mean distance of points set around the normal.
 */
function flatDistance(candidate: NearPiece, position: Vec3, dim: Dim): number {
  const { normal, distance } = surface;
  if (candidate.piece.primitive === 'plane' || candidate.piece.primitive === 'box') return distance;
  if (dim === 2) vec3.set(across, -Math.SQRT1_2 * normal[1], Math.SQRT1_2 * normal[0], 0);
  else vec3.normalize(across, vec3.cross(across, normal, Math.abs(normal[0]) > 0.9 ? [0, 1, 0] : [1, 0, 0]));
  let sum = 0;
  for (let point = 0; point < dim; point++) {
    colliderSurface(candidate, vec3.add(scratch, position, across) as Vec3, beside);
    sum += beside.distance;
    vec3.cross(scratch, normal, across);
    if (dim === 2) vec3.negate(across, across);
    else vec3.scaleAndAdd(across, vec3.scale(across, across, -0.5), scratch, Math.sqrt(0.75));
  }
  return sum / dim;
}

/**
 * The share of a particle's neighbourhood that colliders fill. P2G and G2P each blur like a Gaussian of half a cell.
 * Along the axis nearest to a collider's normal G2P is summed node by node, or a tank's level would depend on where
 * its sides lie between grid lines.
 */
export function colliderShare(near: readonly NearPiece[], position: Vec3, dim: Dim): number {
  let open = 1;
  for (const candidate of near) {
    colliderSurface(candidate, position, surface);
    if (surface.distance >= COLLIDER_RANGE) continue;
    const { normal } = surface;
    let axis = 0;
    for (let other = 1; other < 3; other++) if (Math.abs(normal[other]) > Math.abs(normal[axis])) axis = other;
    const slant = normal[axis];
    const past = position[axis] - Math.round(position[axis]);
    const blur = Math.sqrt(2 - slant * slant) / 2;
    const distance = Math.max(flatDistance(candidate, position, dim), 0);
    let share = 0;
    for (let node = -1; node <= 1; node++) {
      const weight = node === 0 ? 0.75 - past * past : 0.5 * (0.5 + node * past) ** 2;
      share += weight * tail((distance + slant * (node - past)) / blur);
    }
    open *= 1 - share;
  }
  return 1 - open;
}

/** Moves log J by `share` of the way toward what the fill shows. */
function relaxVolume(logVolume: number, fill: number, share: number): number {
  const seen = -Math.log(fill);
  // Spray counts as expanded only while its neighbourhood is still sparse.
  const kept = Math.min(logVolume, Math.max(seen, 0));
  const crowded = Math.min(Math.max(Math.min(seen, 0) - kept, -LARGEST_ERROR), 0);
  const sparse = Math.max(seen - kept, 0) * Math.min(Math.max(2 - (2 * seen) / LARGEST_ERROR, 0), 1);
  return kept + share * (crowded + sparse);
}

/** Adds up how much of each node's space the particles fill, in the last number of the node. */
export function measureFill({ scene, materials, tiles, grid, particles, particle, stencil }: Twin): void {
  const { weights, depth, rowStride, layerStride } = stencil;
  const amount = 1 / scene.particlesPerCell;
  for (const tile of tiles) {
    for (const index of tile.particles) {
      if (!particles.load(index, particle, materials)) continue;
      stencil.place(particle.position, tile.origin);
      for (let k = 0; k < depth; k++) {
        for (let j = 0; j < 3; j++) {
          const at = stencil.first + k * layerStride + j * rowStride + 3;
          const weight = amount * weights[3 + j] * weights[6 + k];
          for (let i = 0; i < 3; i++) grid.tileSums[at + i * NODE] += weight * weights[i];
        }
      }
    }
    grid.flushTile(tile, grid.nodes);
  }
}

/** For the particle that G2P has just moved. */
export function correctVolume(twin: Twin, tile: Tile): void {
  const { particle } = twin;
  const nodes = twin.grid.tileNodes;
  const { weights: w, first, depth, rowStride, layerStride } = twin.stencil;
  const { material, history, position } = particle;
  if (material.relaxation === 0 || material.deforms) return;
  let fill = 0;
  for (let k = 0; k < depth; k++) {
    for (let j = 0; j < 3; j++) {
      const at = first + k * layerStride + j * rowStride + 3;
      fill += w[3 + j] * w[6 + k] * (w[0] * nodes[at] + w[1] * nodes[at + NODE] + w[2] * nodes[at + 2 * NODE]);
    }
  }
  const share = material.relaxation * (twin.substeps * twin.timing.dt);
  history[0] = relaxVolume(history[0], fill + colliderShare(tile.near, position, twin.scene.dim), share);
  twin.particles.save(particle);
}
