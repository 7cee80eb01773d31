import { SiltError } from '../errors.ts';

const WANTED_FEATURES: GPUFeatureName[] = ['subgroups', 'timestamp-query'];

// Node crashes if this is collected while a device lives.
let instance: GPU | undefined;

export async function openAdapter(): Promise<GPUAdapter> {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  instance ??= create(['disable-dawn-features=timestamp_quantization']);
  const adapter = await instance.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new SiltError('no-adapter', 'No WebGPU adapter was found.');
  return adapter;
}

/** A device with the adapter's best limits, and with subgroups and timestamps where it has them. */
export async function openDevice(): Promise<GPUDevice> {
  const adapter = await openAdapter();
  const requiredLimits: Record<string, number> = {};
  for (const name in adapter.limits) {
    const value = adapter.limits[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') requiredLimits[name] = value;
  }
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  return adapter.requestDevice({ requiredFeatures, requiredLimits });
}
