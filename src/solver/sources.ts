import { EmitterLayout } from '../generated/solver.ts';
import { readBuffer } from '../gpu/buffers.ts';
import { packStructs, unpackStruct } from '../gpu/struct.ts';
import { EMITTER_JITTER, type Source, type SourceState } from '../scene/emitters.ts';
import { CELL_STEPS } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { toTicks } from '../scene/ticks.ts';

const NEVER = 2 ** 31;

export function packSites(sources: readonly Source[]): ArrayBuffer {
  const words = new Uint32Array(sources.reduce((total, { sites }) => total + (4 * sites.length) / 3, 0));
  let at = 0;
  for (const { sites } of sources) {
    sites.forEach((cells, word) => (words[at + word + Math.floor(word / 3)] = Math.round(cells * CELL_STEPS)));
    at += (4 * sites.length) / 3;
  }
  return words.buffer;
}

export function packEmitters(
  scene: ResolvedScene,
  sources: readonly Source[],
  states: readonly SourceState[],
): ArrayBuffer {
  let sitesBefore = 0;
  const items = sources.map(({ velocity, material, rate, start, stop, sites }, at) => ({
    ...{ velocity, material, rate, ...states[at] },
    start: toTicks(Math.min(start, NEVER)),
    stop: toTicks(Math.min(stop, NEVER)),
    jitter: (2 * EMITTER_JITTER * scene.spacing) / scene.cellSize,
    site_count: sites.length / 3,
    first_site: (sitesBefore += sites.length / 3) - sites.length / 3,
  }));
  return packStructs(EmitterLayout, items);
}

export async function readSourceStates(device: GPUDevice, buffer: GPUBuffer, count: number): Promise<SourceState[]> {
  const bytes = await readBuffer(device, { buffer, size: count * EmitterLayout.size });
  return Array.from({ length: count }, (_, at) => {
    const { owed, cursor } = unpackStruct(EmitterLayout, bytes, at * EmitterLayout.size);
    return { owed, cursor };
  });
}
