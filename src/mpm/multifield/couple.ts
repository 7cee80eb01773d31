// Couples the fields at a node. Those of one fragment, on one side of any wall, get their mean velocity. Between fragments on
// one side there is contact with Coulomb friction (Bardenhagen et al. 2000). They may still close the gap that they had at
// the binning (Nairn et al. 2020).
import { vec3 } from 'gl-matrix';
import { lift, type Vec3 } from '../../math/vectors.ts';
import { frictionOf } from '../../scene/fragments.ts';
import { intervalTime } from '../cfl.ts';
import { BLOCK_NODES } from '../grid/blocks.ts';
import type { Twin } from '../twin.ts';
import { LEAST_FILL, LEAST_SEPARATION, MIDDLE_WEIGHT } from './constants.ts';
import type { Fields } from './divide.ts';
import { fragmentOf } from './keys.ts';
import { fillAt } from './normals.ts';

/** Fields that move as one. */
interface Cluster {
  leader: number;
  side: number;
  members: number;
  mass: number;
  fill: number;
  pinned: boolean;
  moment: Vec3;
  /** Before contact, and after it. */
  mean: Vec3;
  velocity: Vec3;
}

const [normal, slide] = [lift(), lift()];

/** Writes the normal, from a to b, and gives the gap in cells. */
function gapBetween(a: Cluster, b: Cluster): number {
  vec3.scale(normal, b.moment, 1 / Math.max(b.fill, LEAST_FILL));
  const separation = vec3.length(vec3.scaleAndAdd(normal, normal, a.moment, -1 / Math.max(a.fill, LEAST_FILL)));
  const slope = ((2 + MIDDLE_WEIGHT) / 4) * vec3.distance(a.moment, b.moment);
  return Math.max(
    Math.min((1 - a.fill - b.fill) / Math.max(slope, LEAST_FILL), 2 * (separation - LEAST_SEPARATION)),
    0,
  );
}

/** `cellSpeed` closes a cell by the next binning. */
function touch(a: Cluster, b: Cluster, friction: number, cellSpeed: number): void {
  const closing = cellSpeed * gapBetween(a, b);
  vec3.subtract(slide, a.velocity, b.velocity);
  const approach = vec3.dot(slide, vec3.normalize(normal, normal));
  if (approach <= closing || (a.pinned && b.pinned)) return;
  const speed = vec3.length(vec3.scaleAndAdd(slide, slide, normal, -approach));
  vec3.scale(slide, slide, speed > 0 ? Math.min((friction * (approach - closing)) / speed, 1) : 0);
  vec3.scaleAndAdd(slide, slide, normal, approach - closing);
  const share = a.pinned || b.pinned ? Number(b.pinned) : b.mass / (a.mass + b.mass);
  vec3.scaleAndAdd(a.velocity, a.velocity, slide, -share);
  vec3.scaleAndAdd(b.velocity, b.velocity, slide, 1 - share);
}

function coupleNode({ grid, scene, timing }: Twin, fields: Fields, blocks: readonly number[], node: number): void {
  const { nodes, fields: layers } = grid;
  const { masses, leaders, keys } = fields;
  const massOf = (block: number): number =>
    masses[2 * (BLOCK_NODES * block + node)] + masses[2 * (BLOCK_NODES * block + node) + 1];
  const present = blocks.filter((block) => massOf(block) > 0);
  if (present.length < 2) return;
  const clusters: Cluster[] = [];
  const clusterOf = present.map((block) => {
    const at = BLOCK_NODES * block + node;
    let cluster = clusters.find(({ leader }) => leader === leaders[at]);
    const vectors = { moment: lift(), mean: lift(), velocity: lift() };
    if (!cluster)
      clusters.push(
        (cluster = {
          leader: leaders[at],
          side: fields.sides[at],
          members: 0,
          mass: 0,
          fill: 0,
          pinned: false,
          ...vectors,
        }),
      );
    cluster.members++;
    cluster.mass += massOf(block);
    cluster.fill += fields.moments[4 * at + 3];
    cluster.pinned ||= fields.pinned[at] > 0;
    for (let axis = 0; axis < 3; axis++) {
      cluster.moment[axis] += fields.moments[4 * at + axis];
      for (let layer = 0; layer < layers; layer++)
        cluster.mean[axis] += masses[2 * at + layer] * nodes[grid.nodeAt(block, layer, node) + axis];
    }
    return cluster;
  });
  for (const { velocity, mean, mass } of clusters) vec3.copy(velocity, vec3.scale(mean, mean, 1 / mass));
  // The order matters where three meet, and the shader's is ascending.
  clusters.reverse().forEach((b, second) => {
    for (const a of clusters.slice(0, second).filter(({ side }) => side === b.side)) {
      const words = [a, b].map(({ leader }) => fragmentOf(keys[leader]));
      const friction = (frictionOf(words[0]) + frictionOf(words[1])) / Math.max(words.filter(Boolean).length, 1);
      touch(a, b, friction, scene.cellSize / intervalTime(timing));
    }
  });
  present.forEach((block, at) => {
    const { members, mean, velocity } = clusterOf[at];
    for (let layer = 0; layer < layers; layer++) {
      for (let axis = 0, first = grid.nodeAt(block, layer, node); axis < 3; axis++) {
        // Alone, its liquid goes on slipping along its solid.
        nodes[first + axis] = velocity[axis] + (members > 1 ? 0 : nodes[first + axis] - mean[axis]);
      }
    }
  });
}

/** After the pins, only the nodes that they hold are coupled again. */
export function couple(twin: Twin, onlyPinned = false): void {
  const { fields } = twin;
  for (const blocks of fields?.divided ?? []) {
    for (let node = 0; node < BLOCK_NODES; node++) {
      if (!onlyPinned || blocks.some((block) => fields!.pinned[BLOCK_NODES * block + node]))
        coupleNode(twin, fields!, blocks, node);
    }
  }
}

/** Keeps what `couple` needs of P2G's sums, and of the fill, which must have been measured. */
export function weighFields(twin: Twin): void {
  const { fields, grid } = twin;
  for (const block of fields?.divided.flat() ?? []) {
    for (let node = 0, at = BLOCK_NODES * block; node < BLOCK_NODES; node++, at++) {
      for (let layer = 0; layer < grid.fields; layer++) {
        fields!.masses[2 * at + layer] = grid.sums[grid.nodeAt(block, layer, node) + 3];
      }
      fields!.fills[at] = fillAt(twin, block, node);
      fields!.pinned[at] = 0;
    }
  }
}

/** Gives each field the fill of all on its side, which the volume correction must see. */
export function shareFills({ fields, grid }: Twin): void {
  for (const blocks of fields?.divided ?? []) {
    for (let node = 0; node < BLOCK_NODES; node++) {
      const fills = [0, 0];
      for (const block of blocks)
        fills[fields!.sides[BLOCK_NODES * block + node]] += fields!.fills[BLOCK_NODES * block + node];
      for (const block of blocks) {
        for (let layer = 0; layer < grid.fields; layer++) {
          grid.nodes[grid.nodeAt(block, layer, node) + 3] = fills[fields!.sides[BLOCK_NODES * block + node]];
        }
      }
    }
  }
}
