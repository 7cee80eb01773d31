// Kernels know meshes, polygons and heightfields only while a scene has them, or if it started with them.
import { mapNames } from '../../math/records.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import type { Collider } from '../../scene/collider.ts';
import type { Kernels } from './kernels.ts';
import { samplingFor } from './pieces.ts';

const meetsColliders = ({ slots }: Kernel): boolean => slots.some(({ name }) => name === 'pieces');

/** Those that have not been prepared are compiled on the spot. */
export function kernelsFor(kernels: Kernels, colliders: readonly Collider[]): Kernels {
  const conditions = samplingFor(colliders);
  const varied = (kernel: Kernel): Kernel => (meetsColliders(kernel) ? kernel.variant(conditions) : kernel);
  const vary = <Name extends string>(group: Record<Name, Kernel>): Record<Name, Kernel> =>
    mapNames(Object.keys(group) as Name[], (name) => varied(group[name]));
  const { always, explicit, projection, exchange, sleep } = kernels;
  return {
    ...{ ...kernels, always: vary(always), explicit: explicit && vary(explicit), sleep: sleep && vary(sleep) },
    exchange: exchange && { ...exchange, kernels: vary(exchange.kernels) },
    projection: projection && { ...projection, kernel: (label) => varied(projection.kernel(label)) },
  };
}

export async function prepareKernels(
  { always, explicit, projection, exchange, sleep }: Kernels,
  colliders: readonly Collider[],
): Promise<void> {
  const conditions = samplingFor(colliders);
  // One at a time, since linking holds the thread.
  const all = { ...always, ...explicit, ...projection?.kernels, ...exchange?.kernels, ...sleep };
  for (const kernel of Object.values(all).filter(meetsColliders)) await kernel.prepareVariant(conditions);
}
