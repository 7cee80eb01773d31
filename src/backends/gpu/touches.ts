import { TouchLayout } from '../../generated/mpm.ts';
import { packStructs, unpackStruct } from '../../gpu/struct.ts';
import { joinWords, splitWords } from '../../math/wide.ts';
import type { GridTouch } from '../../mpm/colliders/collider.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { materialSlots } from './capacity.ts';
import { TOUCH_UNITS } from './constants.ts';

/** Of one collider. */
export const touchBytes = (scene: ResolvedScene): number => materialSlots(scene) * TouchLayout.size;

export function packTouches(scene: ResolvedScene, touches: readonly GridTouch[] = []): ArrayBuffer {
  const items = Array<object>(touchBytes(scene) / TouchLayout.size).fill({});
  for (const { material, count, speed } of touches) {
    const [bits] = new Uint32Array(Float32Array.of(speed).buffer);
    items[material] = { count: splitWords(Math.round(count * TOUCH_UNITS)), speed: bits };
  }
  return packStructs(TouchLayout, items);
}

export function unpackTouches(scene: ResolvedScene, bytes: ArrayBuffer, slot: number): GridTouch[] {
  return scene.materials.flatMap((_, material) => {
    const touch = unpackStruct(TouchLayout, bytes, slot * touchBytes(scene) + material * TouchLayout.size);
    const count = joinWords(touch.count) / TOUCH_UNITS;
    const [speed] = new Float32Array(Uint32Array.of(touch.speed).buffer);
    return count + speed > 0 ? [{ material, count, speed }] : [];
  });
}
