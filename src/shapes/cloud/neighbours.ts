// Finds the points of a cloud that lie near a place, through a hashed grid.
import { hash } from '../../math/hash.ts';
import type { Vec3 } from '../../math/vectors.ts';
import { pointAt, spreadOver } from '../sampled/faces.ts';

const PROBES = 200;
/** So many neighbours of one probe are enough to judge by, and keep a heap of equal points cheap. */
const MOST_NEIGHBOURS = 20_000;

/** Gives `test` the squared distance of each point within the radius, until it returns true. */
type Search = (point: Vec3, test: (squared: number) => boolean) => boolean;

function searchWithin(positions: Float64Array, radius: number): Search {
  const next = new Int32Array(positions.length / 3);
  const heads = new Int32Array(2 ** Math.ceil(Math.log2(next.length + 1))).fill(-1);
  const cell = (coordinate: number): number => Math.floor(coordinate / (2 * radius));
  const slot = (x: number, y: number, z: number): number =>
    hash(hash(hash(cell(x)) ^ cell(y)) ^ cell(z)) & (heads.length - 1);
  for (let item = 0; item < next.length; item++) {
    const at = slot(positions[3 * item], positions[3 * item + 1], positions[3 * item + 2]);
    next[item] = heads[at];
    heads[at] = item;
  }
  const slots = new Int32Array(8);
  return ([x, y, z], test) => {
    for (let corner = 0; corner < 8; corner++) {
      const reach = (axis: number): number => ((corner >> axis) & 1 ? radius : -radius);
      slots[corner] = slot(x + reach(0), y + reach(1), z + reach(2));
      if (slots.indexOf(slots[corner]) < corner) continue;
      for (let item = heads[slots[corner]]; item >= 0; item = next[item]) {
        const at = 3 * item;
        const squared = (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
        if (squared < radius * radius && test(squared)) return true;
      }
    }
    return false;
  };
}

/** A test of whether any of `positions` lies within `radius` of a point. */
export function nearAny(positions: Float64Array, radius: number): (point: Vec3) => boolean {
  const search = searchWithin(positions, radius);
  const always = (): boolean => true;
  return (point) => search(point, always);
}

/**
 * For some of the points, in rising order, the distance to the `rank`th nearest other. The search widens from `least`
 * until nine in ten have one, or it has passed `most`. The rest get Infinity.
 */
export function neighbourDistances(positions: Float64Array, rank: number, least: number, most: number): Float64Array {
  // The offset keeps the probes off any one column of a lattice.
  const count = positions.length / 3;
  const probes = spreadOver(count, PROBES).map((item) => item + (hash(item) % Math.max(Math.floor(count / PROBES), 1)));
  const distances = new Float64Array(probes.length).fill(Infinity);
  for (let radius = 2.1 * least; ; radius *= 2) {
    const search = searchWithin(positions, radius);
    probes.forEach((item, probe) => {
      if (distances[probe] < Infinity) return;
      const found: number[] = [];
      search(pointAt([0, 0, 0], positions, 3 * item), (squared) => found.push(squared) > MOST_NEIGHBOURS);
      if (found.length > rank) distances[probe] = Math.sqrt(Float64Array.from(found).sort()[rank]);
    });
    const sorted = distances.slice().sort();
    if (radius >= most || quantile(sorted, 0.9) < Infinity) return sorted;
  }
}

export function quantile(sorted: Float64Array, share: number): number {
  return sorted[Math.floor(share * (sorted.length - 1))];
}
