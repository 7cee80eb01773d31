// Kernels know meshes, polygons and heightfields only while a scene has them, or if it started with them.
import { mapNames } from '../../math/records.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import type { Collider } from '../../scene/collider.ts';
import type { Kernels } from './kernels.ts';
import { samplingFor } from './pieces.ts';

const meetsColliders = ({ slots }: Kernel): boolean => slots.some(({ name }) => name === 'pieces');

/** Those that have not been prepared are compiled on the spot. */
export function kernelsFor(kernels: Kernels, colliders: readonly Collider[]): Kernels {
  const [{ always }, conditions] = [kernels, samplingFor(colliders)];
  const names = Object.keys(always) as (keyof typeof always)[];
  const pick = (name: keyof typeof always): Kernel =>
    meetsColliders(always[name]) ? always[name].variant(conditions) : always[name];
  return { ...kernels, always: mapNames(names, pick) };
}

export async function prepareKernels({ always }: Kernels, colliders: readonly Collider[]): Promise<void> {
  const conditions = samplingFor(colliders);
  // One at a time, since linking holds the thread.
  for (const kernel of Object.values(always).filter(meetsColliders)) await kernel.prepareVariant(conditions);
}
