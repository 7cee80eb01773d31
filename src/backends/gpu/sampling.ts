// Kernels know meshes, polygons and heightfields only while a scene has them, or if it started with them.
import { mapNames } from '../../math/records.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Kernels } from './kernels.ts';
import { countConditions } from './multifield.ts';
import { samplingFor, type Sampling } from './pieces.ts';

const meetsColliders = ({ slots }: Kernel): boolean => slots.some(({ name }) => name === 'pieces');

/** Those that have not been prepared are compiled on the spot. */
export function kernelsFor(kernels: Kernels, conditions: Sampling): Kernels {
  const varied = (kernel: Kernel): Kernel => (meetsColliders(kernel) ? kernel.variant(conditions) : kernel);
  const vary = <Name extends string>(group: Record<Name, Kernel>): Record<Name, Kernel> =>
    mapNames(Object.keys(group) as Name[], (name) => varied(group[name]));
  const { always, explicit, projection, exchange, multifield, sleep } = kernels;
  return {
    ...kernels,
    always: vary(always),
    explicit: explicit && vary(explicit),
    sleep: sleep && vary(sleep),
    multifield: multifield && { ...multifield, classify: multifield.classify.variant(conditions) },
    exchange: exchange && { ...exchange, kernels: vary(exchange.kernels) },
    projection: projection && { ...projection, kernel: (label) => varied(projection.kernel(label)) },
  };
}

export async function prepareKernels(
  { always, explicit, projection, exchange, multifield, averaging, sleep }: Kernels,
  scene: ResolvedScene,
): Promise<void> {
  const conditions = samplingFor(scene);
  // One at a time, since linking holds the thread.
  const all = { ...always, ...explicit, ...projection?.kernels, ...exchange?.kernels, ...multifield, ...sleep };
  for (const kernel of [...Object.values(all), ...averaging]) {
    await kernel.prepare();
    if (meetsColliders(kernel)) await kernel.prepareVariant(conditions);
  }
  await always.count.prepareVariant(countConditions(scene));
}
