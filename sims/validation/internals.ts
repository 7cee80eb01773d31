// What the conservation checks need and the public API does not give: the grid, and the APIC matrices.
import type { Simulator } from 'silt-mpm';
import type { CpuBackend } from '../../src/backends/cpu/backend.ts';
import { GpuBackend } from '../../src/backends/gpu/backend.ts';
import { tileBytes } from '../../src/backends/gpu/capacity.ts';
import { ListHeadLayout, TileLayout } from '../../src/generated/mpm.ts';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { unpackStruct } from '../../src/gpu/struct.ts';
import type { Dim } from '../../src/math/vectors.ts';
import { BLOCK_NODES, blockSide, cornerKey } from '../../src/mpm/grid/blocks.ts';
import type { Schedule } from '../../src/mpm/schedule.ts';
import { NODE } from '../../src/mpm/stencil.ts';
import type { BaseSimulation } from '../../src/simulation/base.ts';
import { sum } from './measure.ts';

const BLOCK = NODE * BLOCK_NODES;

/** Whether a tile's particles touched each of the lines through a node. Other nodes hold stale sums. */
function isCrossed(dim: Dim, lines: number, corner: number, node: number): boolean {
  const side = blockSide(dim);
  return [0, 1, 2].slice(0, dim).every((axis) => {
    const line = side * ((corner >> axis) & 1) + (Math.floor(node / side ** axis) % side);
    return (lines >>> (2 * side * axis + line)) & 1;
  });
}

/** Each node's momentum and mass from the last P2G, by block key: the tiles' fixed-point sums, decoded and added. */
export async function gpuNodeSums({ device, storage }: GpuBackend): Promise<Map<number, Float64Array>> {
  const { dim } = storage.scene;
  const [tiles, bytes] = await Promise.all(['tiles', 'sums'].map((name) => readBuffer(device, storage.buffers[name])));
  const words = BLOCK * 2 ** dim;
  const blocks = new Map<number, Float64Array>();
  for (let tile = 0; tile < unpackStruct(ListHeadLayout, tiles).count; tile++) {
    const { key } = unpackStruct(TileLayout, tiles, ListHeadLayout.size + tile * TileLayout.size);
    const integers = new Int32Array(bytes, tile * tileBytes(dim), words + 8);
    const [momentumUnit, massUnit, , , ...reference] = new Float32Array(bytes, integers.byteOffset + 4 * words, 7);
    for (let corner = 0; corner < 2 ** dim; corner++) {
      const sums = blocks.get(key + cornerKey(corner)) ?? new Float64Array(BLOCK);
      blocks.set(key + cornerKey(corner), sums);
      for (let node = 0; node < BLOCK_NODES; node++) {
        if (!isCrossed(dim, integers[words + 7], corner, node)) continue;
        const word = BLOCK * corner + NODE * node;
        const mass = massUnit * integers[word + 3];
        for (let axis = 0; axis < 3; axis++)
          sums[NODE * node + axis] += momentumUnit * integers[word + axis] + mass * reference[axis];
        sums[NODE * node + 3] += mass;
      }
    }
  }
  return blocks;
}

/** Runs a binning and P2G alone, and adds up the nodes' kilograms. The simulation cannot go on after it. */
export async function gridMass(simulator: Simulator): Promise<number> {
  const simulation = simulator as BaseSimulation;
  const backend = simulation['backend'] as CpuBackend | GpuBackend;
  const frame = simulation['schedule'](simulation['askFrame'](1e-6));
  const schedule: Schedule = { start: [], intervals: [{ substeps: 1, stages: ['bin', 'P2G'] }], done: 0, end: [] };
  await backend.run({ ...frame, candidates: [{ ...frame.candidates.at(-1)!, schedule }] });
  const blocks = backend instanceof GpuBackend ? [...(await gpuNodeSums(backend)).values()] : [backend['grid'].sums];
  const masses = blocks.flatMap((sums) => [...sums.filter((_, at) => at % NODE === 3)]);
  return simulation.live.scene.particleVolume * sum(masses);
}

/** `∂v/∂x − ∂u/∂y` of each particle's APIC matrix, in ascending id. */
export async function vorticities(simulator: Simulator): Promise<number[]> {
  const simulation = simulator as BaseSimulation;
  const { affine } = (await simulation.save()).particles;
  return Array.from(affine[1], (entry, at) => entry - affine[simulation.live.scene.dim][at]);
}
