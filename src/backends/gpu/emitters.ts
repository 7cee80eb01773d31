// The emitters' buffers and shader, which a page fetches only for a scene that can have any.
import { EmitterLayout, EmitterStateLayout } from '../../generated/mpm.ts';
import { readBuffer } from '../../gpu/buffers.ts';
import { packStructs, unpackStruct } from '../../gpu/struct.ts';
import { toTicks } from '../../math/ticks.ts';
import { scaled } from '../../math/vectors.ts';
import { emitterJitter } from '../../mpm/regions/constants.ts';
import { anchorOf } from '../../mpm/regions/placed.ts';
import { newEmitterState, type EmitterState } from '../../mpm/world.ts';
import type { Collider } from '../../scene/collider.ts';
import { gridEmitters } from '../../scene/emitters.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { MAX_REGIONS } from '../../scene/schema.ts';
import { MAX_OPENINGS } from '../../scene/study-schema.ts';
import { NONE, ticksUntil } from './pieces.ts';
import type { Storage } from './storage.ts';

export { emitShaders } from '../../generated/emit.ts';

export function packEmitters(
  scene: ResolvedScene,
  slotOf: (carrier: Collider) => number,
): Record<'emitters' | 'sites', ArrayBuffer> {
  const emitters = gridEmitters(scene);
  const words = new Float32Array(emitters.reduce((total, { sites }) => total + (4 * sites.length) / 3, 0));
  let nextSite = 0;
  const items = emitters.map((emitter) => {
    const { sites, carrier, lag, start, stop } = emitter;
    const { position, rotation } = anchorOf(scene, emitter);
    const firstSite = nextSite;
    const siteCount = sites.length / 3;
    sites.forEach((cells, word) => (words[4 * firstSite + word + Math.floor(word / 3)] = cells));
    nextSite += siteCount;
    return {
      ...emitter,
      rotation,
      firstSite,
      siteCount,
      jitter: emitterJitter(scene),
      whole: position.map(Math.round),
      fraction: position.map((cells) => cells - Math.round(cells)),
      start: ticksUntil(start),
      stop: ticksUntil(stop),
      opening: (emitter.opening ?? -1) + 1,
      carrier: carrier ? slotOf(carrier) : NONE,
      ...(lag && { lagPosition: scaled(lag.position, 1 / scene.cellSize), lagVelocity: lag.velocity }),
      ...(lag && { lagEnd: toTicks(lag.end), lagRate: 1 / lag.duration }),
    };
  });
  return { emitters: packStructs(EmitterLayout, items), sites: words.buffer };
}

export function packEmitterStates({ emitters }: ResolvedScene, states: readonly EmitterState[]): ArrayBuffer {
  const items = Array<object>(MAX_REGIONS + MAX_OPENINGS).fill({});
  emitters.forEach(({ slot, serial }, at) => (items[slot] = { ...states[at], serial }));
  return packStructs(EmitterStateLayout, items);
}

export async function readEmitterStates({ emitters }: ResolvedScene, storage: Storage): Promise<EmitterState[]> {
  if (emitters.length === 0) return [];
  const bytes = await readBuffer(storage.device, storage.buffers.emitter_states);
  return emitters.map((emitter) => {
    const { owed, cursor, serial } = unpackStruct(EmitterStateLayout, bytes, emitter.slot * EmitterStateLayout.size);
    return serial === emitter.serial ? { owed, cursor } : newEmitterState();
  });
}
