const WANTED_FEATURES: GPUFeatureName[] = ['subgroups', 'timestamp-query', 'core-features-and-limits'];

/** A device with the adapter's best limits, and with subgroups and timestamps where it has them. */
export function requestBestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const requiredLimits: Record<string, number> = {};
  for (const name in adapter.limits) {
    const value = adapter.limits[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') requiredLimits[name] = value;
  }
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  return adapter.requestDevice({ requiredFeatures, requiredLimits });
}

// Older implementations have no `adapterInfo`.
export const isSoftware = ({ adapterInfo }: GPUDevice): boolean => Boolean(adapterInfo?.isFallbackAdapter);

/** Whether its arithmetic is known to. WGSL does not promise it. */
export function roundsToNearest(device: GPUDevice): boolean {
  return isSoftware(device) || /nvidia|amd|intel/.test(device.adapterInfo?.vendor);
}

/** Of a workgroup that has a thread for each item. Compatibility mode promises only 128. */
export function threadsFor({ limits }: GPUDevice): number {
  return Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX) < 256 ? 128 : 256;
}
