// The volume correction. A volume that is only integrated drifts from the room that particles really take up. So once a
// binning, the J of a fluid or of sand is relaxed toward 1 / fill: the share of the particle's neighbourhood that particles
// and colliders take up.
import { mat3, vec3 } from 'gl-matrix';
import { DAMAGE_WORD, GAPS_WORD } from '../materials/cracking.ts';
import { LEAST_VOLUME } from '../materials/elastic.ts';
import { alwaysFlows } from '../materials/model.ts';
import { clamp } from '../math/scalars.ts';
import { shearRate } from '../math/stretch.ts';
import type { Dim, Vec3 } from '../math/vectors.ts';
import { BLURRED } from '../shapes/sampled/need.ts';
import { createSurface } from '../shapes/surface.ts';
import { COLLIDER_RANGE } from './colliders/constants.ts';
import { colliderSurface, type NearPiece } from './colliders/geometry.ts';
import { BLOCK, type Tile } from './grid/nodes.ts';
import type { Particle } from './particles.ts';
import { NODE } from './stencil.ts';
import type { Twin } from './twin.ts';
import {
  DILATANCY,
  FLUID_NOISE,
  GRAIN_NOISE,
  LARGEST_ERROR,
  LARGEST_SHARE,
  SHARE_SLOPE,
  SURFACE_SLOPE,
  UNPACKING,
} from './volume-constants.ts';

const surface = createSurface();
const beside = createSurface();
const across: Vec3 = [0.5, 0.5, 0.5];
const gradient: Vec3 = [0.5, 0.5, 0.5];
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
    colliderSurface(candidate, vec3.add(scratch, position, across) as Vec3, beside, BLURRED);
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
 * its sides lie between grid lines. Its `gradient` is written too.
 */
export function colliderShare(near: readonly NearPiece[], position: Vec3, dim: Dim, gradient: Vec3): number {
  let open = 1;
  vec3.zero(gradient);
  for (const candidate of near) {
    colliderSurface(candidate, position, surface, BLURRED);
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
    vec3.scale(gradient, gradient, 1 - share);
    vec3.scaleAndAdd(gradient, gradient, normal, -SHARE_SLOPE * open * share * (1 - share));
    open *= 1 - share;
  }
  return 1 - open;
}

/**
 * Moves log J toward what the fill shows: by `share` of the way, and where it is packed beyond `noise` by `packedShare` too.
 * `slope` is the length of the fill's gradient, for a cell.
 */
function relaxVolume(
  logVolume: number,
  fill: number,
  slope: number,
  share: number,
  packedShare: number,
  noise: number,
): number {
  const seen = -Math.log(fill);
  // Spray counts as expanded only while its neighbourhood is still sparse.
  const kept = Math.min(logVolume, Math.max(seen, 0));
  // Beside a flat free surface the fill is low only by what its slope shows. In froth it is lower.
  const hidden = -Math.log(fill + SURFACE_SLOPE * slope * slope);
  const crowded = clamp(kept - Math.min(seen, Math.max(hidden, 0)), 0, LARGEST_ERROR);
  const sparse = clamp(hidden - kept, 0, LARGEST_ERROR);
  return kept + share * (sparse - crowded) - packedShare * Math.max(crowded - noise, 0);
}

/** Zero for a fluid. */
export function elasticLogVolume({ material, deformation }: Particle): number {
  return material.deforms ? Math.log(Math.max(mat3.determinant(deformation), LEAST_VOLUME)) : 0;
}

/** J, with what the material has gained or lost for good. */
export function volumeRatio({ material, deformation, history }: Particle): number {
  const { deforms, inelasticVolume: kind } = material;
  const inelastic = kind === 'log volume' ? Math.exp(history[0]) : kind === 'volume change' ? 1 + history[0] : 1;
  return deforms ? inelastic * mat3.determinant(deformation) : inelastic;
}

/** Adds up how much of each node's space the particles fill, in the last number of the node. */
export function measureFill({ scene, materials, tiles, grid, particles, particle, stencil }: Twin): void {
  const { weights, depth, rowStride, layerStride } = stencil;
  const amount = 1 / scene.particlesPerCell;
  for (let at = 3; at < grid.length; at += NODE) grid.nodes[at] = 0;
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

/** Measures the fill of all material together, whatever its velocity field. */
export function measureTotalFill(twin: Twin): void {
  const { nodes, fields, length } = twin.grid;
  measureFill(twin);
  for (let block = 0; fields > 1 && block < length; block += 2 * BLOCK) {
    for (let at = block + 3; at < block + BLOCK; at += NODE) nodes[at + BLOCK] = nodes[at] += nodes[at + BLOCK];
  }
}

/** For the particle that G2P has just moved. */
export function correctVolume(twin: Twin, tile: Tile): void {
  const { particle } = twin;
  const nodes = twin.grid.tileNodes;
  const { weights: w, offset, first, depth, rowStride, layerStride } = twin.stencil;
  const { material, history, position, affine } = particle;
  const isBroken = material.cracks && history[DAMAGE_WORD] >= 1;
  if (material.relaxation === 0 && !isBroken) return;
  let fill = colliderShare(tile.near, position, twin.scene.dim, gradient);
  for (let k = 0; k < depth; k++) {
    for (let j = 0; j < 3; j++) {
      for (let i = 0; i < 3; i++) {
        const part = w[i] * w[3 + j] * w[6 + k] * nodes[first + k * layerStride + j * rowStride + i * NODE + 3];
        fill += part;
        gradient[0] += 4 * part * (i - offset[0]);
        gradient[1] += 4 * part * (j - offset[1]);
        gradient[2] += 4 * part * (k - offset[2]);
      }
    }
  }
  if (isBroken) {
    history[GAPS_WORD] = Math.max(-Math.log(fill + SURFACE_SLOPE * vec3.squaredLength(gradient)) - GRAIN_NOISE, 0);
    return twin.particles.save(particle);
  }
  const time = twin.substeps * twin.timing.dt;
  const packedShare = Math.min(UNPACKING * material.relaxation * time, LARGEST_SHARE);
  // Grains and mud drift only as they shear, and a heap at rest must stay so.
  const drift = alwaysFlows(material) ? material.relaxation : DILATANCY * shearRate(affine);
  const share = Math.min(drift * time, LARGEST_SHARE);
  const elastic = elasticLogVolume(particle);
  const noise = alwaysFlows(material) ? FLUID_NOISE : GRAIN_NOISE;
  history[0] = relaxVolume(elastic + history[0], fill, vec3.length(gradient), share, packedShare, noise) - elastic;
  twin.particles.save(particle);
}
