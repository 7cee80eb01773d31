/** The shapes of the kernels. Tests shrink them, to reach every level and path with small inputs. */
export interface Tuning {
  subgroups: boolean;
  /** Whether a subgroup may have more than 32 lanes. */
  wideSubgroups: boolean;
  /** Threads in a workgroup, for every kernel that has no figure of its own. */
  threads: number;
  workgroupsPerDimension: number;
  /** Groups of four values that a thread scans. */
  quads: number;
  /** The single-pass scan. `window` tiles are looked at at once, and each is polled `patience` times. */
  lookBack: { fromCount: number; threads: number; quads: number; window: number; patience: number };
  /** A thread scatters `keys` keys at a time. A crew is the threads that share a set of digit counters. */
  sort: { threads: number; keys: number; crews: number; maxChunks: number };
}

const PORTABLE_CREW_SIZE = 16;
const CREWS = 8;
/** What the sort's scatter keeps in workgroup memory besides its tile. */
const SORT_OVERHEAD_BYTES = 3584;

export function tuningFor(device: GPUDevice, subgroups = device.features.has('subgroups')): Tuning {
  const { limits } = device;
  const { subgroupMinSize = 4, subgroupMaxSize = 128, isFallbackAdapter } = device.adapterInfo ?? {};
  const maxThreads =
    2 ** Math.floor(Math.log2(Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX)));
  const threads = Math.min(256, maxThreads);
  const crewSize = subgroups ? subgroupMinSize : PORTABLE_CREW_SIZE;
  const sortThreads = Math.min(threads, CREWS * crewSize);
  const tileKeys = (limits.maxComputeWorkgroupStorageSize - SORT_OVERHEAD_BYTES) / 4;
  return {
    subgroups,
    wideSubgroups: subgroupMaxSize > 32,
    threads,
    workgroupsPerDimension: limits.maxComputeWorkgroupsPerDimension,
    quads: 4,
    lookBack: {
      // A software driver runs its workgroups far out of order, so nearly every look-back would fall back.
      fromCount: subgroups && !isFallbackAdapter ? 2 ** 22 : Infinity,
      threads,
      quads: 8,
      window: 128,
      patience: 64,
    },
    sort: {
      threads: sortThreads,
      keys: Math.min(16, Math.floor(tileKeys / sortThreads)),
      crews: sortThreads / crewSize,
      maxChunks: 2048,
    },
  };
}
