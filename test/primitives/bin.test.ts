import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { binCpu, GridBinner, type Grid } from 'silt-mpm/primitives';
import { createStorage } from '../../src/gpu/buffers.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { testDevice } from '../support/device.ts';
import { binnerTakesGpuCount, binsMatchTwin, GRIDS, randomFloats, smallTuning } from './cases.ts';
import { download, expectSame, upload } from './support.ts';

const devices = { portable: await testDevice('default'), subgroup: await testDevice('best') };

describe('binCpu', () => {
  test('lists points by cell, with those outside last', () => {
    const positions = Float32Array.of(0.5, 1.5, 9, 0, -0.5, 0.5, 0, 1, NaN, 0, 1, 0);
    const bins = binCpu({ dim: 2, cellSize: 1, origin: [-1, 0], cells: [2, 2] }, { positions });
    expect([...bins.counts]).toEqual([1, 0, 0, 2, 3]);
    expect([...bins.offsets]).toEqual([0, 1, 1, 1, 3]);
    expect([...bins.indices]).toEqual([2, 0, 3, 1, 4, 5]);
  });

  test('hashes the 27 cells around any point to 27 buckets, even in the smallest table', () => {
    const coordinate = fc.integer({ min: -1e6, max: 1e6 });
    const property = fc.property(coordinate, coordinate, coordinate, (x, y, z) => {
      const cells = Array.from({ length: 27 }, (_, i) => [
        x + (i % 3),
        y + (Math.floor(i / 3) % 3),
        z + Math.floor(i / 9),
      ]);
      const { counts } = binCpu({ dim: 3, cellSize: 1, buckets: 1 }, { positions: Float32Array.from(cells.flat()) });
      return counts.filter((count) => count === 1).length === 27;
    });
    fc.assert(property, { seed: 1 });
  });

  test.each([
    [1, 64, 64],
    [64, 1, 64],
    [64, 64, 1],
    [16, 16, 16],
    [1, 4096, 1],
  ])('spreads a block of %i x %i x %i cells over the table', (nx, ny, nz) => {
    const cells = Array.from({ length: nx * ny * nz }, (_, i) => [
      i % nx,
      Math.floor(i / nx) % ny,
      Math.floor(i / nx / ny),
    ]);
    const { counts } = binCpu({ dim: 3, cellSize: 1, buckets: 4096 }, { positions: Float32Array.from(cells.flat()) });
    // A random hash fills 1 - 1/e, or 63%, of the buckets.
    expect(counts.filter((count) => count > 0).length).toBeGreaterThan(0.55 * 4096);
  });
});

describe.each(Object.entries(devices))('the %s binner', (path, device) => {
  // Each grid is stable on one path and not on the other: a sort takes long to compile.
  const cases = Object.entries(GRIDS).map(([name, grid], index) => ({
    name,
    grid,
    stable: (index === 0 || index === 3) === (path === 'portable'),
  }));

  test.each(cases)('equals binCpu on a $name grid, stable: $stable', async ({ grid, stable }) => {
    const binner = await GridBinner.create(device, { ...grid, stable });
    await fc.assert(binsMatchTwin(binner, grid, stable, 6000), { seed: 1, numRuns: 12 });
    await fc.assert(binnerTakesGpuCount(device, binner, grid, stable, 6000), { seed: 1, numRuns: 5 });
  });

  test('equals binCpu when its dispatches are rectangles', async () => {
    const grid = GRIDS['bounded 3D'];
    const binner = await GridBinner.tuned(device, grid, smallTuning(device));
    await fc.assert(binsMatchTwin(binner, grid, false, 6000), { seed: 2, numRuns: 6 });
  });
});

describe('the neighbour search', () => {
  const device = devices.portable;
  const COUNT = 400;

  /** How often the search from each query visits each point. */
  async function countVisits(grid: Grid, points: Float32Array, queries: Float32Array): Promise<Uint32Array> {
    const binner = await GridBinner.create(device, grid);
    const [counts, offsets] = [0, 1].map(() => createStorage(device, '', 4 * (binner.cellCount + 1)));
    const [indices, visits] = [COUNT, COUNT * COUNT].map((words) => createStorage(device, '', 4 * words));
    const code = `${await binner.neighborWgsl({ group: 1, binding: 5 })}
      @group(0) @binding(0) var<storage> queries: array<vec4f>;
      @group(0) @binding(1) var<storage, read_write> visits: array<u32>;
      @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
        var search = siltNeighbors(queries[id.x].${'xyz'.slice(0, grid.dim)});
        while (siltNextNeighbor(&search)) { visits[id.x * ${COUNT} + search.index]++; }
      }`;
    const pipeline = device.createComputePipeline({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code }) },
    });
    const group = (index: number, first: number, buffers: GPUBuffer[]) =>
      device.createBindGroup({
        layout: pipeline.getBindGroupLayout(index),
        entries: buffers.map((buffer, i) => ({ binding: first + i, resource: { buffer } })),
      });
    submitPass(device, (pass) => {
      binner.record(pass, { positions: upload(device, points), stride: 16, count: COUNT, counts, offsets, indices });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group(0, 0, [upload(device, queries), visits]));
      pass.setBindGroup(1, group(1, 5, [offsets, indices]));
      pass.dispatchWorkgroups(COUNT / 8);
    });
    return download(device, visits);
  }

  test.each(Object.entries(GRIDS))('visits each neighbour once on a %s grid', async (_, small) => {
    const grid = { ...small, cellSize: 1.5 * small.cellSize };
    const [points, queries] = [randomFloats(4 * COUNT, -1, 1, 1), randomFloats(4 * COUNT, -1, 1, 2)];
    points[0] = queries[4] = NaN;
    const visits = await countVisits(grid, points, queries);

    const { offsets, indices } = binCpu(grid, { positions: points, stride: 16 });
    const outside = new Set(indices.subarray(offsets.at(-1)));
    let neighbours = 0;
    const expected = visits.map((visited, pair) => {
      const [query, point] = [Math.floor(pair / COUNT), pair % COUNT];
      const distance = Math.hypot(
        ...[0, 1, 2].slice(0, grid.dim).map((axis) => queries[4 * query + axis] - points[4 * point + axis]),
      );
      if (outside.has(point) || Number.isNaN(distance)) return 0;
      if (distance < grid.cellSize) return (neighbours++, 1);
      return grid.cells && distance > 2 * Math.sqrt(grid.dim) * grid.cellSize ? 0 : Math.min(visited, 1);
    });
    expect(neighbours).toBeGreaterThan(COUNT / 2);
    expectSame(visits, expected);
  });
});
