// Binning: a counting sort of the particles by block. It also activates the blocks of nodes that they can reach.
import { mapAxes } from '../../math/vectors.ts';
import { evalCpu } from '../../primitives/scan-cpu.ts';
import { GRID_CELLS } from '../../scene/lattice.ts';
import { nearPieces } from '../colliders/geometry.ts';
import { fieldOf } from '../cures.ts';
import { byKey, Fields } from '../multifield/divide.ts';
import { MATERIAL, POSITION, ROW } from '../particles.ts';
import type { Twin } from '../twin.ts';
import { blockKey, blockOf, blockSide, cornerKey, keyAxis } from './blocks.ts';
import { tileCenter, type Tile } from './nodes.ts';
import { isPeriodic, wrapKey, wrapPoint } from './periodic.ts';

function indexIn(table: Map<number, number>, key: number): number {
  let index = table.get(key);
  if (index === undefined) table.set(key, (index = table.size));
  return index;
}

export function bin(twin: Twin): void {
  const { dim, cellSize } = twin.scene;
  const { rows, count } = twin.particles;
  const timing = twin.timing;
  const table = new Map<number, number>();
  const { fields } = twin.grid;
  const fieldOfMaterial = twin.materials.map((material) => fieldOf(twin.scene, material));
  const periodic = isPeriodic(twin.scene);
  const buckets = new Uint32Array(count);
  for (let index = 0; index < count; index++) {
    const at = ROW * index + POSITION;
    if (periodic) wrapPoint(twin.scene, rows, at);
    const z = dim === 3 ? blockOf(rows[at + 2], dim) : 0;
    const block = indexIn(table, blockKey(blockOf(rows[at], dim), blockOf(rows[at + 1], dim), z));
    buckets[index] = fields * block + fieldOfMaterial[rows[ROW * index + MATERIAL] | 0];
  }
  const offsets = new Uint32Array(fields * table.size + 1);
  for (const bucket of buckets) offsets[bucket]++;
  evalCpu(offsets);
  const order = new Uint32Array(count);
  const next = offsets.slice();
  for (let index = 0; index < count; index++) order[next[buckets[index]]++] = index;

  const side = blockSide(dim);
  const travel = (timing.speedLimit * timing.dt * twin.substeps) / cellSize;
  // A long step can take a particle out of its tile.
  const radius = side * Math.sqrt(dim) + (twin.scene.solver === 'incompressible' ? travel / 2 : 0);
  const keys = twin.scene.multifield ? twin.multifield!.classify(twin) : undefined;
  const divided = (twin.fields = keys && new Fields());
  twin.tiles = [...table.keys()].flatMap((key, block) => {
    const origin = mapAxes((axis) => (axis < dim ? side * keyAxis(key, axis) : GRID_CELLS / 2));
    const near = nearPieces(twin.colliders, tileCenter(origin, dim), radius, travel);
    const places = Array.from({ length: 2 ** dim }, (_, corner) => wrapKey(twin.scene, key + cornerKey(corner)));
    const tileOf = (particles: Uint32Array, field: number, covered: number[], fieldKey = 0): Tile[] =>
      particles.length > 0
        ? [{ key, fieldKey, origin, travel, near, particles, blocks: covered.map((each) => fields * each + field) }]
        : [];
    const inFields = (first: number, count: number): Uint32Array =>
      order.subarray(offsets[fields * block + first], offsets[fields * block + first + count]);
    if (!divided) {
      const covered = places.map((place) => indexIn(table, place));
      return Array.from({ length: fields }, (_, field) => tileOf(inFields(field, 1), field, covered)).flat();
    }
    return [...byKey(keys, inFields(0, fields))].flatMap(([fieldKey, indices]) => {
      const covered = places.map((place) => divided.blockFor(place, fieldKey));
      const inField = (field: number): number[] => indices.filter((index) => buckets[index] % fields === field);
      return Array.from({ length: fields }, (_, field) =>
        tileOf(Uint32Array.from(inField(field)), field, covered, fieldKey),
      ).flat();
    });
  });
  divided?.close();
  twin.grid.resize(divided?.places ?? [...table.keys()]);
}
