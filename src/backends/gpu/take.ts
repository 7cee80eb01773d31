// Takes particles out, and reads all that they hold. How many there are is known only later, when frames may have reused their
// rows. So all particles are first copied aside, which costs the GPU far less than a frame.
import { populationShaders } from '../../generated/population.ts';
import { createStorage, readBuffers } from '../../gpu/buffers.ts';
import { checked, submitPass } from '../../gpu/submit.ts';
import { mapNames } from '../../math/records.ts';
import { ATTRIBUTES, STATE_NAMES, type Column, type Columns } from '../../mpm/attributes.ts';
import type { Region } from '../../scene/regions.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Taken } from '../backend.ts';
import { overRows, removeParticles, type Host } from './between-frames.ts';
import type { ColumnLayout } from './columns.ts';
import { readStatus } from './counters.ts';
import { clearUnusedDeformations } from './particles.ts';
import { recordAll } from './stages.ts';

function inAscendingId(scene: ResolvedScene, { first, widths }: ColumnLayout, all: Uint32Array[]): Columns {
  const ids = all[first.ids];
  const order = Uint32Array.from(ids.keys()).sort((a, b) => ids[a] - ids[b]);
  const columns = mapNames(STATE_NAMES, (name) =>
    all.slice(first[name], first[name] + widths[name]).map((words): Column => {
      const sorted = order.map((row) => words[row]);
      return ATTRIBUTES[name].type === 'f32' ? new Float32Array(sorted.buffer) : sorted;
    }),
  );
  return clearUnusedDeformations(scene, columns);
}

export async function takeParticles(host: Host, region: Region): Promise<Taken> {
  const { storage } = host;
  const { device, shards, buffers, capacity, columns } = storage;
  const made: GPUBuffer[] = [];
  const create = (label: string, bytes: number): GPUBuffer => made[made.push(createStorage(device, label, bytes)) - 1];
  try {
    const { copies, taken, count, level } = await checked(device, async () => {
      // The copy must be of particles that have followed the origin and the solver.
      host.submit([]);
      const encoder = device.createCommandEncoder();
      const copies = shards.particles.map((name) => create('particles aside', buffers[name].size));
      copies.forEach((copy, at) => encoder.copyBufferToBuffer(buffers[shards.particles[at]], 0, copy, 0, copy.size));
      device.queue.submit([encoder.finish()]);
      const taken = create('taken', 4 * (1 + capacity.particles));
      removeParticles(host, region, taken);
      const [[head], { survey }] = await Promise.all([
        storage.reader.read([{ buffer: taken, size: 4 }]),
        readStatus(storage),
      ]);
      return { copies, taken, count: new Uint32Array(head)[0], level: survey.level };
    });
    const bytes = await checked(device, () => {
      if (count === 0) return [];
      const sizes = copies.map(({ size }) => (size / capacity.particles) * count);
      const results = sizes.map((size) => ({ buffer: create('taken particles', size), size }));
      const gather = host.kernels.always.survey.sibling(
        'gather rows',
        'backends/gpu/gather_rows.wgsl',
        populationShaders,
      );
      const stages = copies.map((source, at) => overRows(host, gather, { source, taken, gathered: results[at] }));
      submitPass(device, (pass) => recordAll(pass, host.uniforms, [stages]));
      return readBuffers(device, results);
    });
    const all = Array.from({ length: columns.counts.particles }, (_, column) => {
      const words = new Uint32Array(bytes[Math.floor(column / shards.columns)] ?? 0);
      return words.subarray((column % shards.columns) * count, ((column % shards.columns) + 1) * count);
    });
    return { particles: inAscendingId(storage.scene, columns, all), level };
  } finally {
    for (const buffer of made) buffer.destroy();
  }
}
