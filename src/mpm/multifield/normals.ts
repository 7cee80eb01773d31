// Once a binning, at the nodes that have several fields: each field's smoothed fill with its moment, which give normals and
// gaps, and which side of a wall it is on. A wall lies between two fields if they have opposite sides, and each lies where
// its side says: the two walls of a narrow channel have opposite sides too.
import { vec3 } from 'gl-matrix';
import { lift, mapAxes, type Vec3 } from '../../math/vectors.ts';
import { BLOCK_NODES, blockKey, blockSide, keyAxis } from '../grid/blocks.ts';
import { wrapKey } from '../grid/periodic.ts';
import type { Twin } from '../twin.ts';
import { measureFill } from '../volume.ts';
import { LEAST_FILL, MIDDLE_WEIGHT } from './constants.ts';
import type { Fields } from './divide.ts';
import { fragmentOf, sideOf } from './keys.ts';

/** Σ s f and Σ s f (x − x_i), over the nodes around node i. Their ratio leads to the material's local centroid. */
interface Smoothed {
  fill: number;
  moment: Vec3;
}

/** Of all layers. The fill must have been measured. */
export function fillAt({ grid }: Twin, block: number, node: number): number {
  let fill = 0;
  for (let layer = 0; layer < grid.fields; layer++) fill += grid.nodes[grid.nodeAt(block, layer, node) + 3];
  return fill;
}

/** A field's fill in a block, with one more node all around. */
function haloOf(twin: Twin, fields: Fields, block: number): Float64Array {
  const { dim } = twin.scene;
  const side = blockSide(twin.scene.dim);
  const place = fields.places[block];
  const key = fields.keys[block];
  return Float64Array.from({ length: (side + 2) ** dim }, (_, at) => {
    const cell = mapAxes((axis) => (axis < dim ? (Math.floor(at / (side + 2) ** axis) % (side + 2)) - 1 : 0));
    const [x, y, z] = cell.map((each, axis) => keyAxis(place, axis) + Math.floor(each / side));
    const other = fields.byPlace.get(wrapKey(twin.scene, blockKey(x, y, z)))?.get(key);
    const node = cell.reduce((sum, each, axis) => sum + ((each + side) % side) * side ** axis, 0);
    return other === undefined ? 0 : fillAt(twin, other, node);
  });
}

function smoothed(halo: Float64Array, node: number, dim: 2 | 3): Smoothed {
  const side = blockSide(dim);
  const depth = dim - 2;
  const row = side + 2;
  const layer = depth * (side + 2) ** 2;
  const middle =
    (node % side) + 1 + row * ((Math.floor(node / side) % side) + 1) + layer * (Math.floor(node / side ** 2) + 1);
  const result = { fill: 0, moment: lift() };
  for (let k = -depth; k <= depth; k++) {
    for (let j = -1; j <= 1; j++) {
      for (let i = -1; i <= 1; i++) {
        const share =
          (halo[middle + i + row * j + layer * k] * MIDDLE_WEIGHT ** (dim - i * i - j * j - k * k)) /
          (MIDDLE_WEIGHT + 2) ** dim;
        result.fill += share;
        result.moment[0] += i * share;
        result.moment[1] += j * share;
        result.moment[2] += k * share;
      }
    }
  }
  return result;
}

/** Gives each field's side of the wall between them, or zeros if there is none. */
function sidesOf(keys: readonly number[], all: readonly Smoothed[]): number[] {
  const toward = ({ fill, moment }: Smoothed): Vec3 => mapAxes((axis) => moment[axis] / Math.max(fill, LEAST_FILL));
  let best = { least: LEAST_FILL, axis: -1, ends: [lift(), lift()] };
  for (let axis = 0; axis < 3; axis++) {
    const sums = [0, 1].map((against) => {
      const sum = { fill: 0, moment: lift() };
      all.forEach(({ fill, moment }, at) => {
        if (sideOf(keys[at]) !== 2 + 2 * axis + against) return;
        sum.fill += fill;
        vec3.add(sum.moment, sum.moment, moment);
      });
      return sum;
    });
    const least = Math.min(sums[0].fill, sums[1].fill);
    const ends = sums.map(toward);
    if (least > best.least && ends[0][axis] > ends[1][axis]) best = { least, axis, ends };
  }
  return all.map((each, at) => {
    if (best.axis < 0) return 0;
    if (sideOf(keys[at]) >> 1 === 1 + best.axis) return sideOf(keys[at]) & 1;
    return Number(vec3.squaredDistance(toward(each), best.ends[1]) < vec3.squaredDistance(toward(each), best.ends[0]));
  });
}

export function findNormals(twin: Twin): void {
  const { fields, scene } = twin;
  if (!fields?.divided.length) return;
  measureFill(twin);
  for (const blocks of fields.divided) {
    const keys = blocks.map((block) => fields.keys[block]);
    const halos = blocks.map((block) => haloOf(twin, fields, block));
    for (let node = 0; node < BLOCK_NODES; node++) {
      const all = halos.map((halo) => smoothed(halo, node, scene.dim));
      const sides = keys.some(sideOf) ? sidesOf(keys, all) : keys.map(() => 0);
      blocks.forEach((block, at) => {
        const leader = keys.findIndex(
          (key, other) => fragmentOf(key) === fragmentOf(keys[at]) && sides[other] === sides[at],
        );
        fields.moments.set([...all[at].moment, all[at].fill], 4 * (BLOCK_NODES * block + node));
        fields.leaders[BLOCK_NODES * block + node] = blocks[leader];
        fields.sides[BLOCK_NODES * block + node] = sides[at];
      });
    }
  }
}
