// Diffusion. With the nodes' means ā_i = Σ w a / Σ w, a particle's number moves toward its neighbours':
//   a_p += (4 D Δt / Δx²) Σ w_ip (ā_i − a_p).
// That keeps the sum over all particles, and makes no new extreme. Then each particle's reaction is decided.
import type { Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { CARRIED, POSITION, ROW } from '../particles.ts';
import { NODE, type Stencil } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { channelsOf } from './channels.ts';
import type { Changes } from './finish.ts';
import { reactionOf } from './reactions.ts';
import { allTiles, channelsToGrid } from './to-grid.ts';

const position: Vec3 = [0.5, 0.5, 0.5];

/** Interpolates one channel of a tile's nodes: its sums, or with `asMean` its means. */
function interpolate(stencil: Stencil, nodes: Float64Array, channel: number, asMean: boolean): number {
  const { weights, first, depth, rowStride, layerStride } = stencil;
  let sum = 0;
  for (let k = 0; k < depth; k++) {
    for (let j = 0; j < 3; j++) {
      for (let i = 0, at = first + k * layerStride + j * rowStride; i < 3; i++, at += NODE) {
        const weight = weights[i] * weights[3 + j] * weights[6 + k];
        if (weight > 0) sum += (weight * nodes[at + channel]) / (asMean ? nodes[at + 3] : 1);
      }
    }
  }
  return sum;
}

export function exchange(twin: Twin): Changes {
  const { scene, timing, grid, stencil } = twin;
  const { rows } = twin.particles;
  const channels = channelsOf(scene);
  const changes: Changes = new Map();
  const { diffusing, touched } = channels;
  if (timing.settling || diffusing.length + scene.reactions.length === 0) return changes;
  const tiles = allTiles(twin);
  const time = twin.substeps * timing.dt;
  const layers = channelsToGrid(twin, tiles, channels);
  const cached = layers.map(() => new Float64Array(grid.tileNodes.length));
  const around = (channel: number): number =>
    interpolate(stencil, cached[Math.floor(channel / 3)], channel % 3, channel < diffusing.length);
  const fillOf = (material: number): number =>
    around(diffusing.length + touched.indexOf(material)) / scene.particlesPerCell;
  for (const tile of tiles) {
    layers.forEach((layer, at) => grid.loadTile(tile, layer, cached[at]));
    for (const index of tile.particles) {
      if (twin.particles.isRetired(index)) continue;
      stencil.place(pointAt(position, rows, ROW * index + POSITION), tile.origin);
      diffusing.forEach(({ number, rate }, channel) => {
        const at = ROW * index + CARRIED + number;
        rows[at] += Math.min(rate * time, 1) * (around(channel) - rows[at]);
      });
      const reaction = reactionOf(twin, { tile, index, position, fillOf });
      if (reaction) changes.set(index, reaction.becomes);
    }
  }
  return changes;
}
