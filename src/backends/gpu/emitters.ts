import { EmitterLayout } from '../../generated/mpm.ts';
import { readBuffer } from '../../gpu/buffers.ts';
import { packStructs, unpackStruct } from '../../gpu/struct.ts';
import { toTicks } from '../../math/ticks.ts';
import { emitterJitter } from '../../mpm/regions/emit.ts';
import type { EmitterState } from '../../mpm/world.ts';
import type { GridEmitter } from '../../scene/emitters.ts';
import { CELL_STEPS } from '../../scene/lattice.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Storage } from './storage.ts';

const NEVER = 2 ** 31;

export function packSites(emitters: readonly GridEmitter[]): ArrayBuffer {
  const words = new Uint32Array(emitters.reduce((total, { sites }) => total + (4 * sites.length) / 3, 0));
  let at = 0;
  for (const { sites } of emitters) {
    sites.forEach((cells, word) => (words[at + word + Math.floor(word / 3)] = Math.round(cells * CELL_STEPS)));
    at += (4 * sites.length) / 3;
  }
  return words.buffer;
}

export function packEmitters(
  scene: ResolvedScene,
  emitters: readonly GridEmitter[],
  states: readonly EmitterState[],
): ArrayBuffer {
  let sitesBefore = 0;
  const items = emitters.map(({ velocity, material, rate, start, stop, sites }, at) => ({
    ...{ velocity, material, rate, ...states[at] },
    start: toTicks(Math.min(start, NEVER)),
    stop: toTicks(Math.min(stop, NEVER)),
    jitter: emitterJitter(scene),
    siteCount: sites.length / 3,
    firstSite: (sitesBefore += sites.length / 3) - sites.length / 3,
  }));
  return packStructs(EmitterLayout, items);
}

export async function readEmitterStates({ device, scene, buffers }: Storage): Promise<EmitterState[]> {
  const [buffer, count] = [buffers.emitters, scene.emitters.length];
  const bytes = await readBuffer(device, { buffer, size: count * EmitterLayout.size });
  return Array.from({ length: count }, (_, at) => {
    const { owed, cursor } = unpackStruct(EmitterLayout, bytes, at * EmitterLayout.size);
    return { owed, cursor };
  });
}
